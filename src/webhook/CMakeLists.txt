usher_module(webhook USES cluster)
