#include "prove/search/candidates.h"

#include <random>
#include <set>
#include <unordered_set>

#include "base/base64.h"
#include "base/utf8.h"
#include "kubecel/quantity.h"
#include "prove/logic/evaluator.h"
#include "prove/search/samples.h"

namespace usher::prove {
namespace {

// What the terms that read a leaf compare it with.
struct Mentions {
  explicit Mentions(std::span<const Term> readers) {
    std::vector<bool> seen;
    for (const Term reader : readers) add_within(reader, seen);
  }

  void add_within(Term term, std::vector<bool>& seen) {
    if (seen.size() <= term->id) seen.resize(term->id + 1);
    if (seen[term->id] || term->is_of_input || term->is_leaf()) return;
    seen[term->id] = true;
    if (term->is_constant()) add(term->constant);
    has_length |= term->op == Op::kLength;
    if (term->pattern) add_samples(*term->pattern);
    if (term->op == Op::kCall && term->function->source.starts_with("a.find")) {
      patterns.push_back((*term)[1]->constant.text());
    }
    for (const Term arg : term->args) add_within(arg, seen);
  }

  void add_samples(const Pattern& pattern) {
    for (std::string& sample : pattern.samples()) add_text(std::move(sample));
  }

  void add_text(std::string text) {
    if (!text.empty() && !contains(texts, text)) texts.push_back(std::move(text));
  }

  void add(Value constant) {
    if (constant.is_string()) add_text(std::string(constant.text()));
    if (constant.is_int()) numbers.insert(constant.as_int());
    if (constant.is_double() && std::abs(constant.as_double()) < 0x1p52)
      reals.insert(constant.as_double());
    if (const formats::Quantity* amount = kubecel::quantity_in(constant))
      amounts.push_back(*amount);
    for (const Value item : constant.items()) add(item);
    for (const Entry& entry : constant.entries()) {
      add(entry.key);
      add(entry.value);
    }
  }

