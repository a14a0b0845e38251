usher_module(kubecel USES cel kube)
