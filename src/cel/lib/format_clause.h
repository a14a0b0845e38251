#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "cel/type.h"

// The syntax of format strings, for `format` and for its validator.
namespace usher::cel {

struct FormatClause {
  char verb;
  int64_t precision = 6;
};

class FormatReader {
 public:
  explicit FormatReader(std::string_view format) : rest_(format) {}

  // Appends the text up to the next clause, and says whether there is one.
  bool copy_text(std::string& out);

  // The clause for argument number `index` of `count`. Of two faults, the validator reports another
  // one than evaluation does.
  Result<FormatClause> read_clause(size_t index, size_t count, bool validating);

 private:
  std::string_view rest_;
};

// %f and %e take strings, but at run time only those that name NaN and the infinities.
bool verb_accepts(char verb, TypeKind kind);
std::string wrong_type_for_verb(char verb, std::string_view type_name);

}  // namespace usher::cel
