#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "document/path.h"
#include "document/scalar_range.h"
#include "document/splitter.h"
#include "document/value.h"
#include "usher/document.h"

namespace usher {

class ManifestSource;

// One object of a file, with what it takes to point into that file. Immutable.
class Manifest {
 public:
  Manifest(const ManifestSource& source, Value value, int line)
      : source_(&source), value_(value), line_(line) {}

  Value value() const { return value_; }
  // Borrows both `value` and this manifest's file, and copies nothing.
  Manifest with_value(Value value) const { return {*source_, value, line_}; }
  const std::string& file() const;
  int line() const { return line_; }

  std::string_view api_version() const { return value_["apiVersion"].text(); }
  std::string_view kind() const { return value_["kind"].text(); }
  std::string_view name() const { return value_["metadata"]["name"].text(); }
  std::string_view namespace_name() const { return value_["metadata"]["namespace"].text(); }

  // The line of the field, or else of its nearest parent that is written.
  int line_of(std::span<const PathStep> path) const;

  // The line that holds byte `offset` of the string at `path`, however it is folded or quoted.
  int line_within(std::span<const PathStep> path, size_t offset) const;
  // The same for the bytes from `begin` to `end`, with their columns.
  ScalarRange range_within(std::span<const PathStep> path, size_t begin, size_t end) const;

  // Null if it is not written.
  Value at(std::span<const PathStep> path) const;

  // The text of a line of the file, without its break; empty if it lies in another document.
  std::string_view source_line(int line) const;

  // All of the document that holds this object, with its comments. Empty if usher made it.
  std::string_view document_text() const;

  // What kubectl silently loses from the document that holds this object.
  std::span<const Diagnostic> warnings() const;
  std::span<const Diagnostic> duplicate_keys() const;

  Diagnostic diagnostic(std::string message, std::span<const PathStep> path = {}) const {
    return {std::move(message), file(), line_of(path)};
  }

 private:
  const ManifestSource* source_;
  Value value_;
  int line_;
};

// It keeps the whole document alive, and with it all values.
using ManifestPtr = std::shared_ptr<const Manifest>;

// A public Document is a handle on a Manifest. These are the only ways between the two.
struct DocumentAccess {
  static const ManifestPtr& manifest(const Document& document) { return document.manifest_; }
  static Document document(ManifestPtr manifest) { return Document(std::move(manifest)); }
};
inline const ManifestPtr& manifest_of(const Document& document) {
  return DocumentAccess::manifest(document);
}
inline Document document_of(ManifestPtr manifest) {
  return DocumentAccess::document(std::move(manifest));
}

struct ParsedManifests {
  std::vector<ManifestPtr> manifests;
  std::vector<Diagnostic> warnings;
};

// The objects of one document: none if it is empty, the items of a List, or else itself, be it a
// Kubernetes object or not.
Result<ParsedManifests> parse_manifests(RawDocument document, std::string_view file);

// The same for all documents of a text. Stops at the first error.
Result<ParsedManifests> parse_manifests(std::string_view text, std::string_view file);

// A manifest made by usher, which is told to come from `file` and `line`. The value is copied.
ManifestPtr make_manifest(Value value, std::string_view file, int line);

// kubectl's complaint about a manifest that lacks apiVersion or kind.
Result<> check_is_object(const Manifest& manifest);

}  // namespace usher
