usher_module(policy USES kubecel)
