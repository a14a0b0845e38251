#include "cli/io/spool.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

namespace usher::cli {
namespace {

// What precedes each text in the file.
struct SpooledHead {
  const InputFile* file;
  size_t size;
  int line;
  Syntax syntax;
  bool is_error;
};

Diagnostic cannot_spool(int error) {
  return failure(
      "cannot keep the manifests in a temporary file: {}; set TMPDIR, or pass --alone to judge "
      "each object by itself",
      std::generic_category().message(error));
}

std::FILE* open_nameless_file() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "usher-XXXXXX";
  errno = error.value();
  const int descriptor = error ? -1 : mkstemp(path.data());
  if (descriptor < 0) return nullptr;
  unlink(path.c_str());
  return fdopen(descriptor, "w+");
}

std::string_view text_of(const InputReader::Piece& piece) {
  const auto* raw = std::get_if<RawDocument>(&piece.content);
  return raw ? raw->text : std::get<Diagnostic>(piece.content).message;
}

bool can_be_read_again(const InputFile& file) {
  std::error_code ignored;
  return file.path != "-" && !file.render && std::filesystem::is_regular_file(file.path, ignored);
}

}  // namespace

Result<> Spool::push(InputReader::Piece piece) {
  bytes_ += sizeof piece + text_of(piece).size();
  if (bytes_ > kMostBytes) {
    return failure("the manifests pass {} GiB; --alone judges each object by itself, with no limit",
                   kMostBytes >> 30);
  }
  if (bytes_ <= kMostBytesInMemory) {
    in_memory_.push_back(std::move(piece));
    return {};
  }
  if (overflows_.empty() || overflows_.back().file != piece.file) {
    const auto kept = overflows_.empty()
                          ? std::ranges::count(in_memory_, piece.file, &InputReader::Piece::file)
                          : 0;
    overflows_.push_back({piece.file, can_be_read_again(*piece.file), static_cast<size_t>(kept)});
  }
  Overflow& overflow = overflows_.back();
  ++overflow.count;
  overflow.bytes += text_of(piece).size();
  return overflow.is_read_again ? Result<>() : write(piece);
}

Result<> Spool::write(const InputReader::Piece& piece) {
  if (!file_) file_.reset(open_nameless_file());
  const auto* raw = std::get_if<RawDocument>(&piece.content);
  const std::string_view text = text_of(piece);
  const SpooledHead head = {piece.file, text.size(),
                            raw ? raw->first_line : std::get<Diagnostic>(piece.content).line,
                            raw ? raw->syntax : Syntax::kYaml, !raw};
  if (!file_ || std::fwrite(&head, sizeof head, 1, file_.get()) != 1 ||
      std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) {
    return cannot_spool(errno);
  }
  return {};
}

std::optional<InputReader::Piece> Spool::next() {
  if (!in_memory_.empty()) {
    InputReader::Piece piece = std::move(in_memory_.front());
    in_memory_.pop_front();
    return piece;
  }
  for (; !overflows_.empty(); overflows_.pop_front(), reader_.reset()) {
    Overflow& overflow = overflows_.front();
    if (overflow.is_read_again) {
      if (std::optional<InputReader::Piece> piece = read_again(overflow)) return piece;
    } else if (overflow.count > 0) {
      --overflow.count;
      return read();
    }
  }
  return std::nullopt;
}

std::optional<InputReader::Piece> Spool::read_again(Overflow& overflow) {
  if (!reader_) reader_.emplace(std::span(overflow.file, 1), variables_);
  for (; overflow.in_memory > 0; --overflow.in_memory) reader_->next();
  std::optional<InputReader::Piece> piece = reader_->next();
  if (piece) overflow.bytes -= text_of(*piece).size();
  if (piece || std::exchange(overflow.bytes, 0) == 0) return piece;
  return InputReader::Piece{
      overflow.file, Diagnostic{"the file changed while it was read", overflow.file->name()}};
}

InputReader::Piece Spool::read() {
  // Seeking also writes out what is buffered.
  bool is_read = std::exchange(is_rewound_, true) || std::fseek(file_.get(), 0, SEEK_SET) == 0;
  SpooledHead head = {};
  is_read = is_read && std::fread(&head, sizeof head, 1, file_.get()) == 1;
  std::string text(is_read ? head.size : 0, ' ');
  if (!is_read || std::fread(text.data(), 1, text.size(), file_.get()) != text.size()) {
    throw std::system_error(errno, std::generic_category(), "cannot read a temporary file back");
  }
  if (head.is_error) return {head.file, Diagnostic{std::move(text), head.file->name(), head.line}};
  return {head.file, RawDocument{std::move(text), head.line, head.syntax}};
}

}  // namespace usher::cli
