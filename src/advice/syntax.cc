#include "advice/syntax.h"

#include "advice/place.h"
#include "base/text.h"
#include "cel/regex/regex.h"

namespace usher::advice {
namespace {

constexpr std::string_view kMacrosAndVariables[] = {
    "all",    "exists",    "exists_one", "filter",  "has",       "map",        "optMap",
    "object", "oldObject", "params",     "request", "variables", "authorizer", "namespaceObject"};

// What other languages call CEL's functions.
constexpr std::pair<std::string_view, std::string_view> kForeignNames[] = {
    {"any", "exists"},           {"every", "all"},
    {"hasPrefix", "startsWith"}, {"hasSuffix", "endsWith"},
    {"includes", "contains"},    {"len", "size"},
    {"length", "size"},          {"lower", "lowerAscii"},
    {"match", "matches"},        {"some", "exists"},
    {"toLower", "lowerAscii"},   {"toLowerCase", "lowerAscii"},
    {"toUpper", "upperAscii"},   {"toUpperCase", "upperAscii"},
    {"upper", "upperAscii"}};

class SyntaxAdviser {
 public:
  SyntaxAdviser(const Manifest& policy, const kube::FieldError& error, std::vector<Advice>& advice)
      : policy_(policy), error_(error), source_(policy.at(error.path).text()), advice_(advice) {}

  void advise(const cel::Environment& functions) {
    constexpr std::string_view kUndeclared = "undeclared reference to '";
    if (const size_t found = error_.body.find(kUndeclared); found != std::string::npos) {
      const std::string_view rest =
          std::string_view(error_.body).substr(found + kUndeclared.size());
      mend_name(rest.substr(0, rest.find('\'')), functions);
    } else if (says("invalid argument to has() macro")) {
      mend_has();
    } else if (says("invalid matches argument") || says("error parsing regexp")) {
      mend_pattern();
    }
  }

 private:
  bool says(std::string_view words) const { return error_.body.find(words) != std::string::npos; }

  void add(const char* id, std::string_view part, std::string message, std::string_view mended) {
    const auto begin = static_cast<size_t>(part.data() - source_.data());
    Advice& advice = advice_.emplace_back(
        Advice{id, std::move(message), policy_.line_within(error_.path, begin),
               policy_.range_within(error_.path, begin, begin + part.size()).range});
    if (!mended.empty()) add_fix(policy_, error_.path, begin, begin + part.size(), mended, advice);
  }

  void mend_name(std::string_view typed, const cel::Environment& functions) {
    std::vector<std::string_view> names(std::begin(kMacrosAndVariables),
                                        std::end(kMacrosAndVariables));
    for (const cel::Overload* overload : functions.overloads()) names.push_back(overload->function);
    const auto foreign = std::ranges::find(kForeignNames, typed,
                                           &std::pair<std::string_view, std::string_view>::first);
    const std::string_view meant =
        foreign != std::end(kForeignNames) ? foreign->second : closest_spelling(typed, names);
    const size_t at = source_.rfind(typed, error_.offset.value_or(source_.size()));
    if (meant.empty() || contains(names, typed) || at == source_.npos || typed.size() < 3) return;
    add("misspelt-name", source_.substr(at, typed.size()),
        fmt::format("there is no `{}`; write `{}`", typed, meant), meant);
  }

  void mend_has() {
    static const auto kCall = *cel::Regex::compile(R"(has\(\s*[^()]*\[[^()\[\]]+\]\s*\))");
    for (const std::string_view call : kCall->find_all(source_)) {
      const size_t open = call.rfind('[');
      const std::string mended =
          fmt::format("({} in {})", call.substr(open + 1, call.rfind(']') - open - 1),
                      trim_space(call.substr(4, open - 4)));
      add("has-with-key", call, fmt::format("has() takes only a field; write `{}`", mended),
          mended);
    }
  }

  void mend_pattern() {
    static const auto kLookAround = *cel::Regex::compile(R"(\(\?<?[=!][^()]*\)?)");
    const std::optional<std::string_view> group = kLookAround->find(source_);
    if (!group) return;
    std::string_view inner = group->substr(group->find_first_of("=!") + 1);
    if (inner.ends_with(')')) inner.remove_suffix(1);
    const bool is_negative = (*group)[group->find_first_of("=!")] == '!';
    const bool is_at_start = group->data() > source_.data() && group->data()[-1] == '^';
    add("look-around", *group,
        fmt::format("patterns have no look-ahead or look-behind; take it out, and add a test such "
                    "as `&& {}TEXT.matches('{}{}')`",
                    is_negative ? "!" : "", is_at_start ? "^" : "", inner),
        "");
  }

  const Manifest& policy_;
  const kube::FieldError& error_;
  const std::string_view source_;
  std::vector<Advice>& advice_;
};

}  // namespace

std::vector<Advice> advise_on_syntax(const Manifest& policy, const policy::Rejection& rejection,
                                     const cel::Environment& functions) {
  std::vector<Advice> advice;
  for (const kube::FieldError& error : rejection.of_expressions) {
    SyntaxAdviser(policy, error, advice).advise(functions);
  }
  return advice;
}

}  // namespace usher::advice
