usher_module(lsp USES admission)
