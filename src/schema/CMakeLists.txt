usher_module(schema USES kubecel)
