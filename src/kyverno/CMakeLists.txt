usher_module(kyverno USES image policy)