  std::vector<std::string> texts;
  std::vector<std::string_view> patterns;
  std::set<int64_t> numbers;
  std::set<double> reals;
  std::vector<formats::Quantity> amounts;
  bool has_length = false;
};

std::vector<int64_t> numbers_around(const Mentions& mentions) {
  std::set<int64_t> all = mentions.numbers;
  for (const double real : mentions.reals) all.insert(static_cast<int64_t>(real));
  for (const std::string& text : mentions.texts) {
    if (text.size() < 10 && std::ranges::all_of(text, is_digit)) all.insert(std::stoll(text));
  }
  std::vector<int64_t> around;
  for (const int64_t number : all) {
    if (number > INT64_MIN && number < INT64_MAX)
      around.insert(around.end(), {number, number + 1, number - 1});
  }
  return around;
}

std::string in_capitals(std::string text) {
  for (char& c : text) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

class CandidateList {
 public:
  CandidateList(Terms& terms, Term leaf, std::span<const Term> readers)
      : arena_(terms.arena()), leaf_(leaf), readers_(readers), mentions_(readers) {
    for (const std::string_view source : mentions_.patterns) {
      if (const Pattern* pattern = terms.functions().pattern(source))
        mentions_.add_samples(*pattern);
    }
    const Term place = (*leaf)[0];
    const bool is_key = leaf->op == Op::kKeyAt;
    schema_ = is_key ? &kube::kTextSchema : place->shape.schema;
    Term field = place;
    while (field->op == Op::kItem) field = (*field)[0];
    const bool is_input = field->op == Op::kInput;
    usual_ = is_key
                 ? usual_values(place->shape.schema, "key", schema_, arena_)
                 : usual_values(is_input ? nullptr : (*field)[0]->shape.schema,
                                (is_input ? field : (*field)[1])->constant.text(), schema_, arena_);
    may_be_empty_ = !is_key && !place->shape.is_filled;
    is_empty_by_default_ = !is_key && place->shape.presence == kube::Shape::Presence::kUnlessZero;
  }

  std::vector<Value> make(bool is_thorough) {
    if (leaf_->sort == Sort::kBool) return {Value::boolean(false), Value::boolean(true)};
    if (leaf_->sort == Sort::kString) {
      add_strings(is_thorough);
    } else {
      add_numbers();
    }
    return std::move(values_);
  }

 private:
  static constexpr size_t kMostCandidates = 6000;

  void add_numbers() {
    if (leaf_->op == Op::kKind) {
      for (int64_t kind = 0; kind <= static_cast<int64_t>(ValueKind::kMap); ++kind) {
        values_.push_back(Value::integer(kind));
      }
      return;
    }
    std::vector<int64_t> numbers = numbers_around(mentions_);
    numbers.insert(numbers.begin(), {0, 1, 2});
    for (const int64_t number : numbers) {
      if (leaf_->sort == Sort::kValue) {
        values_.push_back(Value::real(static_cast<double>(number) + 0.5));
      } else if (number >= 0 || leaf_->op != Op::kSize) {
        values_.push_back(Value::integer(number));
      }
    }
    if (leaf_->sort != Sort::kValue) return;
    for (const double real : mentions_.reals) {
      if (real != std::trunc(real)) values_.push_back(Value::real(real));
    }
  }

  void add(std::string_view text) {
    const bool fits = (may_be_empty_ || !text.empty()) && values_.size() < kMostCandidates;
    if (!fits || texts_.contains(text) || !utf8::is_valid(text)) return;
    values_.push_back(Value::string(*texts_.insert(arena_.copy(text)).first));
  }

  void add_strings(bool is_thorough) {
    if (is_empty_by_default_) add("");
    for (const Value value : usual_) {
      if (value.is_string()) add(value.text());
    }
    if (schema_ && schema_->type == kube::SchemaType::kQuantity) return add_quantities();
    if (schema_ && schema_->source && schema_->source->find("enum")) return;
    if (schema_ && schema_->format == kube::SchemaFormat::kByte) {
      for (const std::string& text : mentions_.texts) {
        add(base64::decode(text) ? text : base64::encode(text));
      }
      return add("");
    }
    if (schema_ && !schema_->source && schema_->format != kube::SchemaFormat::kNone) return;
    const std::string filler = values_.empty() || values_.back().size() == 0
                                   ? "example"
                                   : std::string(values_[values_[0].size() == 0 ? 1 : 0].text());
    // An image that is only a prefix would look like a mistake in the example.
    for (const std::string& text : mentions_.texts) {
      if (text.ends_with('/') && !text.starts_with('/')) add(text + "app");
    }
    for (const std::string& text : mentions_.texts) add(text);
    add_quantities();
    for (const std::string& text : mentions_.texts) add_variants(text, filler);
    add_pairs();
    for (const int64_t number : numbers_around(mentions_)) {
      add(std::to_string(number));
      if (mentions_.has_length && number >= 0 && number <= 300'000) add(std::string(number, 'a'));
    }
    add("");
    if (is_thorough) add_mutations();
  }

  void add_quantities() {
    std::vector<formats::Quantity> amounts = mentions_.amounts;
    const bool is_quantity = schema_ && schema_->type == kube::SchemaType::kQuantity;
    for (const std::string& text : is_quantity ? mentions_.texts : std::vector<std::string>()) {
      const auto parsed = formats::Quantity::parse(arena_, arena_.copy(text));
      if (parsed) amounts.push_back(*parsed);
    }
    for (const int64_t number : is_quantity ? numbers_around(mentions_) : std::vector<int64_t>()) {
      amounts.emplace_back(number);
    }
    if (is_quantity) amounts.emplace_back(0);
    const auto add_amount = [this](const std::optional<formats::Quantity>& amount) {
      if (amount && amount->sign() >= 0) add(amount->text(arena_));
    };
    for (const formats::Quantity& amount : amounts) {
      const bool is_large = amount.compare(formats::Quantity(1 << 21)) >= 0;
      const formats::Quantity step =
          is_large ? formats::Quantity(1 << 20) : formats::Quantity(1, -3);
      add_amount(amount);
      add_amount(amount.plus(arena_, amount));
      add_amount(amount.plus(arena_, step));
      add_amount(amount.minus(arena_, step));
    }
  }

  void add_variants(const std::string& text, const std::string& filler) {
    for (const std::string_view glue : {"", "/", "-", ".", ":"}) {
      add(concatenate({text, glue, filler}));
      add(concatenate({filler, glue, text}));
    }
    for (const std::string_view tail : {"example", "/example", "-example", "1", "1.0.0"}) {
      add(concatenate({text, tail}));
    }
    for (const std::string_view head : {"example", "example/", "example-", "example.com/", "/"}) {
      add(concatenate({head, text}));
      add(concatenate({head, text, "example"}));
      add(concatenate({head, text, "/example"}));
    }
    add(to_lower(text));
    add(in_capitals(text));
    add(text.substr(0, text.size() - 1));
    add(text.substr(1));
    for (const std::string_view part : split(text, '/')) add(part);
  }

  void add_pairs() {
    constexpr size_t kMostPaired = 24;
    const auto texts =
        std::span(mentions_.texts).first(std::min(mentions_.texts.size(), kMostPaired));
    for (const std::string_view glue : {"example", ""}) {
      for (const std::string& first : texts) {
        for (const std::string& second : texts) add(concatenate({first, glue, second}));
      }
    }
  }

  // Whether the text takes the readers a way that none has yet.
  bool is_novel(std::string_view text) {
    Arena scratch;
    const Assignment assigned = {{leaf_, Value::string(text)}};
    Evaluator evaluator(scratch, &assigned);
    size_t way = 0;
    evaluator.on_test = [&way](Term test, bool outcome) {
      way = way * 31 + test->id * 2 + (outcome ? 1 : 0);
    };
    for (const Term reader : readers_) way = way * 31 + evaluator.value(reader).as_uint();
    return ways_.insert(way).second;
  }

  void add_mutations() {
    constexpr int kTries = 6000;
    std::vector<std::string> pool;
    for (const Value value : values_) {
      if (value.size() < 200 && is_novel(value.text())) pool.emplace_back(value.text());
    }
    std::vector<std::string> tokens = mentions_.texts;
    tokens.insert(tokens.end(), {"a", "A", "0", ".", "/", ":", "-", ""});
    for (const int64_t number : numbers_around(mentions_)) tokens.push_back(std::to_string(number));
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): answers must be repeatable.
    for (int i = 0; i < kTries && !pool.empty(); ++i) {
      std::string text = pool[random() % pool.size()];
      for (size_t edits = 1 + random() % 2; edits > 0; --edits) {
        const size_t at = random() % 3 == 0 ? text.size() : random() % (text.size() + 1);
        text.replace(at, random() % 2, tokens[random() % tokens.size()]);
      }
      if (!utf8::is_valid(text) || !is_novel(text)) continue;
      add(text);
      pool.push_back(std::move(text));
    }
  }

  Arena& arena_;
  Term leaf_;
  std::span<const Term> readers_;
  Mentions mentions_;
  const kube::Schema* schema_;
  std::vector<Value> usual_;
  bool may_be_empty_;
  bool is_empty_by_default_;
  std::vector<Value> values_;
  std::unordered_set<std::string_view> texts_;
  std::unordered_set<size_t> ways_;
};

}  // namespace

std::vector<Value> candidates_for(Terms& terms, Term leaf, std::span<const Term> readers,
                                  bool is_thorough) {
  return CandidateList(terms, leaf, readers).make(is_thorough);
}

}  // namespace usher::prove
