#include "sigstore/openssl.h"

#include <algorithm>
#include <climits>

namespace usher::sigstore {

Owned<BIO, BIO_free> reader_of(std::string_view text) {
  const int size = static_cast<int>(std::min<size_t>(text.size(), INT_MAX));
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(text.empty() ? "" : text.data(), size));
}

}  // namespace usher::sigstore
