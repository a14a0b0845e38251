#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace usher::net {

// Puts HTTP/1 requests together from the bytes of one connection, one request at a time.
class RequestReader {
 public:
  enum class State : uint8_t { kIncomplete, kComplete, kMalformed, kHeaderTooLarge, kBodyTooLarge };

  struct Message {
    std::string method;
    std::string target;
    std::string body;
    bool keeps_alive = false;
    // The header has ended, and the client waits for "100 Continue" before it sends the body.
    bool awaits_continue = false;
  };

  RequestReader(size_t most_header_bytes, size_t most_body_bytes);
  ~RequestReader();

  // Keeps what lies beyond the request's end for the next one.
  State read(std::string_view bytes);
  Message& message() { return message_; }
  bool has_leftover() const { return !leftover_.empty(); }

  void start_next();

 private:
  class Parser;

  State parse(std::string_view& bytes);

  size_t most_header_bytes_;
  size_t most_body_bytes_;
  std::unique_ptr<Parser> parser_;
  std::string leftover_;
  Message message_;
};

}  // namespace usher::net
