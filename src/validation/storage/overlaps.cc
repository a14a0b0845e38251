#include <fmt/core.h>

#include <algorithm>

#include "base/go_format.h"
#include "document/builder.h"
#include "validation/storage/sources.h"

namespace usher::validation::storage {
namespace {

// Where files come from: `ConfigMap "settings"`, or just `DownwardAPI`.
struct FileOrigin {
  std::string to_string() const {
    return name.is_null() ? std::string(type) : fmt::format("{} {}", type, go::quote(name.text()));
  }

  std::string_view type = {};
  Value name = {};
};

// The files of one volume.
class FileSet {
 public:
  explicit FileSet(const Field& volume) : volume_(volume), files_(volume.arena()) {}

  void add(const Field& holder, const FileOrigin& origin, Key path_field = "path") {
    std::string_view path = holder.value()[path_field].text();
    while (path.ends_with('/')) path.remove_suffix(1);
    if (path.empty()) return;
    files_.push_back({path, origin, files_.size(), holder.arena().make<Field>(holder)});
  }

  void add_items(const Field& source, const FileOrigin& origin = {}) {
    for (const Field& item : source["items"].items()) add(item, origin);
  }

  void warn_of_overlaps(const FileOrigin& of_volume) {
    // The server's reply has no room for more, and there may be billions.
    constexpr size_t kMostWarnings = 100;
    std::ranges::sort(files_, comes_before);
    size_t warnings = 0;
    for (const File* outer = files_.begin(); outer != files_.end(); ++outer) {
      for (const File* inner = outer + 1; inner != files_.end() && outer->covers(*inner); ++inner) {
        if (++warnings > kMostWarnings) return;
        const auto [earlier, later] = std::ranges::minmax(outer, inner, {}, &File::place);
        (*later->holder)["path"].warn_without_path(fmt::format(
            "volume {} ({}): overlapping paths: {} with {}", go::quote(volume_["name"].text()),
            of_volume.to_string(), later->to_string(), earlier->to_string()));
      }
    }
  }

 private:
  struct File {
    bool covers(const File& other) const {
      return other.path.starts_with(path) &&
             (other.path.size() == path.size() || other.path[path.size()] == '/');
    }
    std::string to_string() const {
      return go::quote(path) + (origin.type.empty() ? "" : " (" + origin.to_string() + ")");
    }

    std::string_view path;
    FileOrigin origin;
    size_t place;
    const Field* holder;
  };

  // With the slash as the least character, a path is followed at once by all that it covers.
  static bool comes_before(const File& a, const File& b) {
    const auto rank = [](char c) { return c == '/' ? -1 : static_cast<unsigned char>(c); };
    return std::ranges::lexicographical_compare(a.path, b.path, {}, rank, rank);
  }

  const Field& volume_;
  ArenaVector<File> files_;
};

void warn_of_items(const Field& volume, Key source, const FileOrigin& origin) {
  if (volume.value()[source]["items"].size() < 2) return;
  FileSet files(volume);
  files.add_items(volume[source]);
  files.warn_of_overlaps(origin);
}

void warn_of_projection(const Field& volume) {
  FileSet files(volume);
  for (const Field& part : volume["projected"]["sources"].items()) {
    const Value types = part.value();
    if (const Value* config_map = types.find("configMap")) {
      files.add_items(part["configMap"], {"ConfigMap", (*config_map)["name"]});
    } else if (const Value* secret = types.find("secret")) {
      files.add_items(part["secret"], {"Secret", (*secret)["name"]});
    } else if (types.find("downwardAPI")) {
      files.add_items(part["downwardAPI"], {"DownwardAPI"});
    } else if (types.find("serviceAccountToken")) {
      files.add(part["serviceAccountToken"], {"ServiceAccountToken"});
    } else if (const Value* bundle = types.find("clusterTrustBundle")) {
      const Value name = bundle->find("name") ? (*bundle)["name"] : (*bundle)["signerName"];
      files.add(part["clusterTrustBundle"], {"ClusterTrustBundle", name});
    } else if (types.find("podCertificate")) {
      const Field source = part["podCertificate"];
      files.add(source, {"PodCertificate chain"}, "certificateChainPath");
      files.add(source, {"PodCertificate key"}, "keyPath");
      files.add(source, {"PodCertificate credential bundle"}, "credentialBundlePath");
    } else if (!part.is_filled()) {
      part.warn_without_path(fmt::format("volume {} (Projected) has no sources provided",
                                         go::quote(volume["name"].text())));
    }
  }
  files.warn_of_overlaps({"Projected"});
}

}  // namespace

void warn_of_overlapping_files(const Field& volume) {
  const Value sources = volume.value();
  if (const Value* config_map = sources.find("configMap")) {
    warn_of_items(volume, "configMap", {"ConfigMap", (*config_map)["name"]});
  }
  if (const Value* secret = sources.find("secret")) {
    warn_of_items(volume, "secret", {"Secret", (*secret)["secretName"]});
  }
  if (sources.find("downwardAPI")) warn_of_items(volume, "downwardAPI", {"DownwardAPI"});
  if (sources.find("projected")) warn_of_projection(volume);
}

}  // namespace usher::validation::storage
