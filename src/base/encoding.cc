#include "base/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "base/utf8.h"

namespace usher {
namespace {

class MarkDecoder {
 public:
  explicit MarkDecoder(ReadBytes read) : read_(std::move(read)) {}

  Result<size_t> operator()(std::span<char> out) {
    while (decoded_.empty()) {
      if (ended_) return size_t{0};
      Result<size_t> count = read_(out);
      if (!count || (is_past_mark_ && !utf16_)) return count;
      const bool starts_with_ascii = *count > 0 && static_cast<signed char>(out[0]) >= 0;
      if (!is_past_mark_ && undecoded_.empty() && starts_with_ascii) {
        is_past_mark_ = true;
        return count;
      }
      ended_ = *count == 0;
      undecoded_.append(out.data(), *count);
      if (!is_past_mark_ && !read_mark()) return Diagnostic{"iconv cannot read UTF-16 here"};
      if (utf16_) {
        decode_utf16();
      } else if (is_past_mark_) {
        decoded_.swap(undecoded_);
      }
    }
    const size_t size = decoded_.copy(out.data(), out.size());
    decoded_.erase(0, size);
    return size;
  }

 private:
  // False if the system lacks the converter that the mark asks for.
  bool read_mark() {
    if (undecoded_.size() < 3 && !ended_) return true;
    if (undecoded_.starts_with("\xFF\xFE") || undecoded_.starts_with("\xFE\xFF")) {
      iconv_t converter = iconv_open("UTF-8", "UTF-16");  // It takes the mark off.
      if (reinterpret_cast<intptr_t>(converter) == -1) return false;
      utf16_.reset(converter, iconv_close);
    } else if (undecoded_.starts_with("\xEF\xBB\xBF")) {
      undecoded_.erase(0, 3);
    }
    is_past_mark_ = true;
    return true;
  }

  // As in kubectl, half a surrogate pair or a cut-off end becomes U+FFFD.
  void decode_utf16() {
    char* from = undecoded_.data();
    size_t left = undecoded_.size();
    while (left > 0) {
      char buffer[4096];
      char* to = buffer;
      size_t room = sizeof buffer;
      const int fault = iconv(utf16_.get(), &from, &left, &to, &room) == SIZE_MAX ? errno : 0;
      decoded_.append(buffer, to);
      if (fault == EINVAL) break;  // The rest of the character comes with the next read.
      if (fault != EILSEQ) continue;
      utf8::append(decoded_, utf8::kReplacement);
      from += 2;
      left -= 2;
    }
    undecoded_.erase(0, undecoded_.size() - left);
    if (ended_ && left > 0) utf8::append(decoded_, utf8::kReplacement);
  }

  ReadBytes read_;
  std::shared_ptr<void> utf16_;
  std::string undecoded_;
  std::string decoded_;
  bool is_past_mark_ = false;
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
