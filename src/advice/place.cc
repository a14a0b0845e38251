#include "advice/place.h"

#include "base/text.h"

namespace usher::advice {
namespace {

// What the server trims is not in the syntax tree's source.
size_t trimmed_bytes(const policy::Expression& expression) {
  return expression.source().find(expression.ast().source);
}

bool find_way(const cel::Expr& from, const cel::Expr* to, std::vector<const cel::Expr*>& way) {
  way.push_back(&from);
  const auto leads_there = [&](const cel::Expr* child) { return find_way(*child, to, way); };
  if (&from == to || std::ranges::any_of(from.children, leads_there)) return true;
  way.pop_back();
  return false;
}

}  // namespace

int line_of(const policy::Policy& policy, const policy::Expression& expression,
            const cel::Expr& expr) {
  return policy.manifest->line_within(expression.path(), trimmed_bytes(expression) + expr.position);
}

Advice advice_at(const policy::Policy& policy, const Site& site, std::string id,
                 std::string message) {
  const size_t start = trimmed_bytes(*site.expression);
  const auto [begin, end] = site.expr->range;
  return {std::move(id), std::move(message), line_of(policy, *site.expression, *site.expr),
          policy.manifest->range_within(site.expression->path(), start + begin, start + end).range};
}

std::string text_of(const Site& site) {
  std::vector<std::string_view> lines = split(site.expression->ast().text_of(*site.expr), '\n');
  for (std::string_view& line : lines) line = trim_space(line);
  return join(lines, " ");
}

void add_fix(const Manifest& manifest, const Path& path, size_t begin, size_t end,
             std::string_view text, Advice& advice) {
  const ScalarRange place = manifest.range_within(path, begin, end);
  if (std::optional<std::string> written = place.written(text)) {
    advice.fixes.push_back({fmt::format("Write {}", text), place.range, *std::move(written)});
  }
}

void add_fix(const policy::Policy& policy, const Site& site, std::string_view text,
             Advice& advice) {
  // On one line, a comment would swallow what follows it.
  const std::string_view old = site.expression->ast().text_of(*site.expr);
  if (contains(old, '\n') && old.find("//") != old.npos) return;
  const size_t start = trimmed_bytes(*site.expression);
  add_fix(*policy.manifest, site.expression->path(), start + site.expr->range.begin,
          start + site.expr->range.end, text, advice);
}

std::vector<const cel::Expr*> way_to(const Site& site) {
  std::vector<const cel::Expr*> way;
  find_way(*site.expression->ast().root, site.expr, way);
  return way;
}

}  // namespace usher::advice
