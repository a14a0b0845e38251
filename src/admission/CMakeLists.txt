usher_module(admission USES advice image)
