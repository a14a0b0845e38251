// Each term becomes a definition, with its free variables as parameters. Values, and strings where
// they are opaque, are integers of which nothing is known but that constants differ.

#include "prove/logic/query.h"

#include <charconv>
#include <map>
#include <set>

#include "base/utf8.h"
#include "kubecel/quantity.h"

namespace usher::prove {
namespace {

std::string smt_integer(int64_t number) {
  return number < 0 ? fmt::format("(- {})", 0 - static_cast<uint64_t>(number))
                    : std::to_string(number);
}

// In billionths, which is the finest that a quantity has.
std::optional<std::string> smt_amount(Value quantity) {
  const formats::Quantity* amount = kubecel::quantity_in(quantity);
  if (!amount) return std::nullopt;
  if (const auto billionths = amount->scaled(-9)) return smt_integer(*billionths);
  const std::optional<int64_t> whole = amount->scaled(0);
  if (!whole || amount->compare(formats::Quantity(*whole)) != 0) return std::nullopt;
  return fmt::format("(* 1000000000 {})", smt_integer(*whole));
}

// Reads the atoms of S-expressions, and skips their brackets.
class AnswerReader {
 public:
  explicit AnswerReader(std::string_view text) : rest_(text) {}

  std::string_view word() {
    skip_gaps();
    return take(rest_.find_first_of(kGaps));
  }

  std::optional<int64_t> number() {
    std::string digits(word());
    if (digits == "-") digits += word();
    int64_t number = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, number);
    return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
  }

