// The one file that includes CLI11, which is slow to compile.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include "base/text.h"
#include "base/version.h"
#include "cli/command.h"
#include "cli/manual/man_page.h"
#include "cli/settings/settings.h"

namespace usher::cli {
namespace {

CLI::Option* add_target(CLI::App& app, const Flag& flag) {
  const std::string names(flag.names);
  const std::string help(flag.help);
  return std::visit(
      [&]<typename T>(T* target) {
        if constexpr (std::is_same_v<T, bool>) {
          return app.add_flag(names, *target, help);
        } else {
          return app.add_option(names, *target, help);
        }
      },
      flag.target);
}

const CLI::Option* add_flag(CLI::App& app, const Flag& flag) {
  CLI::Option* option = add_target(app, flag)->required(flag.required);
  option->option_text(flag.value_name.empty() ? " " : std::string(flag.value_name));
  // Or "-p policy.yaml app.yaml" would take both files as policies.
  if (!flag.is_argument()) option->allow_extra_args(false);
  if (flag.choices.empty()) return option;
  return option->check([choices = flag.choices](const std::string& value) {
    return contains(choices, value)
               ? ""
               : fmt::format("{} is not one of {}", value, join(choices, ", "));
  });
}

// CLI11 compares each new option with all others, which would take a tenth of a small run.
bool is_needed(const Flag& flag, std::span<const char* const> arguments) {
  if (!flag.names.starts_with("--") || flag.required || contains(flag.names, ',')) return true;
  return std::ranges::any_of(arguments, [&](std::string_view argument) {
    const bool may_ask_for_help =
        argument.starts_with("--help") ||
        (argument.starts_with('-') && !argument.starts_with("--") && contains(argument, 'h'));
    return may_ask_for_help || argument.starts_with(flag.names);
  });
}

// That of the report, if the command writes one.
std::string_view format_among(const Flags& flags) {
  const auto flag = std::ranges::find(flags, "-o,--output", &Flag::names);
  if (flag == flags.end() || !contains(flag->choices, "sarif")) return "text";
  const std::string& format = *std::get<std::string*>(flag->target);
  return contains(report::kFormatNames, format) ? std::string_view(format) : "text";
}

ExitStatus report_unknown_command(std::string_view typed, const Commands& commands,
                                  Console& console) {
  std::vector<std::string_view> names;
  for (const auto& command : commands) names.push_back(command->help().name);
  const std::string_view nearest = closest_spelling(typed, names);
  console.error({fmt::format(
      "there is no command \"{}\"; {}", typed,
      nearest.empty() ? "see usher --help" : fmt::format("did you mean \"{}\"?", nearest))});
  return ExitStatus::kUndecided;
}

}  // namespace

ExitStatus run_command_line(std::span<const char* const> arguments, Console& console) {
  const Commands commands = all_commands();
  const std::string_view first = arguments.size() > 1 ? arguments[1] : "";
  // For the build, which installs the page; so it is in no help.
  if (first == "--man-page") {
    console.write(man_page(commands));
    return ExitStatus::kPassed;
  }
  CLI::App app(kAbout, "usher");
  app.set_version_flag("--version", fmt::format("usher {}", version()));
  app.require_subcommand(1);
  app.get_formatter()->column_width(34);

  Command* chosen = nullptr;
  SettingsOptions settings;
  Flags flags;
  std::vector<const CLI::Option*> options;
  for (const auto& command : commands) {
    const Command::Help help = command->help();
    CLI::App* parser = app.add_subcommand(std::string(help.name), std::string(help.summary));
    if (help.name != first) continue;
    chosen = command.get();
    parser->footer(fmt::format("Examples:\n{}\nExit status: {}", help.examples, kExitStatuses));
    flags = settings.flags_of(*command);
    for (const Flag& flag : flags) {
      options.push_back(is_needed(flag, arguments) ? add_flag(*parser, flag) : nullptr);
    }
  }
  if (!chosen && !first.empty() && !first.starts_with('-')) {
    return report_unknown_command(first, commands, console);
  }
  app.footer("usher COMMAND --help gives a command's options, with examples.");

  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    console.write(text.str());
    return ExitStatus::kPassed;
  } catch (const CLI::ParseError& error) {
    if (arguments.size() == 1) console.write(app.help());
    const std::string command = chosen ? std::string(first) + " " : "";
    console.error({fmt::format("{}; see usher {}--help", error.what(), command)});
    return ExitStatus::kUndecided;
  }
  if (!chosen) return report_unknown_command(first, commands, console);

  Flags unused;
  for (size_t i = 0; i < flags.size(); ++i) {
    if (!options[i] || options[i]->count() == 0) unused.push_back(flags[i]);
  }
  Remarks remarks;
  settings.load(first, unused, remarks);
  if (!remarks.errors.empty()) return give_up(remarks, format_among(flags), console);
  remarks.print(console);
  return chosen->run(console);
}

}  // namespace usher::cli
