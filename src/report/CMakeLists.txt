usher_module(report USES suite)