  std::optional<std::string> string() {
    skip_gaps();
    if (take(1) != "\"") return std::nullopt;
    std::string text;
    while (!rest_.empty()) {
      if (rest_.starts_with("\\u{")) {
        const std::string_view digits = take(rest_.find('}')).substr(3);
        uint32_t code = 0;
        std::from_chars(digits.begin(), digits.end(), code, 16);
        utf8::append(text, code);
        take(1);
      } else if (const char c = take(1)[0]; c != '"' || rest_.starts_with('"')) {
        text += c == '"' ? take(1)[0] : c;
      } else {
        return text;
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr std::string_view kGaps = "() \r\n";

  void skip_gaps() { take(rest_.find_first_not_of(kGaps)); }
  std::string_view take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

}  // namespace

class Query::Writer {
 public:
  Writer(Query& query, bool is_bounded) : query_(query), is_bounded_(is_bounded) {}

  void write(Term formula) {
    std::string& out = query_.text_;
    out = "(set-option :produce-models true)\n(set-logic ALL)\n";
    for_each_term(formula, [this](Term term) { define(term); });
    out += fmt::format("(assert {})\n(check-sat)\n", uses_.at(formula));
    if (query_.leaves_.empty()) return;
    out += "(get-value (";
    for (const Term leaf : query_.leaves_) out += uses_.at(leaf) + " ";
    out += "))\n";
  }

 private:
  bool is_exact() const { return query_.strings_ == Strings::kExact; }
  std::string_view name_of(Sort sort) const {
    return sort == Sort::kBool ? "Bool" : sort == Sort::kString && is_exact() ? "String" : "Int";
  }

  void define(Term term) {
    if (term->is_constant()) return void(uses_[term] = constant(*term));
    std::vector<Term>& free = free_[term];
    if (term->op == Op::kVariable) {
      free = {term};
      return void(uses_[term] = fmt::format("v{}", term->constant.as_int()));
    }
    for (const Term arg : term->args) {
      for (const Term variable : free_[arg]) {
        const bool is_free = (variable->free_variables & term->free_variables) != 0;
        if (is_free && !contains(free, variable)) free.push_back(variable);
      }
    }
    const std::string body = body_of(*term);
    const std::string name = fmt::format("t{}", uses_.size());
    std::string parameters;
    for (const Term variable : free) parameters += declaration(variable);
    query_.text_ +=
        fmt::format("(define-fun {} ({}) {} {})\n", name, parameters, name_of(term->sort), body);
    uses_[term] = applied(name, free);
  }

  std::string declaration(Term variable) const {
    return fmt::format("({} {})", uses_.at(variable), name_of(variable->sort));
  }

  std::string applied(std::string_view name, std::span<const Term> args) const {
    std::string text(name);
    for (const Term arg : args) text += " " + uses_.at(arg);
    return args.empty() ? text : "(" + text + ")";
  }

  // The function that goes by `key`, of which nothing is known.
  std::string unknown(const std::string& key, Sort sort, std::span<const Term> args) {
    std::string sorts;
    for (const Term arg : args) sorts += fmt::format("{} ", name_of(arg->sort));
    const auto [entry, is_new] = unknowns_.try_emplace({key, sorts}, unknowns_.size());
    const std::string name = fmt::format("f{}", entry->second);
    if (is_new)
      query_.text_ += fmt::format("(declare-fun {} ({}) {})\n", name, sorts, name_of(sort));
    return applied(name, args);
  }
  std::string unknown(const TermNode& node) {
    return unknown(fmt::format("{} {} {} {}", static_cast<int>(node.op), node.constant.text(),
                               static_cast<const void*>(node.function),
                               static_cast<const void*>(node.pattern)),
                   node.sort, node.args);
  }
  std::string unknown_of_its_own(const TermNode& node) {
    return unknown(fmt::format("term {}", node.id), node.sort, free_[&node]);
  }

  std::string constant(const TermNode& node) {
    if (node.sort == Sort::kBool) return node.is_true() ? "true" : "false";
    if (node.sort == Sort::kInt) return smt_integer(node.constant.as_int());
    if (node.sort == Sort::kString && is_exact()) {
      const std::optional<std::string> literal = smt_string(node.constant.text());
      return literal ? *literal : unknown_of_its_own(node);
    }
    query_.numbered_.push_back(node.constant);
    return std::to_string(query_.numbered_.size() - 1);
  }

  std::string body_of(const TermNode& node) {
    constexpr std::string_view kSymbols[] = {"not", "and", "or", "ite", "=", "<", "+", "*"};
    if (node.op >= Op::kNot && node.op <= Op::kMultiply) {
      return applied(kSymbols[static_cast<int>(node.op) - static_cast<int>(Op::kNot)], node.args);
    }
    if (node.op == Op::kDivide) {
      return fmt::format("(ite (< {0} 0) (- (div (- {0}) {1})) (div {0} {1}))", uses_.at(node[0]),
                         uses_.at(node[1]));
    }
    if (node.op >= Op::kConcatenate && node.op <= Op::kMatches) return string_operation(node);
    if (node.op >= Op::kMember && node.op <= Op::kAsOther) return reading(node);
    if (node.op == Op::kQuantityOrder) {
      return fmt::format("(ite (< {0} {1}) (- 1) (ite (= {0} {1}) 0 1))", amount(node[0]),
                         amount(node[1]));
    }
    return node.is_binder() ? binder(node) : unknown(node);
  }

  std::string string_operation(const TermNode& node) {
    if (!is_exact()) return node.op == Op::kLength ? "(abs " + unknown(node) + ")" : unknown(node);
    if (node.op == Op::kConcatenate) return applied("str.++", node.args);
    if (node.op == Op::kLength) return applied("str.len", node.args);
    if (node.op == Op::kContains) return applied("str.contains", node.args);
    if (node.op != Op::kMatches) {
      const Term reversed[] = {node[1], node[0]};
      return applied(node.op == Op::kStartsWith ? "str.prefixof" : "str.suffixof", reversed);
    }
    const std::optional<std::string> language = node.pattern->to_smt();
    return language ? fmt::format("(str.in_re {} {})", uses_.at(node[0]), *language)
                    : unknown(node);
  }

  std::string reading(const TermNode& node) {
    const kube::Shape& shape = node[0]->shape;
    std::string raw;
    if (is_bounded_ && node.is_leaf()) {
      query_.leaves_.push_back(&node);
      raw = unknown_of_its_own(node);
    } else if (kube::has_fixed_fields(shape.schema) && node.args.size() > 1 &&
               node[1]->is_constant()) {
      // This keeps the names of fields out of the theory of strings.
      raw = unknown(fmt::format("field {} {}", static_cast<int>(node.op), node[1]->constant.text()),
                    node.sort, node.args.first(1));
    } else {
      raw = unknown(node);
    }
    if (node.op == Op::kSize) return fmt::format("(+ {} (abs {}))", shape.is_filled ? 1 : 0, raw);
    if (node.op != Op::kAsInt) return raw;
    const bool is_narrow = shape.schema && !shape.schema->source &&
                           (shape.schema->format == kube::SchemaFormat::kInt32 ||
                            shape.schema->type == kube::SchemaType::kIntOrString);
    return fmt::format("(ite (<= {1} {0} {2}) {0} 0)", raw,
                       smt_integer(is_narrow ? INT32_MIN : INT64_MIN),
                       is_narrow ? INT32_MAX : INT64_MAX);
  }

  std::string amount(Term quantity) {
    const TermNode& node = *quantity;
    if (node.is_constant()) {
      if (node.constant.is_int())
        return "(* 1000000000 " + smt_integer(node.constant.as_int()) + ")";
      if (const auto known = smt_amount(node.constant)) return *known;
    }
    if (node.op == Op::kBox) return "(* 1000000000 " + uses_.at(node[0]) + ")";
    if (node.op == Op::kCall && node.function->source == "a.add(b)") {
      return fmt::format("(+ {} {})", amount(node[0]), amount(node[1]));
    }
    if (node.op == Op::kCall && node.function->source == "a.sub(b)") {
      return fmt::format("(- {} {})", amount(node[0]), amount(node[1]));
    }
    return unknown("amount", Sort::kInt, {&quantity, 1});
  }

  std::string binder(const TermNode& node) {
    if (node.op == Op::kCollect) return unknown_of_its_own(node);
    const std::string& variable = uses_.at(node[1]);
    const Term range_and_key[] = {node[0], node[1]};
    const std::string is_in_range =
        node[1]->sort == Sort::kInt
            ? fmt::format("(and (<= 0 {0}) (< {0} {1}))", variable, size_of(node[0]))
            : unknown({Op::kHas, Sort::kBool, range_and_key});
    const std::string bound = declaration(node[1]);
    if (node.op == Op::kForAll) {
      return fmt::format("(forall ({}) (=> {} {}))", bound, is_in_range, uses_.at(node[2]));
    }
    return fmt::format("(ite (exists ({}) (and {} {})) (+ 1 (abs {})) 0)", bound, is_in_range,
                       uses_.at(node[2]), unknown_of_its_own(node));
  }

  std::string size_of(Term list) {
    return fmt::format("(+ {} (abs {}))", list->shape.is_filled ? 1 : 0,
                       unknown({Op::kSize, Sort::kInt, {&list, 1}}));
  }

  Query& query_;
  bool is_bounded_;
  std::unordered_map<Term, std::string> uses_;
  std::unordered_map<Term, std::vector<Term>> free_;
  std::map<std::pair<std::string, std::string>, size_t> unknowns_;
};

Query::Query(Term formula, Strings strings, bool is_bounded) : strings_(strings) {
  Writer(*this, is_bounded).write(formula);
}

std::optional<Assignment> Query::read_model(std::string_view answer, Arena& arena) const {
  AnswerReader reader(answer);
  Assignment model;
  for (const Term leaf : leaves_) {
    if (reader.word().empty()) return std::nullopt;
    if (leaf->sort == Sort::kBool) {
      model[leaf] = Value::boolean(reader.word() == "true");
    } else if (leaf->sort == Sort::kString && strings_ == Strings::kExact) {
      const std::optional<std::string> text = reader.string();
      if (!text) return std::nullopt;
      model[leaf] = Value::string(arena, *text);
    } else if (const std::optional<int64_t> number = reader.number(); !number) {
      return std::nullopt;
    } else if (leaf->sort == Sort::kInt) {
      model[leaf] = Value::integer(*number);
    } else if (static_cast<uint64_t>(*number) < numbered_.size()) {
      model[leaf] = numbered_[*number];
    }
  }
  return model;
}

}  // namespace usher::prove
