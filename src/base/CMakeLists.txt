usher_module(base)
