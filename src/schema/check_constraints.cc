#include <cmath>

#include "base/go_format.h"
#include "base/utf8.h"
#include "document/json_writer.h"
#include "formats/wording.h"
#include "kube/validation/fault_phrases.h"
#include "schema/checks.h"

namespace usher::schema {
namespace {

// With the server's tolerance, which only positive numbers get.
bool is_nearly_whole(double number) {
  if (!(std::abs(number) < 0x1p53)) return false;
  const double whole = std::trunc(number);
  return number == whole || (whole > 0 && (number - whole) / (number + whole) < 1e-9);
}

// As Go converts on amd64.
int64_t truncated(double number) {
  return std::abs(number) < 0x1p63 ? static_cast<int64_t>(number) : INT64_MIN;
}

std::string_view json_type_of(Value value) {
  constexpr std::string_view kByKind[] = {"null",   "boolean", "integer", "number",
                                          "string", "array",   "object"};
  return kByKind[static_cast<size_t>(value.kind())];
}

bool has_type(std::string_view type, Value value) {
  const auto allows = [type](std::string_view name) {
    return type == name || (type == "integer,string" && (name == "integer" || name == "string"));
  };
  return allows(json_type_of(value)) || (value.is_int() && allows("number")) ||
         (value.is_double() && allows("integer") && is_nearly_whole(value.as_double()));
}

// A quirk: the server first converts the value to the choice's Go type, so 1.5 is the choice 1.
bool is_choice(Value value, Value choice) {
  if (value.is_double() && choice.is_int()) return truncated(value.as_double()) == choice.as_int();
  if (value.is_int() && choice.is_double()) {
    return static_cast<double>(value.as_int()) == choice.as_double();
  }
  if (value.is_int() && choice.is_string()) {
    std::string character;
    const bool is_code = value.as_uint() <= 0x10FFFF;
    utf8::append(character, is_code ? static_cast<char32_t>(value.as_int()) : utf8::kReplacement);
    return character == choice.as_string();
  }
  return !value.is_null() && same_value(value, choice);
}

// One value against one node.
class ConstraintCheck {
 public:
  ConstraintCheck(const SchemaNode& node, Value value, const FieldPath& place,
                  const FieldPath& start, FieldErrors& faults)
      : node_(node), value_(value), place_(place), start_(start), faults_(faults) {}

  // Gives the score by which the server picks the failed branch of anyOf or oneOf to report: one
  // for each group of keywords that it looks at, and one more for some that pass.
  size_t run(Pairing pairing) {
    const size_t faults_before = faults_.size();
    check_type();
    if (!value_.is_null()) {
      score_ += 4;
      check_combinators();
      if (value_.is_string()) check_string();
      if (value_.is_int() || value_.is_double()) check_number();
      if (value_.is_list()) check_list(pairing);
    }
    check_choices();
    if (value_.is_map()) check_object(pairing);
    if (faults_.size() > faults_before && pairing.is_unchanged()) {
      faults_.truncate(faults_before);
    }
    return score_;
  }

 private:
  // In this stage the server writes a map's keys after dots, and counts from where it started.
  std::string name_of(const FieldPath& place) const {
    if (&place == &start_) return "";
    const std::string parent = name_of(*place.parent());
    if (place.is_index()) return fmt::format("{}[{}]", parent, place.index());
    return concatenate({parent, parent.empty() && !place.is_key() ? "" : ".", place.name()});
  }

  // Gives an error at `place` the name that this stage has for it.
  FieldError& rename(FieldError& error, const FieldPath& place) const {
    std::string name = name_of(place);
    if (name.starts_with('.')) name.erase(0, 1);
    const std::string prefix = start_.to_string();
    error.field = concatenate({prefix, prefix.empty() || name.empty() ? "" : ".", name});
    return error;
  }

  FieldError& add_invalid(Value shown, std::string_view detail) {
    return rename(faults_.invalid(place_, shown, detail), place_);
  }

  FieldError& refuse(Value shown, std::string_view demand) {
    return add_invalid(shown, fmt::format("{} in body {}", name_of(place_), demand));
  }

  void refuse_type(std::string_view wanted, std::string_view found) {
    refuse(Value::string(found), fmt::format("must be of type {}: {}", wanted, go::quote(found)))
        .type = ErrorType::kTypeInvalid;
  }

  // The server does not name the field of these.
  void refuse_combination(std::string_view demand) {
    const std::string detail = fmt::format("{} must {}", go::quote(name_of(place_)), demand);
    faults_.invalid(place_, Value::string(""), detail).field = start_.to_string();
  }

