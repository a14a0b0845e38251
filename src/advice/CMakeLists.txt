usher_module(advice USES policy)
