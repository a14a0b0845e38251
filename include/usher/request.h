#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "usher/attestations.h"
#include "usher/document.h"

namespace usher {

enum class Operation { kCreate, kUpdate, kDelete };

/// Who asks. Every user is also in `system:authenticated`, and a service account in its groups.
struct User {
  /// The default is nobody in particular, whose right to grant a role is not checked.
  std::string name = "usher";
  std::vector<std::string> groups = {};
  std::string uid = {};
  std::map<std::string, std::vector<std::string>> extra = {};
};

/// What is asked of the cluster about a document. If that is an AdmissionReview, its own request
/// takes the place of the fields up to `default_namespace`.
struct Request {
  /// For kDelete, the document is the object deleted.
  Operation operation = Operation::kCreate;
  /// The object that a kUpdate replaces.
  std::optional<Document> old_object = {};
  /// Of a kUpdate. For "scale", the documents are the workloads.
  std::string subresource = {};
  User user = {};
  bool dry_run = false;
  /// For a document that names none.
  std::string default_namespace = "default";

  /// Also judge the Pod that a workload's controller would create.
  bool judge_pods = true;
  /// Fill in Violation::explanation and Verdict::explanation.
  bool explain = false;
  /// Fill in Verdict::object and Verdict::changes.
  bool render = false;
  /// Leave a Secret's values, and texts built from them, in the verdict.
  bool show_secrets = false;

  /// "LOCATION.NAME", which chooses among an image policy's cluster rules.
  std::string cluster = {};
  /// Istio's trust domain; by default that of the image policy's project.
  std::string trust_domain = {};
  /// Asked in order, after the attestations of the state. Not owned.
  std::vector<const AttestationSource*> attestation_sources = {};
  Deadline deadline = kNoDeadline;
};

}  // namespace usher
