usher_module(suite USES admission)
