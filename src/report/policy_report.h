#pragma once

#include <map>
#include <string>
#include <vector>

#include "document/value.h"
#include "report/stream.h"
#include "usher/document.h"
#include "usher/verdict.h"

namespace usher::report {

// Writes YAML for `kubectl apply`: a wgpolicyk8s.io/v1alpha2 PolicyReport for each namespace, and a
// ClusterPolicyReport for the rest. Objects that pass are only counted. A report that grows large
// is written at once, and continued under the next number.
class PolicyReports {
 public:
  explicit PolicyReports(Stream::Write write) : write_(std::move(write)) {}

  void add(const Document& document, const Verdict& verdict);
  void add_error(const Diagnostic& error);
  void finish();

 private:
  struct Report {
    int number = 1;
    Arena arena = Arena();
    std::vector<Value> results = {};
    size_t bytes = 0;
    int64_t passed = 0;
  };

  void add_result(const std::string& in_namespace, Value result);
  void write(const std::string& in_namespace, Report& report);

  Stream::Write write_;
  std::map<std::string, Report> reports_;
};

}  // namespace usher::report
