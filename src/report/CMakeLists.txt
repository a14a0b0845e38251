usher_module(report USES prove suite)
