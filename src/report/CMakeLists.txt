usher_module(report USES admission)
