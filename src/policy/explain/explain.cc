#include "policy/explain/explain.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/utf8.h"
#include "cel/render.h"
#include "cel/value.h"

namespace usher::policy {
namespace {

using cel::Step;

constexpr size_t kMostLines = 100;
constexpr size_t kValueWidth = 100;

// On one line, and cut short if it is long.
std::string quoted_source(const Step& step) {
  constexpr size_t kWidth = 100;
  std::string text;
  for (const char c : step.text()) {
    const bool is_space = c == ' ' || c == '\n' || c == '\t' || c == '\r';
    if (!is_space || !text.ends_with(' ')) text += is_space ? ' ' : c;
  }
  const size_t cut = utf8::offset_of(text, kWidth);
  return fmt::format("`{}{}`", std::string_view(text).substr(0, cut),
                     cut < text.size() ? "..." : "");
}

bool is_constant(const cel::Expr& expr) {
  bool constant = true;
  cel::walk(expr, [&](const cel::Expr& part) {
    constant = constant && part.kind != cel::ExprKind::kIdentifier;
  });
  return constant;
}

// Whether its text hides which fields it reads.
bool has_variable_or_loop(const cel::Expr& expr) {
  bool has = false;
  cel::walk(expr, [&](const cel::Expr& part) {
    has = has || part.kind == cel::ExprKind::kMacro ||
          (part.binding == cel::Binding::kVariable && part.slot == kubecel::kVariablesSlot);
  });
  return has;
}

class Explainer {
 public:
  Explainer(Replay& replay, Blame& blame, const SecretFlow* secrets,
            std::vector<std::string>& lines)
      : replay_(replay), blame_(blame), secrets_(secrets), lines_(lines) {}

  void explain(const Step& step, size_t depth) {
    const cel::ExprKind kind = step.expr().kind;
    if (--steps_left_ < 0 || added_ > kMostLines ||
        (step.parent() && kind == cel::ExprKind::kLiteral)) {
      return;
    }
    // Known from here on, so that no later call runs a loop whose round is being explained.
    const bool fails = step.result().is_error();
    if (kind == cel::ExprKind::kConditional && !fails) return explain_children(step, depth);
    if (const std::optional<Step> child = replay_.deciding_child(step)) {
      return explain_decided(step, *child, depth);
    }
    const bool is_logic = kind == cel::ExprKind::kAnd || kind == cel::ExprKind::kOr ||
                          (kind == cel::ExprKind::kCall && step.expr().name == "!_");
    if (is_logic && !fails) return explain_children(step, depth);
    add_result(step, depth);
    // A path that was found says where it leads.
    const bool is_path = kind == cel::ExprKind::kSelect || kind == cel::ExprKind::kIndex;
    if (is_path && !fails && !step.result().is_bool() && !has_variable_or_loop(step.expr())) return;
    step.for_each_child([&](const Step& child) { explain_operand(child, depth + 1); });
  }

 private:
  void explain_children(const Step& step, size_t depth) {
    step.for_each_child([&](const Step& child) { explain(child, depth); });
  }

  void explain_decided(const Step& step, const Step& child, size_t depth) {
    const bool is_variable = !child.parent();
    if (is_variable) {
      step.fails() ? add(depth, fmt::format("in {}:", quoted_source(step)))
                   : add_result(step, depth);
      ++depth;
    } else if (child.is_round()) {
      return explain_rounds(step, child, depth);
    }
    explain(child, depth);
  }

  void explain_rounds(const Step& loop, const Step& first, size_t depth) {
    for (std::optional<Step> round = first; round && added_ <= kMostLines;
         round = loop.next_deciding_round(round->element())) {
      add(depth, describe_element(*round));
      explain(*round, depth + 1);
    }
  }

  void explain_operand(const Step& operand, size_t depth) {
    if (is_constant(operand.expr())) return;
    // The whole object or loop element would say no more than the line above.
    if (operand.expr().kind == cel::ExprKind::kIdentifier && operand.result().is_map()) return;
    const bool goes_deeper = operand.result().is_bool() || has_variable_or_loop(operand.expr());
    goes_deeper ? explain(operand, depth) : add_result(operand, depth);
  }

  std::string describe_element(const Step& round) {
    const std::string names = join(round.parent()->expr().variables, ", ");
    const Path path = Places::path_of(blame_.element_of(round));
    if (!path.empty()) {
      const int line = blame_.line_of(path);
      return fmt::format("for {} at {}{}:", names, path_to_string(path),
                         line > 0 ? fmt::format(" (line {})", line) : "");
    }
    if (secrets_ && secrets_->has_secret_keys(round.parent()->expr()[0])) {
      return fmt::format("for {} = {}:", names, kHiddenText);
    }
    const Value range = round.range();
    return fmt::format(
        "for {} = {}:", names,
        show(range.is_map() ? range.entries()[round.element()].key : round.element_value()));
  }

  void add_result(const Step& step, size_t depth) {
    const Value result = step.result();
    add(depth, result.is_error()
                   ? fmt::format("{} fails: {}", quoted_source(step), show_error(step))
                   : fmt::format("{} is {}", quoted_source(step), show_result(step)));
  }

  std::string show_error(const Step& step) const {
    const std::string_view text = cel::error_text(step.result());
    return secrets_ ? secrets_->error_to_show(step.expr(), text) : std::string(text);
  }

  std::string show_result(const Step& step) const {
    const bool is_hidden = secrets_ && secrets_->is_secret(step.expr()) && !step.result().is_bool();
    return is_hidden ? std::string(kHiddenText) : show(step.result());
  }

  static std::string show(Value value) { return cel::to_text(value, kValueWidth); }

  void add(size_t depth, std::string_view text) {
    if (++added_ <= kMostLines) lines_.push_back(std::string(2 * depth, ' ').append(text));
    if (added_ == kMostLines + 1) lines_.emplace_back("...");
  }

  Replay& replay_;
  Blame& blame_;
  const SecretFlow* secrets_;
  std::vector<std::string>& lines_;
  size_t added_ = 0;
  int steps_left_ = 1000;  // Variables can be read many times over.
};

}  // namespace

void explain(const cel::Step& root, Replay& replay, Blame& blame, const SecretFlow* secrets,
             std::vector<std::string>& lines) {
  Explainer(replay, blame, secrets, lines).explain(root, 0);
}

}  // namespace usher::policy
