usher_module(cluster USES admission net)
