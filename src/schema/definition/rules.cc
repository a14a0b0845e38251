#include "schema/definition/rules.h"

#include "base/limit.h"
#include "kubecel/estimates.h"
#include "schema/dotted_path.h"

namespace usher::schema {
namespace {

constexpr uint64_t kMostRuleCost = 10'000'000;
constexpr uint64_t kMostSchemaCost = 100'000'000;
// If the total is too high, the server names this many rules, of those that take 1% or more.
constexpr size_t kMostBlamedRules = 4;

constexpr std::string_view kReasons[] = {"FieldValueDuplicate", "FieldValueForbidden",
                                         "FieldValueInvalid", "FieldValueRequired"};

bool has_line_break(std::string_view text) {
  return text.find_first_of("\r\n") != std::string_view::npos;
}

bool is_only_space(Value text) { return !text.text().empty() && trim_space(text.text()).empty(); }

void check_texts(Value rule, const FieldPath& place, FieldErrors& faults) {
  const std::string_view test = trim_space(rule["rule"].text());
  const Value message = rule["message"];
  const FieldPath at_message = place / "message";
  if (test.empty()) {
    faults.required(place / "rule", "rule is not specified");
  } else if (is_only_space(message)) {
    faults.invalid(at_message, message, "must be non-empty if specified");
  } else if (has_line_break(trim_space(message.text()))) {
    faults.invalid(at_message, message, "must not contain line breaks");
  } else if (has_line_break(test) && message.text().empty()) {
    faults.required(at_message, "message must be specified if rule contains line breaks");
  }
  if (is_only_space(rule["messageExpression"])) {
    faults.required(place / "messageExpression",
                    "messageExpression must be non-empty if specified");
  }
  const Value reason = rule["reason"];
  if (!reason.is_null() && !contains(kReasons, reason.text())) {
    faults.unsupported(place / "reason", reason, kReasons);
  }
}

void check_field_path(Value path, Value schema, const FieldPath& place, FieldErrors& faults) {
  const auto refuse = [&](std::string_view cause) { faults.invalid(place, path, cause); };
  if (is_only_space(path)) refuse("must be non-empty if specified");
  if (has_line_break(path.text())) refuse("must not contain line breaks");
  Arena arena;
  TimeLimit::check();
  // The server does not follow a path through a schema that it cannot read.
  if (!resolve_dotted_path(path.text(), schema, Brackets::kAllowed, arena) &&
      unsupported_keyword(schema).empty()) {
    refuse("must be a valid path");
  }
}

void check_old_self(Value source, bool is_transition, const FieldPath& place,
                    const FieldPath* unpaired, FieldErrors& faults) {
  const Value optional = source["optionalOldSelf"];
  if (is_transition) {
    if (!unpaired) return;
    faults.invalid(place / "rule", source["rule"],
                   "oldSelf cannot be used on the uncorrelatable portion of the schema within " +
                       unpaired->to_string());
  } else if (!optional.is_null()) {
    faults.invalid(place / "optionalOldSelf", optional,
                   "may not be set if oldSelf is not used in rule");
  }
}

std::string over_budget(std::string_view what, uint64_t cost, uint64_t limit) {
  const double factor = static_cast<double>(cost) / static_cast<double>(limit);
  return fmt::format(
      "{} exceeds budget by factor of {}x (try simplifying the rule, or adding maxItems, "
      "maxProperties, and maxLength where arrays, maps, and strings are declared)",
      what, factor > 100 ? "more than 100" : fmt::format("{:.{}f}", factor, factor < 1.5 ? 6 : 1));
}

}  // namespace

void check_rule_forms(Value schema, const FieldPath& list, FieldErrors& faults) {
  for (size_t i = 0; const Value rule : schema[kRulesKey].items()) {
    const FieldPath place = list / i++;
    check_texts(rule, place, faults);
    check_field_path(rule["fieldPath"], schema, place / "fieldPath", faults);
  }
}

void RuleCheck::check(const Node& node, const FieldPath& list) {
  const std::optional<RuleCompiler> compiler =
      RuleCompiler::make(node.self, types_, arena_, list, faults_);
  if (!compiler) return;
  for (size_t i = 0; const Value rule : node.rules.items()) {
    const FieldPath place = list / i++;
    const std::optional<cel::Program> test = check_part(node, *compiler, rule, "rule", place);
    if (test && !rule["messageExpression"].text().empty()) {
      check_part(node, *compiler, rule, "messageExpression", place);
    }
    check_old_self(rule, test && test->reads(kOldSelfSlot), place, node.unpaired, faults_);
  }
}

void RuleCheck::refuse_untyped(const FieldPath& list) {
  faults_.internal(list, "failed to convert to declType for CEL validation rules");
}

std::optional<cel::Program> RuleCheck::check_part(const Node& node, const RuleCompiler& compiler,
                                                  Value rule, std::string_view field,
                                                  const FieldPath& place) {
  const bool is_test = field == "rule";
  const Precedents& old = definition_.precedents;
  const bool is_kept = (is_test ? old.rules : old.messages).contains(rule[field].text());
  const Result<cel::Program> program =
      compiler.compile(rule, field, is_kept ? definition_.for_stored : definition_.for_new);
  if (!program) {
    add_compile_fault(rule, program.error(), place / field, faults_);
    return std::nullopt;
  }
  const uint64_t cost = kubecel::estimate_cost(
      program->ast(), [&](auto path) { return sizes_.most_at(node.self, path); },
      definition_.version);
  const uint64_t runs =
      is_test ? node.occurrences.value_or(sizes_.most_in_a_request(node.self)) : 1;
  charge(cel::saturated_product(cost, runs), field, place / field);
  return *program;
}

void RuleCheck::charge(uint64_t cost, std::string_view field, const FieldPath& place) {
  if (cost > kMostRuleCost && !definition_.is_unchanged) {
    faults_.forbidden(place,
                      over_budget(fmt::format("estimated {} cost", field), cost, kMostRuleCost));
  }
  total_cost_ = cel::saturated_sum(total_cost_, cost);
  if (cost < kMostSchemaCost / 100) return;
  FieldErrors blame;
  dearest_.insert(std::ranges::upper_bound(dearest_, cost, std::greater(), &Expense::cost),
                  {cost, blame.forbidden(place,
                                         "contributed to estimated rule cost total exceeding cost "
                                         "limit for entire OpenAPIv3 schema")});
  if (dearest_.size() > kMostBlamedRules) dearest_.pop_back();
}

void RuleCheck::finish(FieldErrors& faults) {
  faults.append(std::move(faults_));
  if (total_cost_ <= kMostSchemaCost) return;
  for (const Expense& expense : dearest_) {
    faults.add(expense.fault.type, {}, expense.fault.body) = expense.fault;
  }
  faults.forbidden(
      definition_.place,
      over_budget("x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema",
                  total_cost_, kMostSchemaCost));
}

}  // namespace usher::schema
