// The tree is rebuilt from the steps that cel/regex compiles, so that no second parser of patterns
// can come to differ from the first.

#include "prove/logic/pattern.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"
#include "cel/regex/regex_steps.h"

namespace usher::prove {
namespace {

using Tree = PatternTree;
using StepOp = cel::RegexStep::Op;

constexpr char32_t kBeyondAscii[] = {0x17F, 0x212A, 0x4E00};
constexpr size_t kAllOthers = 130;

char32_t character_at(size_t bit) {
  return bit < 128 ? static_cast<char32_t>(bit) : kBeyondAscii[bit - 128];
}

// Whether it names only ASCII characters, in syntax that Go and RE2 share.
bool is_plain_pattern(std::string_view source) {
  for (size_t at = 0; (at = source.find('\\', at)) < source.size() - 1; at += 2) {
    if (contains(std::string_view("pPCx0123"), source[at + 1])) return false;
  }
  return utf8::is_ascii(source) && source.find("(?<") == std::string_view::npos;
}

class TreeReader {
 public:
  explicit TreeReader(cel::RegexSteps compiled) : steps_(std::move(compiled.steps)) {
    for (const std::string& set : compiled.sets) {
      const auto regex = cel::Regex::compile(set);
      auto& characters = sets_.emplace_back();
      is_understood_ = is_understood_ && regex;
      for (size_t bit = 0; regex && bit < characters.size(); ++bit) {
        std::string text;
        utf8::append(text, character_at(bit));
        characters[bit] = (*regex)->matches(text);
      }
    }
  }

  std::optional<Tree> read() {
    constexpr size_t kMostSteps = 2000;
    if (steps_.size() > kMostSteps) return std::nullopt;
    Tree tree = read_sequence(0, static_cast<int>(steps_.size()));
    return is_understood_ ? std::optional(std::move(tree)) : std::nullopt;
  }

 private:
  Tree read_sequence(int at, int end) {
    Tree sequence = {Tree::Op::kSequence};
    while (at < end && is_understood_) sequence.parts.push_back(read_item(at, end));
    return sequence.parts.size() == 1 ? sequence.parts[0] : sequence;
  }

  Tree read_item(int& at, int end) {
    const int start = at++;
    for (int last = end - 1; last > start; --last) {
      if (!is_fork(last) || last + steps_[last].operand != start) continue;
      at = last + 1;
      return {Tree::Op::kRepeat, {read_sequence(start, last)}, 1, Tree::kUnbounded};
    }
    const auto [op, operand] = steps_[start];
    if (op == StepOp::kCharacter) return {.op = Tree::Op::kCharacter, .characters = sets_[operand]};
    if (op == StepOp::kTextStart) return {Tree::Op::kTextStart};
    if (op == StepOp::kTextEnd) return {Tree::Op::kTextEnd};
    if (!is_fork(start) || operand <= 0 || start + operand > end) return give_up();
    at = start + operand;
    if (steps_[at - 1].op != StepOp::kJump) return optional(read_sequence(start + 1, at));
    const int second = at;
    at = second - 1 + steps_[second - 1].operand;
    if (at > end) return give_up();
    return {Tree::Op::kChoice, {read_sequence(start + 1, second - 1), read_sequence(second, at)}};
  }

  // The steps of x{0,3} are those of (x(x(x)?)?)?, which would be slow to solve.
  static Tree optional(Tree part) {
    if (part.op == Tree::Op::kSequence && part.parts.size() == 2) {
      Tree& rest = part.parts[1];
      if (rest.op == Tree::Op::kRepeat && rest.least == 0 && rest.most > 0 &&
          rest.parts[0] == part.parts[0]) {
        ++rest.most;
        return std::move(rest);
      }
    }
    return {Tree::Op::kRepeat, {std::move(part)}, 0, 1};
  }

  bool is_fork(int at) const {
    return steps_[at].op == StepOp::kPreferJump || steps_[at].op == StepOp::kPreferNext;
  }

  Tree give_up() {
    is_understood_ = false;
    return {Tree::Op::kSequence};
  }

