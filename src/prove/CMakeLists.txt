usher_module(prove USES admission)
