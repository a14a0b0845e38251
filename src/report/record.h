#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/format.h"

// What the CI formats have in common, so that each command describes its results once.
namespace usher::report {

enum class Level : uint8_t { kError, kWarning, kNote };

struct Finding {
  Level level;
  std::string rule;
  std::string message;
  std::string file;
  int line = 0;
};

enum class Status : uint8_t { kPassed, kFailed, kUndecided };

// One object, policy or test case.
struct Record {
  std::string title;
  std::string file;
  int line = 0;
  Status status = Status::kPassed;
  std::vector<Finding> findings = {};
};

// Appends the record's fragment of a SARIF, JUnit or GitHub report, which may be empty.
void render_record(const Record& record, Format format, std::string& out);

}  // namespace usher::report
