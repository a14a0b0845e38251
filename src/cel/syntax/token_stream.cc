#include "cel/syntax/token_stream.h"

#include "base/text.h"

namespace usher::cel {
namespace {

std::string describe_token(const Token& token) {
  if (token.kind == TokenKind::kEnd) return "the end of the expression";
  if (token.kind == TokenKind::kTextLiteral) return "a string";
  return fmt::format("'{}'", printable(token.text.substr(0, 60)));
}

std::string describe_invalid_token(std::string_view text) {
  if (text == "'" || text == "\"") return "this string is not closed, or has an invalid escape";
  if (text == "=" || text == "&" || text == "|") {
    return fmt::format("unexpected '{0}'; did you mean '{0}{0}'?", text);
  }
  return fmt::format("unexpected character '{}'", printable(text));
}

}  // namespace

void TokenStream::fail(std::string_view expected) {
  if (failed_) return;
  failed_ = true;
  if (at(TokenKind::kInvalid)) {
    issues_.add(current_.offset, "Syntax error: {}", describe_invalid_token(current_.text));
  } else {
    issues_.add(current_.offset, "Syntax error: expected {} but found {}", expected,
                describe_token(current_));
  }
  current_ = {TokenKind::kEnd, current_.offset, {}};
}

}  // namespace usher::cel
