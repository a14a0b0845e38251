usher_module(registry USES image net)
