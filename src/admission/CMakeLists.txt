usher_module(admission USES policy image)
