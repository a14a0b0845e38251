#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "cli/command.h"
#include "cli/commands/lsp_project.h"
#include "lsp/framing.h"
#include "lsp/server.h"

namespace usher::cli {
namespace {

bool is_input_waiting() {
  pollfd input = {STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 0) > 0 && (input.revents & POLLIN) != 0;
}

class LspCommand final : public Command {
 public:
  Help help() const override {
    return {"lsp", "A language server for editors, on standard input and output",
            "  usher lsp      # an editor starts it; the state is that of .usher.yaml\n"};
  }

  Flags flags() override {
    return {{"--stdio", &names_transport_, "", "Has no effect; some editors pass it"}};
  }

  ExitStatus run(Console& console) override {
    const std::unique_ptr<lsp::Project> project = make_project_on_disk();
    lsp::Server server(*project, [&](std::string_view body) {
      console.write(lsp::framed(body));
      console.flush();
    });
    lsp::Framing framing;
    std::string chunk(size_t{64} << 10, '\0');
    while (!server.ending() && !console.has_failed()) {
      const Result<std::optional<std::string>> body = framing.next();
      if (!body) {
        console.error(body.error());
        return ExitStatus::kUndecided;
      }
      if (*body) {
        server.receive(**body);
      } else if (is_input_waiting() || !server.catch_up()) {
        const ssize_t size = read(STDIN_FILENO, chunk.data(), chunk.size());
        if (size == 0 || (size < 0 && errno != EINTR)) break;
        framing.add({chunk.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))});
      }
    }
    return server.ending().value_or(false) ? ExitStatus::kPassed : ExitStatus::kFailed;
  }

 private:
  bool names_transport_ = false;
};

}  // namespace

std::unique_ptr<Command> make_lsp_command() { return std::make_unique<LspCommand>(); }

}  // namespace usher::cli