  void check_type() {
    if (value_.is_null()) {
      if (!node_.type.empty() && !node_.source["nullable"].is_true()) {
        return refuse_type(node_.type, "null");
      }
      ++score_;
      return;
    }
    if (node_.type.empty() && !node_.has_format) return;
    ++score_;
    const bool takes_format = value_.is_string() || value_.is_list();
    const bool is_numeric = node_.type.starts_with("integer") || node_.type == "number";
    const std::string_view own_format = value_.is_int()      ? "int64"
                                        : value_.is_double() ? "float64"
                                                             : "";
    // A quirk: where there is a format, a list passes for a string.
    if (has_type(node_.type, value_) || (node_.has_format && takes_format && !is_numeric)) {
      ++score_;
    } else if (node_.has_format && !takes_format && node_.format_name != own_format) {
      refuse_type(node_.format_name, own_format);
    } else {
      refuse_type(node_.type, json_type_of(value_));
    }
  }

  struct Attempt {
    FieldErrors faults;
    size_t score = 0;
  };

  Attempt attempt(const SchemaNode& branch) const {
    Attempt made;
    made.score = ConstraintCheck(branch, value_, place_, start_, made.faults).run({});
    return made;
  }

  void adopt(Attempt made) {
    score_ += made.score;
    faults_.append(std::move(made.faults));
  }

  // The number of branches that pass, counting up to `enough`. `best` is the first of them, or
  // else the failure with the highest score.
  size_t try_branches(std::span<const SchemaNode* const> branches, size_t enough,
                      Attempt& best) const {
    size_t passed = 0;
    for (const SchemaNode* branch : branches) {
      Attempt made = attempt(*branch);
      const bool passes = made.faults.empty();
      if (passed == 0 && (passes || made.score > best.score)) best = std::move(made);
      if (passes && ++passed == enough) break;
    }
    return passed;
  }

  void check_combinators() {
    if (Attempt best; !node_.any_of.empty()) {
      if (try_branches(node_.any_of, 1, best) == 0) {
        refuse_combination("validate at least one schema (anyOf)");
      }
      adopt(std::move(best));
    }
    if (Attempt best; !node_.one_of.empty()) {
      const size_t passed = try_branches(node_.one_of, node_.one_of.size(), best);
      if (passed != 1) {
        refuse_combination(
            "validate one and only one schema (oneOf). Found " +
            (passed == 0 ? "none valid" : fmt::format("{} valid alternatives", passed)));
      }
      if (passed <= 1) adopt(std::move(best));
    }
    size_t failed = 0;
    for (const SchemaNode* branch : node_.all_of) {
      Attempt made = attempt(*branch);
      if (!made.faults.empty()) ++failed;
      adopt(std::move(made));
    }
    if (failed > 0) {
      refuse_combination(concatenate({"validate all the schemas (allOf)",
                                      failed == node_.all_of.size() ? ". None validated" : ""}));
    }
    if (node_.negated && attempt(*node_.negated).faults.empty()) {
      refuse_combination("not validate the schema (not)");
    }
  }

  void check_string() {
    score_ += node_.format ? 2 : 1;
    const std::string_view text = value_.as_string();
    const auto length = static_cast<int64_t>(utf8::length(text));
    if (length > node_.length.most) {
      std::string body = kube::too_long_body(formats::wording().over_max_length,
                                             static_cast<size_t>(node_.length.most));
      rename(faults_.add(ErrorType::kTooLong, place_, std::move(body)), place_);
    } else if (length < node_.length.least) {
      refuse(value_, fmt::format("should be at least {} chars long", node_.length.least));
    } else if (node_.pattern && !node_.pattern->matches(text)) {
      refuse(value_, fmt::format("should match '{}'", node_.source["pattern"].text()));
    }
    if (node_.format && !node_.format(text)) refuse_type(node_.format_name, text);
  }

  // A quirk: for a whole number the server cuts the fraction off the schema's figure.
  Value like_value(double figure) const {
    return value_.is_int() ? Value::integer(truncated(figure)) : Value::real(figure);
  }

  void check_number() {
    score_ += 2;
    if (formats::wording().checks_range_of_numbers) check_range();
    if (node_.multiple_of) check_multiple(like_value(*node_.multiple_of));
    if (node_.minimum) check_bound(like_value(*node_.minimum), "exclusiveMinimum", false);
    if (node_.maximum) check_bound(like_value(*node_.maximum), "exclusiveMaximum", true);
  }

