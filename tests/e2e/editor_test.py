"""Headless Neovim, set up as the manual says, on files with accents and CRLF."""

import json
import os
import unittest

from command_line_test import USHER
from docs_test import blocks
from image_support import Workspace
from lsp_test import BINDING, DEPLOYMENT, policy

SCRIPT = """
local seen = {}
local function marked_until(is_done)
  local function texts()
    return vim.tbl_map(function(found)
      local text_at = vim.api.nvim_buf_get_text
      return text_at(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
    end, vim.diagnostic.get(0))
  end
  vim.wait(20000, function() return is_done(texts()) end)
  return texts()
end
local function ask(method, params)
  return vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 20000)[usher].result
end
vim.cmd('filetype on | set hidden | edit wéb.yaml')
seen.denied = marked_until(function(texts) return #texts > 0 end)

vim.cmd('edit policies/p.yaml | %s/replicas < 5/replicsa < 10/')
seen.format = vim.bo.fileformat
seen.advised = marked_until(function(texts)
  return vim.tbl_contains(texts, 'object.spec.replicsa')
end)
vim.fn.search('replicsa')
local completions = ask('completion', vim.lsp.util.make_position_params())
seen.offered = vim.tbl_map(function(item) return item.label end, completions)
local fixes = ask('codeAction', vim.lsp.util.make_range_params())
vim.lsp.util.apply_workspace_edit(fixes[1].edit, 'utf-16')
seen.mended = vim.api.nvim_get_current_line()

vim.cmd('buffer wéb.yaml')
seen.after = marked_until(function(texts) return #texts == 0 end)
vim.fn.writefile({ vim.fn.json_encode(seen) }, 'seen.json')
"""


class Neovim(unittest.TestCase):
    def test_a_policy_is_mended_and_its_manifest_follows(self):
        space = Workspace(self.addCleanup)
        expression = "object.metadata.name == 'café 😀' || object.spec.replicas < 5"
        for name, text in {
            ".usher.yaml": "policies: [policies]\n",
            "policies/p.yaml": policy(f">-\n        {expression}") + "---\n" + BINDING,
            "wéb.yaml": DEPLOYMENT,
        }.items():
            space.write(name, text.replace("\n", "\r\n"))
        set_up = [text for language, text in blocks("docs/editor.md") if language == "lua"][1]
        script = space.write("script.lua", set_up + SCRIPT)
        path = f"{USHER.parent}:{os.environ['PATH']}"
        done = space.attempt(
            "nvim", "--headless", "--clean", "-n", "-S", script, "+qa!", PATH=path, LC_ALL="C.UTF-8"
        )
        self.assertTrue((space.path / "seen.json").exists(), done.stderr.decode())
        seen = json.loads((space.path / "seen.json").read_text())
        self.assertEqual((seen["format"], seen["denied"]), ("dos", ["replicas: 9"]))
        self.assertIn("object.spec.replicsa", seen["advised"])
        self.assertIn("replicas", seen["offered"])
        self.assertEqual(seen["mended"].strip(), expression.replace("< 5", "< 10"))
        self.assertEqual(seen["after"], [])
