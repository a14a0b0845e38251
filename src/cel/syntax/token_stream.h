#pragma once

#include <string_view>

#include "cel/issue_list.h"
#include "cel/syntax/lexer.h"

namespace usher::cel {

// The parser's view of the source. After the first syntax error it has no more tokens, so the
// parser closes what is open and reports no second one.
class TokenStream {
 public:
  TokenStream(std::string_view source, IssueList& issues)
      : source_(source), issues_(issues), current_(scan_token(source, 0)) {}

  const Token& current() const { return current_; }
  Token after(const Token& token) const { return scan_token(source_, token.end()); }
  [[gnu::always_inline]] bool at(std::string_view symbol) const { return current_.is(symbol); }
  bool at(TokenKind kind) const { return current_.kind == kind; }

  // Where the last token taken ends.
  uint32_t taken_end() const { return taken_end_; }

  Token take() {
    const Token taken = current_;
    if (taken.kind != TokenKind::kEnd) {
      taken_end_ = taken.end();
      current_ = after(taken);
    }
    return taken;
  }
  bool accept(std::string_view symbol) {
    if (!at(symbol)) return false;
    take();
    return true;
  }
  bool expect(std::string_view symbol) {
    if (accept(symbol)) return true;
    fail(fmt::format("'{}'", symbol));
    return false;
  }

  // Reports a syntax error at the current token.
  void fail(std::string_view expected);

 private:
  std::string_view source_;
  IssueList& issues_;
  Token current_;
  uint32_t taken_end_ = 0;
  bool failed_ = false;
};

}  // namespace usher::cel
