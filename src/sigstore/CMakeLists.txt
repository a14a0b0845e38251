usher_module(sigstore USES document formats LINKS usher_deps::crypto)
