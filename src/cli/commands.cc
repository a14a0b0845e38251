#include "cli/command.h"

namespace usher::cli {

// Each is defined in the file of that command.
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_render_command();
std::unique_ptr<Command> make_lint_command();
std::unique_ptr<Command> make_eval_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_diff_command();
std::unique_ptr<Command> make_import_command();
std::unique_ptr<Command> make_audit_command();
std::unique_ptr<Command> make_snapshot_command();
std::unique_ptr<Command> make_serve_command();
std::unique_ptr<Command> make_attest_command();
std::unique_ptr<Command> make_verify_command();
std::unique_ptr<Command> make_lsp_command();
std::unique_ptr<Command> make_completion_command();

Commands all_commands() {
  Commands commands;
  commands.push_back(make_check_command());
  commands.push_back(make_render_command());
  commands.push_back(make_lint_command());
  commands.push_back(make_eval_command());
  commands.push_back(make_test_command());
  commands.push_back(make_diff_command());
  commands.push_back(make_import_command());
  commands.push_back(make_audit_command());
  commands.push_back(make_snapshot_command());
  commands.push_back(make_serve_command());
  commands.push_back(make_attest_command());
  commands.push_back(make_verify_command());
  commands.push_back(make_lsp_command());
  commands.push_back(make_completion_command());
  return commands;
}

}  // namespace usher::cli