  void check_range() {
    const std::string_view format = node_.source["format"].text();
    const double number =
        value_.is_int() ? static_cast<double>(value_.as_int()) : value_.as_double();
    const bool is_integer = node_.type == "integer";
    const double limit = format == "int32" ? 0x1p31 : 0x1p63;
    const bool is_whole_in_range =
        std::trunc(number) == number && -limit <= number && number < limit;
    const bool fits = is_integer ? is_whole_in_range || (value_.is_int() && format != "int32")
                                 : node_.type != "number" || format != "float" ||
                                       std::abs(number) < 0x1.ffffffp127;
    if (fits) return;
    const bool has_format = !is_integer || format == "int32" || format == "int64";
    const std::string detail = fmt::format(
        "Checked value must be of type {} {} in {}", node_.type,
        has_format ? concatenate({"with format ", format}) : "(default format)", name_of(place_));
    faults_.invalid(place_, Value::string(""), detail).field = start_.to_string();
  }

  void check_multiple(Value factor) {
    if (factor.is_int() ? factor.as_int() <= 0 : factor.as_double() <= 0) {
      const std::string detail =
          fmt::format("factor MultipleOf declared for {} must be positive: {}", name_of(place_),
                      shown_value(factor));
      add_invalid(factor, detail);
      return;
    }
    const double number = value_.as_double();
    const double step = factor.as_double();
    const bool divides = factor.is_int()
                             ? value_.as_int() % factor.as_int() == 0
                             : is_nearly_whole(step < 1 ? 1 / step * number : number / step);
    if (!divides) refuse(value_, "should be a multiple of " + shown_value(factor));
  }

  void check_bound(Value bound, Key exclusive_keyword, bool is_upper) {
    const std::partial_ordering order =
        value_.is_int() ? std::partial_ordering(value_.as_int() <=> bound.as_int())
                        : value_.as_double() <=> bound.as_double();
    if (is_upper ? std::is_lt(order) : std::is_gt(order)) return;
    const bool is_exclusive = node_.source[exclusive_keyword].is_true();
    if (std::is_eq(order) && !is_exclusive) return;
    refuse(value_, fmt::format("should be {} than {}{}", is_upper ? "less" : "greater",
                               is_exclusive ? "" : "or equal to ", shown_value(bound)));
  }

  void check_count(SchemaNode::Sizes sizes, std::string_view of_what) {
    const int64_t count = value_.size();
    if (count < sizes.least) {
      refuse(Value::integer(count),
             fmt::format("should have at least {} {}", sizes.least, of_what));
    }
    if (count > sizes.most) {
      rename(faults_.too_many(place_, value_.size(), static_cast<size_t>(sizes.most)), place_);
    }
  }

  void check_children(Pairing& pairing) {
    for_each_child(
        node_, value_, place_, [&](const SchemaNode& node, Value value, const FieldPath& place) {
          // They may differ from the stored object's without a change, so they are never forgiven.
          const bool is_type_field =
              &place_ == &start_ &&
              (place.step() == PathStep("apiVersion") || place.step() == PathStep("kind"));
          score_ += ConstraintCheck(node, value, place, start_, faults_)
                        .run(is_type_field ? Pairing() : pairing.child(place.step()));
        });
  }

  void check_list(Pairing& pairing) {
    score_ += 2;
    check_children(pairing);
    check_count(node_.item_count, "items");
  }

  void check_choices() {
    const auto is_it = [this](Value choice) { return is_choice(value_, choice); };
    if (node_.choices.empty() || std::ranges::any_of(node_.choices, is_it)) return;
    std::vector<std::string> quoted;
    for (const Value choice : node_.choices) {
      quoted.push_back(choice.is_string() ? shown_value(choice)
                                          : go::quote(to_json(choice, kGoJson)));
    }
    std::string body = fmt::format("Unsupported value: {}: supported values: {}",
                                   shown_value(value_), join(quoted, ", "));
    rename(faults_.add(ErrorType::kUnsupported, place_, std::move(body)), place_);
  }

  void check_object(Pairing& pairing) {
    ++score_;
    check_count(node_.property_count, "properties");
    if (node_.source["additionalProperties"].is_false()) {
      for (const auto& [key, child] : value_.entries()) {
        if (node_.find_property(key.text())) continue;
        const std::string detail =
            fmt::format("{}.{} in body is a forbidden property", name_of(place_), key.text());
        add_invalid(key, detail);
      }
    }
    check_children(pairing);
    for (const Value name : node_.required) {
      const FieldPath at = place_ / name.text();
      if (!value_.find(name.text())) rename(faults_.required(at), at);
    }
  }

  const SchemaNode& node_;
  Value value_;
  const FieldPath& place_;
  const FieldPath& start_;
  FieldErrors& faults_;
  size_t score_ = 0;
};

}  // namespace

void check_constraints(const SchemaNode& node, Value value, const FieldPath& start, Pairing pairing,
                       FieldErrors& faults) {
  ConstraintCheck(node, value, start, start, faults).run(std::move(pairing));
}

}  // namespace usher::schema
