#include "document/manifest.h"

#include <algorithm>
#include <mutex>

#include "base/text.h"
#include "document/builder.h"

namespace usher {

// Owns a document's text and values.
class ManifestSource {
 public:
  static constexpr size_t kMemoryLimit = size_t{384} << 20;

  std::string file;
  RawDocument document;
  Arena arena{kMemoryLimit};
  std::vector<Diagnostic> warnings;
  std::vector<Diagnostic> duplicate_keys;
  std::vector<Manifest> manifests;

  // The text from the start of a line to the document's end.
  std::string_view text_from(int line) const {
    std::call_once(indexed_, [this] {
      for (size_t at = 0; at < document.text.size();) {
        line_starts_.push_back(static_cast<uint32_t>(at));
        at = std::min(document.text.find('\n', at), document.text.size()) + 1;
      }
    });
    const auto index = static_cast<size_t>(line - document.first_line);
    if (index >= line_starts_.size()) return {};
    return std::string_view(document.text).substr(line_starts_[index]);
  }

 private:
  mutable std::once_flag indexed_;
  mutable std::vector<uint32_t> line_starts_;
};

namespace {

Result<Value> parse_as_kubectl_sends(ManifestSource& source) {
  ParseOptions options = {.whole_doubles_as_ints = true,
                          .warnings = &source.warnings,
                          .duplicate_keys = &source.duplicate_keys};
  constexpr size_t kUsualBytesOfByte = 4;
  source.arena.expect(source.document.text.size() * kUsualBytesOfByte);
  Result<Value> value = parse_document(source.arena, source.document, options);
  if (!value || (*value)["kind"].text() != "AdmissionReview") return value;
  // A review never passes through kubectl, so its 4.0 is still a double.
  return parse_document(source.arena, source.document);
}

int first_line_of(Value value, const RawDocument& document) {
  const bool starts_with_brace = document.text.starts_with('{');
  return starts_with_brace ? document.first_line
                           : std::max(value.line_of_child(0), document.first_line);
}

Result<> add_list_items(ManifestSource& source, Value list) {
  constexpr size_t kMostListItems = 500'000;
  const Value items = list["items"];
  const int line = line_of_key(list, "items");
  if (!items.is_list() && !items.is_null()) return Diagnostic{"\"items\" is not a list", "", line};
  if (items.size() > kMostListItems) {
    return Diagnostic{"the list has more than 500,000 items; give them as a stream", "", line};
  }
  std::string_view item_kind = list["kind"].text();
  if (item_kind.ends_with("List")) {
    item_kind.remove_suffix(4);
  } else {
    source.warnings.push_back(
        {fmt::format("kubectl takes anything with \"items\" for a list: it sends the items and "
                     "drops this {}",
                     item_kind),
         "", line});
  }
  for (size_t i = 0; i < items.size(); ++i) {
    Value item = items.items()[i];
    if (item["items"].is_list()) {
      return Diagnostic{"kubectl cannot read a list within a list", "", items.line_of_child(i)};
    }
    if (item.is_map() && item["kind"].text().empty() && item["apiVersion"].text().empty()) {
      std::vector<Entry> entries(item.entries().begin(), item.entries().end());
      entries.push_back({Value::string("apiVersion"), list["apiVersion"]});
      entries.push_back({Value::string("kind"), Value::string(item_kind)});
      std::vector<uint32_t> lines(entries.size(), items.line_of_child(i));
      for (size_t at = 0; at < item.size(); ++at) lines[at] = item.line_of_child(at);
      item = Value::map(source.arena, entries, lines);
    }
    source.manifests.emplace_back(source, item, items.line_of_child(i));
  }
  return {};
}

Result<> fill_source(ManifestSource& source) {
  const Result<Value> value = parse_as_kubectl_sends(source);
  if (!value) return value.error();
  if (value->find("items") && !(*value)["kind"].text().empty()) {
    try {
      return add_list_items(source, *value);
    } catch (const ArenaExhausted& exhausted) {
      return failure("the list {}", exhausted.what());
    }
  }
  if (!value->is_null()) {
    source.manifests.emplace_back(source, *value, first_line_of(*value, source.document));
  }
  return {};
}

}  // namespace

const std::string& Manifest::file() const { return source_->file; }

std::string_view Manifest::document_text() const { return source_->document.text; }

std::span<const Diagnostic> Manifest::warnings() const { return source_->warnings; }
std::span<const Diagnostic> Manifest::duplicate_keys() const { return source_->duplicate_keys; }

int Manifest::line_of(std::span<const PathStep> path) const {
  const int found = line_at(value_, path);
  return found > 0 ? found : line_;
}

ScalarRange Manifest::range_within(std::span<const PathStep> path, size_t begin, size_t end) const {
  const auto* key = path.empty() ? nullptr : std::get_if<std::string_view>(&path.back());
  if (!key) return {};
  const int line = line_of(path);
  return find_in_scalar(source_->text_from(line), line, *key, at(path).text(), begin, end);
}

int Manifest::line_within(std::span<const PathStep> path, size_t offset) const {
  const int line = range_within(path, offset, offset).range.line;
  return line > 0 ? line : line_of(path);
}

Value Manifest::at(std::span<const PathStep> path) const {
  Written written = {value_};
  for (const PathStep& step : path) written = written[step];
  return written.value;
}

std::string_view Manifest::source_line(int line) const {
  const std::string_view text = source_->text_from(line);
  const std::string_view found = text.substr(0, text.find('\n'));
  return found.ends_with('\r') ? found.substr(0, found.size() - 1) : found;
}

Result<ParsedManifests> parse_manifests(RawDocument document, std::string_view file) {
  const auto source = std::make_shared<ManifestSource>();
  source->file = file;
  source->document = std::move(document);
  if (const Result<> filled = fill_source(*source); !filled) {
    return Diagnostic{filled.error().message, source->file, filled.error().line};
  }
  for (Diagnostic& warning : source->warnings) warning.file = file;
  for (Diagnostic& duplicate : source->duplicate_keys) duplicate.file = file;
  ParsedManifests parsed = {.warnings = source->warnings};
  parsed.manifests.reserve(source->manifests.size());
  for (const Manifest& manifest : source->manifests) {
    parsed.manifests.emplace_back(source, &manifest);
  }
  return parsed;
}

Result<ParsedManifests> parse_manifests(std::string_view text, std::string_view file) {
  ParsedManifests all;
  for (DocumentSplitter splitter(read_from(text));;) {
    Result<std::optional<RawDocument>> next = splitter.next();
    if (!next) return Diagnostic{next.error().message, std::string(file), next.error().line};
    if (!*next) return all;
    const Result<ParsedManifests> parsed = parse_manifests(std::move(**next), file);
    if (!parsed) return parsed.error();
    std::ranges::copy(parsed->manifests, std::back_inserter(all.manifests));
    std::ranges::copy(parsed->warnings, std::back_inserter(all.warnings));
  }
}

ManifestPtr make_manifest(Value value, std::string_view file, int line) {
  const auto source = std::make_shared<ManifestSource>();
  source->file = file;
  return {source, &source->manifests.emplace_back(*source, deep_copy(source->arena, value), line)};
}

Result<> check_is_object(const Manifest& manifest) {
  if (!manifest.value().is_map()) {
    return manifest.diagnostic("not a Kubernetes object: the document is not a map");
  }
  std::vector<std::string_view> missing;
  if (manifest.api_version().empty()) missing.emplace_back("apiVersion");
  if (manifest.kind().empty()) missing.emplace_back("kind");
  if (missing.empty()) return {};
  return manifest.diagnostic(
      fmt::format("not a Kubernetes object: {} not set", join(missing, " and ")));
}

}  // namespace usher
