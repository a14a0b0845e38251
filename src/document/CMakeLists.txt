usher_import_static(usher_deps::yaml yaml yaml.h)

usher_module(document USES base LINKS usher_deps::yaml)
