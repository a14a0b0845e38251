#pragma once

#include <cstdio>
#include <deque>
#include <memory>
#include <optional>

#include "cli/io/input_files.h"

namespace usher::cli {

// Holds unparsed documents between the two passes over the manifests. The first stay in memory.
// After those a regular file is read again, and what can be read only once goes to a nameless file.
class Spool {
 public:
  static constexpr size_t kMostBytesInMemory = size_t{32} << 20;
  static constexpr size_t kMostBytes = size_t{8} << 30;

  explicit Spool(repository::Variables variables) : variables_(std::move(variables)) {}

  Result<> push(InputReader::Piece piece);

  // In the order pushed; none at the end. Nothing may be pushed afterwards.
  std::optional<InputReader::Piece> next();

 private:
  struct CloseFile {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  // The documents of one input that are not in memory.
  struct Overflow {
    const InputFile* file;
    bool is_read_again;
    size_t in_memory;  // How many of its documents came before.
    size_t count = 0;
    size_t bytes = 0;
  };

  std::optional<InputReader::Piece> read_again(Overflow& overflow);
  Result<> write(const InputReader::Piece& piece);
  InputReader::Piece read();

  repository::Variables variables_;
  std::deque<InputReader::Piece> in_memory_;
  size_t bytes_ = 0;
  std::deque<Overflow> overflows_;
  std::optional<InputReader> reader_;
  std::unique_ptr<std::FILE, CloseFile> file_;
  bool is_rewound_ = false;
};

}  // namespace usher::cli
