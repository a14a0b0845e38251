#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "document/json_writer.h"
#include "report/format.h"
#include "usher/result.h"

namespace usher::report {

struct Summary {
  struct Count {
    std::string_view name;
    size_t count;
  };
  std::vector<Count> counts;  // For JSON.
  std::string sentence;       // For people.
  bool passed = false;
  std::string more_json = {};  // Further members of the top-level object, each after a comma.
  std::function<void(JsonWriter&)> write_more = {};  // Members for JSON, after the counts.
};

// Joins fragments, which may have been rendered on any thread, into one report.
class Stream {
 public:
  using Write = std::function<void(std::string_view)>;

  Stream(Style style, Write write);

  const Style& style() const { return style_; }

  void add(std::string_view fragment);

  // Something that could not be decided. Formats that are read apart from standard error record it.
  void add_error(const Diagnostic& error);

  void finish(const Summary& summary);

 private:
  std::string json_tail(const Summary& summary) const;

  Style style_;
  Write write_;
  bool has_fragments_ = false;
  bool has_errors_ = false;
  std::vector<Diagnostic> json_errors_;
};

}  // namespace usher::report
