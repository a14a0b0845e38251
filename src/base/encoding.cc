#include "base/encoding.h"

#include <algorithm>

#include "base/utf8.h"

namespace usher {
namespace {

class MarkDecoder {
 public:
  explicit MarkDecoder(ReadBytes read) : read_(std::move(read)) {}

  Result<size_t> operator()(std::span<char> out) {
    while (decoded_.empty()) {
      if (ended_) return size_t{0};
      const Result<size_t> count = read_(out);
      if (!count || encoding_ == Encoding::kUtf8) return count;
      ended_ = *count == 0;
      undecoded_.append(out.data(), *count);
      if (encoding_ == Encoding::kUnknown) read_mark();
      if (encoding_ == Encoding::kUtf8) {
        decoded_.swap(undecoded_);
      } else if (encoding_ != Encoding::kUnknown) {
        decode_utf16();
      }
    }
    const size_t size = decoded_.copy(out.data(), out.size());
    decoded_.erase(0, size);
    return size;
  }

 private:
  enum class Encoding : uint8_t { kUnknown, kUtf8, kUtf16Little, kUtf16Big };

  void read_mark() {
    if (undecoded_.size() < 3 && !ended_) return;
    encoding_ = undecoded_.starts_with("\xFF\xFE")   ? Encoding::kUtf16Little
                : undecoded_.starts_with("\xFE\xFF") ? Encoding::kUtf16Big
                                                     : Encoding::kUtf8;
    if (encoding_ != Encoding::kUtf8) {
      undecoded_.erase(0, 2);
    } else if (undecoded_.starts_with("\xEF\xBB\xBF")) {
      undecoded_.erase(0, 3);
    }
  }

  char32_t unit_at(size_t at) const {
    const size_t high = encoding_ == Encoding::kUtf16Big ? 0 : 1;
    return static_cast<unsigned char>(undecoded_[at + high]) << 8 |
           static_cast<unsigned char>(undecoded_[at + 1 - high]);
  }

  void decode_utf16() {
    size_t at = 0;
    for (; at + 2 <= undecoded_.size(); at += 2) {
      char32_t code = unit_at(at);
      if ((code & 0xFC00) == 0xD800) {
        if (at + 4 > undecoded_.size()) break;
        if (const char32_t low = unit_at(at + 2); (low & 0xFC00) == 0xDC00) {
          code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
          at += 2;
        }
      }
      utf8::append(decoded_, code);
    }
    undecoded_.erase(0, at);
    if (ended_ && !undecoded_.empty()) utf8::append(decoded_, utf8::kReplacement);
  }

  ReadBytes read_;
  Encoding encoding_ = Encoding::kUnknown;
  std::string undecoded_;
  std::string decoded_;
  bool ended_ = false;
};

// How many bytes at the start of ill-formed text could have begun a valid sequence; at least one.
size_t broken_sequence_size(std::string_view text) {
  if (text.size() < 2 || (text[1] & 0xC0) != 0x80 || (text[0] & 0xC0) == 0x80) return 1;
  for (size_t size = std::min<size_t>(3, text.size()); size > 1; --size) {
    const std::string completed = std::string(text.substr(0, size)) + "\x80\x80";
    if (utf8::first(completed).size > size) return size;
  }
  return 1;
}

}  // namespace

ReadBytes decode_by_byte_order_mark(ReadBytes read) { return MarkDecoder(std::move(read)); }

std::string replace_ill_formed_utf8(std::string_view text, size_t limit) {
  std::string out;
  for (size_t valid = 0; (valid = utf8::valid_prefix(text)) < text.size();) {
    if (out.size() > limit) return out;
    out += text.substr(0, valid);
    utf8::append(out, utf8::kReplacement);
    text.remove_prefix(valid + broken_sequence_size(text.substr(valid)));
  }
  out += text;
  return out;
}

}  // namespace usher
