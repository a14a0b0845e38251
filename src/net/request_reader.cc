// The only file that includes Boost.Beast, which is slow to compile.

#include "net/request_reader.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/error.hpp>
#include <memory>

namespace usher::net {
namespace {

namespace beast = boost::beast;

// A larger buffer is not kept for the connection's next request.
constexpr size_t kLargestKeptBody = size_t{32} << 10;

}  // namespace

// Keeps only what the server uses, so that a request allocates nothing.
class RequestReader::Parser final : public beast::http::basic_parser<true> {
 public:
  explicit Parser(RequestReader& reader) : message_(reader.message_) {
    header_limit(static_cast<uint32_t>(reader.most_header_bytes_));
    body_limit(reader.most_body_bytes_);
  }

 private:
  using Text = beast::string_view;
  using Error = beast::error_code;

  void on_request_impl(beast::http::verb, Text method, Text target, int version, Error&) override {
    message_.method.assign(method.data(), method.size());
    message_.target.assign(target.data(), target.size());
    is_current_version_ = version == 11;
  }
  void on_field_impl(beast::http::field name, Text, Text value, Error&) override {
    if (name == beast::http::field::expect) expects_ = beast::iequals(value, "100-continue");
    if (name == beast::http::field::transfer_encoding) has_encoding_ = true;
  }
  void on_header_impl(Error& error) override {
    // Beast would take such a body for the next request.
    if (has_encoding_ && !chunked()) error = beast::http::error::bad_transfer_encoding;
    message_.awaits_continue = expects_ && is_current_version_;
  }
  size_t on_body_impl(Text part, Error&) override {
    message_.body.append(part.data(), part.size());
    return part.size();
  }
  size_t on_chunk_body_impl(uint64_t, Text part, Error& error) override {
    return on_body_impl(part, error);
  }

  // The body grows as it arrives: a length that is only announced reserves nothing.
  void on_body_init_impl(const boost::optional<uint64_t>&, Error&) override {}
  void on_response_impl(int, Text, int, Error&) override {}
  void on_chunk_header_impl(uint64_t, Text, Error&) override {}
  void on_finish_impl(Error&) override {}

  Message& message_;
  bool is_current_version_ = false;
  bool expects_ = false;
  bool has_encoding_ = false;
};

RequestReader::RequestReader(size_t most_header_bytes, size_t most_body_bytes)
    : most_header_bytes_(most_header_bytes),
      most_body_bytes_(most_body_bytes),
      parser_(std::make_unique<Parser>(*this)) {}

RequestReader::~RequestReader() = default;

RequestReader::State RequestReader::read(std::string_view bytes) {
  const bool continues_leftover = has_leftover();
  if (continues_leftover) bytes = leftover_.append(bytes);
  const State state = parse(bytes);
  if (continues_leftover) {
    leftover_.erase(0, leftover_.size() - bytes.size());
  } else {
    leftover_.assign(bytes);
  }
  // Beast's own limit leaves out a chunk's header and the trailer.
  if (state == State::kIncomplete && leftover_.size() > most_header_bytes_) {
    return State::kHeaderTooLarge;
  }
  return state;
}

RequestReader::State RequestReader::parse(std::string_view& bytes) {
  while (!parser_->is_done()) {
    if (bytes.empty()) return State::kIncomplete;
    beast::error_code error;
    bytes.remove_prefix(parser_->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error));
    if (!error) continue;
    if (error == beast::http::error::need_more) return State::kIncomplete;
    if (error == beast::http::error::header_limit) return State::kHeaderTooLarge;
    return error == beast::http::error::body_limit ? State::kBodyTooLarge : State::kMalformed;
  }
  message_.keeps_alive = parser_->keep_alive();
  return State::kComplete;
}

void RequestReader::start_next() {
  if (message_.body.capacity() > kLargestKeptBody) std::string().swap(message_.body);
  message_.body.clear();
  message_.method.clear();
  message_.awaits_continue = false;
  // Beast's parser cannot be reset.
  std::destroy_at(parser_.get());
  std::construct_at(parser_.get(), *this);
}

}  // namespace usher::net
