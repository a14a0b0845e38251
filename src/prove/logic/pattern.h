#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cel/regex/regex.h"

namespace usher::prove {

// The structure of a regular expression.
struct PatternTree {
  enum class Op : uint8_t { kCharacter, kSequence, kChoice, kRepeat, kTextStart, kTextEnd };
  static constexpr int kUnbounded = -1;

  Op op;
  std::vector<PatternTree> parts = {};
  int least = 0;
  int most = 0;
  // The first 128 are ASCII. Then come the two letters that fold to ASCII ones, and all the rest.
  std::bitset<131> characters = {};

  bool operator==(const PatternTree&) const = default;
};

// The argument of `matches`.
class Pattern {
 public:
  // None if it is invalid.
  static std::optional<Pattern> compile(std::string_view source);

  bool matches(std::string_view text) const { return regex_->matches(text); }

  // In SMT-LIB, the language of the texts with a match. None if the pattern has word edges, line
  // anchors, anchors in its middle, or tells apart characters that are not ASCII.
  std::optional<std::string> to_smt() const;

  // A few short texts that are likely to match.
  std::vector<std::string> samples() const;

 private:
  std::shared_ptr<const cel::Regex> regex_;
  std::optional<PatternTree> tree_;
};

// A string constant of SMT-LIB. None if it has a character that SMT-LIB lacks.
std::optional<std::string> smt_string(std::string_view text);

}  // namespace usher::prove
