#include "cli/io/input_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <set>
#include <system_error>

#include "base/text.h"

namespace usher::cli {
namespace {

namespace fs = std::filesystem;

class FolderWalk {
 public:
  FolderWalk(Walk walk, const IsExcluded& is_excluded, std::vector<InputFile>& files)
      : walk_(walk), is_excluded_(is_excluded), files_(files) {}

  void visit(const fs::path& folder) {
    std::error_code error;
    // Links are followed, so a folder may be reached twice.
    const fs::path real = fs::canonical(folder, error);
    if (!error && !visited_.insert(real).second) return;

    std::vector<Found> entries;
    for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
      std::error_code ignored;
      const bool is_folder = it->is_directory(ignored);
      entries.push_back({it->path().native(), is_folder,
                         !is_folder && !it->is_regular_file(ignored) && it->exists(ignored)});
    }
    if (error) files_.push_back({folder.string(), false, "cannot read it: " + error.message()});
    std::ranges::sort(entries, {}, &Found::path);
    if (files_.empty()) files_.reserve(entries.size());
    for (Found& entry : entries) visit_entry(std::move(entry));
  }

 private:
  struct Found {
    std::string path;
    bool is_folder;
    bool is_special;  // Opening a pipe or a device could wait for ever.
  };

  void visit_entry(Found entry) {
    const std::string_view name = std::string_view(entry.path).substr(entry.path.rfind('/') + 1);
    // A mounted ConfigMap has each file a second time under "..data".
    if (name == ".git" || name.starts_with("..")) return;
    if (is_excluded_ && is_excluded_(entry.path)) return;
    if (entry.is_folder) {
      if (walk_ == Walk::kRecursive) visit(entry.path);
      return;
    }
    const size_t dot = name.rfind('.');
    if (dot == 0 || dot == std::string_view::npos) return;
    const std::string extension = to_lower(name.substr(dot));
    if (extension != ".yaml" && extension != ".yml" && extension != ".json") return;
    InputFile& file = files_.emplace_back(InputFile{std::move(entry.path), false});
    if (entry.is_special) file.error = "cannot read it: not a regular file";
  }

  Walk walk_;
  const IsExcluded& is_excluded_;
  std::vector<InputFile>& files_;
  std::set<fs::path> visited_;
};

Diagnostic cannot_read(int error) {
  return failure("cannot read it: {}", std::generic_category().message(error));
}

class OpenFile {
 public:
  explicit OpenFile(const std::string& path)
      : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
        open_error_(errno) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  Result<size_t> read_some(std::span<char> buffer) const {
    if (descriptor_ < 0) return cannot_read(open_error_);
    while (true) {
      const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
      if (count >= 0) return static_cast<size_t>(count);
      if (errno != EINTR) return cannot_read(errno);
    }
  }

 private:
  int descriptor_;
  int open_error_;
};

ReadBytes open_for_reading(const InputFile& file) {
  if (file.error || file.render || !file.skipped_as.empty()) {
    const auto text = std::make_shared<const Result<std::string>>(
        file.error    ? Diagnostic{*file.error}
        : file.render ? file.render()
                      : Result<std::string>(std::string()));
    return [text, read = read_from(*text ? **text : std::string_view())](
               std::span<char> buffer) -> Result<size_t> {
      return *text ? read(buffer) : text->error();
    };
  }
  return [open = std::make_shared<OpenFile>(file.path)](std::span<char> buffer) {
    return open->read_some(buffer);
  };
}

}  // namespace

std::vector<InputFile> list_files(std::span<const std::string> paths, Walk walk,
                                  const IsExcluded& is_excluded) {
  std::vector<InputFile> files;
  for (const std::string& path : paths) {
    if (std::error_code ignored; path != "-" && fs::is_directory(path, ignored)) {
      const size_t before = files.size();
      FolderWalk(walk, is_excluded, files).visit(path);
      for (InputFile& file : std::span(files).subspan(before)) file.folder = path;
    } else {
      files.push_back({path});
    }
  }
  return files;
}

Result<ParsedManifests> InputReader::Piece::parse() {
  auto* raw = std::get_if<RawDocument>(&content);
  return raw ? parse_manifests(std::move(*raw), file->name()) : std::get<Diagnostic>(content);
}

InputReader::Piece InputReader::piece_of(const InputFile& file, RawDocument document) const {
  if (variables_.empty()) return {&file, std::move(document)};
  Result<std::string> text = variables_.substitute(document.text);
  if (!text) return {&file, Diagnostic{text.error().message, file.name(), document.first_line}};
  document.text = *std::move(text);
  return {&file, std::move(document)};
}

std::optional<InputReader::Piece> InputReader::next() {
  for (; !remaining_.empty(); remaining_ = remaining_.subspan(1)) {
    const InputFile& file = remaining_.front();
    if (!splitter_) splitter_.emplace(open_for_reading(file));
    Result<std::optional<RawDocument>> document = splitter_->next();
    if (!document) {
      return Piece{&file, Diagnostic{document.error().message, file.name(), document.error().line}};
    }
    if (*document) return piece_of(file, std::move(**document));
    splitter_.reset();
  }
  return std::nullopt;
}

}  // namespace usher::cli
