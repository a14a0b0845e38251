usher_module(policy USES schema)
