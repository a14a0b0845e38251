usher_module(cel USES document LINKS usher_deps::re2)