  std::vector<cel::RegexStep> steps_;
  std::vector<std::bitset<131>> sets_;
  bool is_understood_ = true;
};

constexpr std::string_view kNoText = R"((str.to_re ""))";

std::string smt_of_characters(std::bitset<131> characters) {
  const bool is_negated = characters[kAllOthers];
  if (is_negated) characters.flip();
  std::string ranges = "(re.union re.none re.none";
  for (size_t first = 0; first < kAllOthers; ++first) {
    if (!characters[first]) continue;
    size_t last = first;
    while (last < 127 && characters[last + 1]) ++last;
    ranges += fmt::format(R"( (re.range "\u{{{:x}}}" "\u{{{:x}}}"))", uint32_t{character_at(first)},
                          uint32_t{character_at(last)});
    first = last;
  }
  return is_negated ? fmt::format("(re.inter re.allchar (re.comp {})))", ranges) : ranges + ")";
}

// A part at an open end of the pattern may have any text on that side, unless it is an anchor.
std::optional<std::string> smt_of_tree(const Tree& tree, bool is_first, bool is_last) {
  const auto with_margins = [](std::string_view core, bool before, bool after) {
    return fmt::format("(re.++ {} {} {})", before ? "re.all" : kNoText, core,
                       after ? "re.all" : kNoText);
  };
  if (tree.op == Tree::Op::kTextStart || tree.op == Tree::Op::kTextEnd) {
    if (!(tree.op == Tree::Op::kTextStart ? is_first : is_last)) return std::nullopt;
    return with_margins(kNoText, is_first && is_last, false);
  }
  if (tree.op == Tree::Op::kCharacter) {
    return with_margins(smt_of_characters(tree.characters), is_first, is_last);
  }
  if (tree.parts.empty()) return with_margins(kNoText, is_first, is_last);
  std::string parts;
  for (const Tree& part : tree.parts) {
    const bool is_choice = tree.op == Tree::Op::kChoice;
    const bool is_sequence = tree.op == Tree::Op::kSequence;
    const std::optional<std::string> text =
        smt_of_tree(part, is_first && (is_choice || (is_sequence && &part == &tree.parts.front())),
                    is_last && (is_choice || (is_sequence && &part == &tree.parts.back())));
    if (!text) return std::nullopt;
    parts += " " + *text;
  }
  if (tree.op != Tree::Op::kRepeat) {
    return fmt::format("({}{})", tree.op == Tree::Op::kChoice ? "re.union" : "re.++", parts);
  }
  return with_margins(tree.most == Tree::kUnbounded
                          ? fmt::format("(re.+{})", parts)
                          : fmt::format("((_ re.loop 0 {}){})", tree.most, parts),
                      is_first, is_last);
}

std::vector<std::string> samples_of_characters(const std::bitset<131>& characters) {
  std::vector<std::string> found;
  for (const std::string_view group :
       {"abcdefghijklmnopqrstuvwxyz", "1234567890", "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "-./:_@*+=,;!#$%&'\"()<>?[\\]^`{|}~ \t\n"}) {
    const auto first = std::ranges::find_if(group, [&](char c) { return characters[c]; });
    if (first != group.end() && found.size() < 2) found.emplace_back(1, *first);
  }
  return found;
}

std::vector<std::string> samples_of_tree(const Tree& tree) {
  constexpr size_t kMostSamples = 24;
  if (tree.op == Tree::Op::kCharacter) return samples_of_characters(tree.characters);
  std::vector<std::string> found;
  if (tree.op != Tree::Op::kChoice && tree.least == 0) found.emplace_back();
  for (const Tree& part : tree.parts) {
    const std::vector<std::string> more = samples_of_tree(part);
    if (tree.op != Tree::Op::kSequence) {
      found.insert(found.end(), more.begin(), more.end());
      continue;
    }
    // One part varies at a time.
    if (more.empty()) return {};
    const std::string first = found[0];
    for (std::string& start : found) start += more[0];
    for (size_t i = 1; i < more.size() && found.size() < kMostSamples; ++i) {
      found.push_back(first + more[i]);
    }
  }
  if (found.size() > kMostSamples) found.resize(kMostSamples);
  return found;
}

}  // namespace

std::optional<Pattern> Pattern::compile(std::string_view source) {
  const auto regex = cel::Regex::compile(source);
  if (!regex) return std::nullopt;
  Pattern pattern;
  pattern.regex_ = *regex;
  if (source.empty() || is_plain_pattern(source)) {
    pattern.tree_ = TreeReader(cel::compile_regex_steps(source)).read();
  }
  return pattern;
}

std::optional<std::string> Pattern::to_smt() const {
  return tree_ ? smt_of_tree(*tree_, true, true) : std::nullopt;
}

std::vector<std::string> Pattern::samples() const {
  return tree_ ? samples_of_tree(*tree_) : std::vector<std::string>();
}

std::optional<std::string> smt_string(std::string_view text) {
  constexpr char32_t kLastOfSmt = 0x2FFFF;
  std::string literal = "\"";
  while (!text.empty()) {
    const utf8::Rune rune = utf8::first(text);
    if (rune.code > kLastOfSmt || rune.is_invalid()) return std::nullopt;
    const bool is_plain = rune.code >= ' ' && rune.code < 0x7F && text[0] != '"' && text[0] != '\\';
    literal += is_plain ? std::string(1, text[0]) : fmt::format("\\u{{{:x}}}", uint32_t{rune.code});
    text.remove_prefix(rune.size);
  }
  return literal + '"';
}

}  // namespace usher::prove
