#include "kube/selector.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "kube/names.h"

namespace usher::kube {

LabelSelector::LabelSelector(Value selector) {
  for (const Entry& label : selector["matchLabels"].entries()) {
    requirements_.push_back({label.key.text(), Operator::kIn, {&label.value, 1}});
  }
  for (const Value expression : selector["matchExpressions"].items()) {
    const std::string_view name = expression["operator"].text();
    const Operator op = name == "In"             ? Operator::kIn
                        : name == "NotIn"        ? Operator::kNotIn
                        : name == "Exists"       ? Operator::kExists
                        : name == "DoesNotExist" ? Operator::kDoesNotExist
                                                 : Operator::kUnknown;
    requirements_.push_back({expression["key"].text(), op, expression["values"].items()});
  }
}

const LabelSelector::Requirement* LabelSelector::unmet(Value labels) const {
  for (const Requirement& requirement : requirements_) {
    const Value* label = labels.find(requirement.key);
    const bool listed = label && std::ranges::any_of(requirement.values, [label](Value value) {
                          return value.text() == label->text();
                        });
    const Operator op = requirement.op;
    const bool met = (op == Operator::kIn && listed) || (op == Operator::kNotIn && !listed) ||
                     (op == Operator::kExists && label) ||
                     (op == Operator::kDoesNotExist && !label);
    if (!met) return &requirement;
  }
  return nullptr;
}

std::optional<LabelSelector::Needed> LabelSelector::needed_label() const {
  const auto found = std::ranges::find(requirements_, Operator::kIn, &Requirement::op);
  if (found == requirements_.end()) return std::nullopt;
  return Needed{found->key.text(), found->values};
}

std::string LabelSelector::describe_mismatch(Value labels) const {
  const Requirement* requirement = unmet(labels);
  if (!requirement) return {};
  const std::string_view key = requirement->key.text();
  if (requirement->op == Operator::kExists) return std::string(key);
  if (requirement->op == Operator::kDoesNotExist) return fmt::format("!{}", key);
  std::vector<std::string_view> values;
  for (const Value value : requirement->values) values.push_back(value.text());
  const bool wanted = requirement->op == Operator::kIn;
  if (values.size() == 1) return fmt::format("{}{}{}", key, wanted ? "=" : "!=", values[0]);
  return fmt::format("{} {} ({})", key, wanted ? "in" : "notin", join(values, ","));
}

void validate_labels(Value labels, const FieldPath& path, FieldErrors& errors) {
  for (const auto& [key, value] : labels.entries()) {
    errors.invalid_for_each(path, key, qualified_name_faults(key.text()));
    errors.invalid_for_each(path, value, label_value_faults(value.text()));
  }
}

void validate_label_selector(Value selector, const FieldPath& path, FieldErrors& errors) {
  validate_labels(selector["matchLabels"], path / "matchLabels", errors);
  const std::span<const Value> expressions = selector["matchExpressions"].items();
  for (size_t i = 0; i < expressions.size(); ++i) {
    const FieldPath at = path / "matchExpressions" / i;
    const Value op = expressions[i]["operator"];
    const std::span<const Value> values = expressions[i]["values"].items();
    if (op.text() == "In" || op.text() == "NotIn") {
      if (values.empty()) {
        errors.required(at / "values", "must be specified when `operator` is 'In' or 'NotIn'");
      }
    } else if (op.text() != "Exists" && op.text() != "DoesNotExist") {
      errors.invalid(at / "operator", op, "not a valid selector operator");
    } else if (!values.empty()) {
      errors.forbidden(at / "values",
                       "may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
    }
    const Value key = expressions[i]["key"];
    errors.invalid_for_each(at / "key", key, qualified_name_faults(key.text()));
    for (size_t v = 0; v < values.size(); ++v) {
      errors.invalid_for_each(at / "values" / v, values[v], label_value_faults(values[v].text()));
    }
  }
}

}  // namespace usher::kube
