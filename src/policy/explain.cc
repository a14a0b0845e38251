#include "policy/explain.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/utf8.h"
#include "cel/render.h"
#include "cel/value.h"

namespace usher::policy {
namespace {

constexpr size_t kMostLines = 30;
constexpr size_t kValueWidth = 100;

// On one line, and cut short if it is long.
std::string quoted_source(const TraceStep& step) {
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

class Explainer {
 public:
  Explainer(Blame& blame, Values values, std::vector<std::string>& lines)
      : blame_(blame), values_(values), lines_(lines) {}

  void explain(const TraceStep& step, size_t depth) {
    if (--fuel_ < 0 || (step.parent && step.expr->kind == cel::ExprKind::kLiteral)) return;
    const cel::ExprKind kind = step.expr->kind;
    if (kind == cel::ExprKind::kConditional && !step.result.is_error()) {
      return explain_children(step, depth);
    }
    if (const TraceStep* child = deciding_child(step)) return explain_decided(step, *child, depth);
    const bool is_logic = kind == cel::ExprKind::kAnd || kind == cel::ExprKind::kOr ||
                          (kind == cel::ExprKind::kCall && step.expr->name == "!_");
    if (is_logic && !step.result.is_error()) return explain_children(step, depth);
    state(step, depth);
    for (const TraceStep* child = step.first_child; child && child->range.is_null();
         child = child->next) {
      explain_operand(*child, depth + 1);
    }
  }

 private:
  void explain_children(const TraceStep& step, size_t depth) {
    for (const TraceStep* child = step.first_child; child; child = child->next) {
      explain(*child, depth);
    }
  }

  void explain_decided(const TraceStep& step, const TraceStep& child, size_t depth) {
    if (step.variable()) {
      if (!step.result.is_error()) state(step, depth);
      if (step.result.is_error()) add(depth, fmt::format("in {}:", quoted_source(step)));
      ++depth;
    } else if (!child.range.is_null()) {
      add(depth++, describe_element(child));
    }
    explain(child, depth);
  }

  void explain_operand(const TraceStep& operand, size_t depth) {
    // The whole object or loop element would say no more than the line above.
    const bool is_whole =
        operand.expr->kind == cel::ExprKind::kIdentifier && operand.result.is_map();
    if (is_constant(*operand.expr) || is_whole || values_ == Values::kHidden) return;
    operand.result.is_bool() ? explain(operand, depth) : state(operand, depth);
  }

  std::string describe_element(const TraceStep& iteration) {
    const std::string names = join(iteration.parent->expr->variables, ", ");
    const Path path = blame_.element_of(iteration);
    if (!path.empty()) return fmt::format("for {} at {}:", names, path_to_string(path));
    return fmt::format(
        "for {} = {}:", names,
        show(iteration.range.is_map() ? iteration.range.entries()[iteration.element].key
                                      : iteration.element_value()));
  }

  void state(const TraceStep& step, size_t depth) {
    add(depth, step.result.is_error()
                   ? fmt::format("{} fails: {}", quoted_source(step), cel::error_text(step.result))
                   : fmt::format("{} is {}", quoted_source(step), show(step.result)));
  }

  std::string show(Value value) const {
    return values_ == Values::kShown || value.is_bool() ? cel::to_text(value, kValueWidth)
                                                        : "(hidden)";
  }

  void add(size_t depth, std::string_view text) {
    if (++added_ <= kMostLines) lines_.push_back(std::string(2 * depth, ' ').append(text));
    if (added_ == kMostLines + 1) lines_.emplace_back("...");
  }

  Blame& blame_;
  Values values_;
  std::vector<std::string>& lines_;
  size_t added_ = 0;
  int fuel_ = 1000;  // Variables can be read many times over.
};

}  // namespace

void explain(const TraceStep& root, Blame& blame, Values values, std::vector<std::string>& lines) {
  Explainer(blame, values, lines).explain(root, 0);
}

}  // namespace usher::policy
