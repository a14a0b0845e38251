usher_module(kube USES document)
