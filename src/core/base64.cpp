#include "core/base64.h"

#include <openssl/evp.h>

#include "core/error.h"

namespace blindspot {
namespace {

/// Runs one of OpenSSL's coders, which gives `out` bytes for every `in`. Empty if it fails.
std::string coded(decltype(&EVP_EncodeBlock) coder, std::string_view source, int in, int out) {
  std::string result((source.size() + in - 1) / in * out, '\0');
  const int length = coder(reinterpret_cast<unsigned char*>(result.data()),
                           reinterpret_cast<const unsigned char*>(source.data()), source.size());
  result.resize(std::max(length, 0));
  return result;
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  return coded(EVP_EncodeBlock, bytes, 3, 4);
}

std::string from_base64(std::string_view text) {
  if (text.empty()) return "";
  std::string bytes = coded(EVP_DecodeBlock, text, 4, 3);
  if (bytes.empty()) throw Error("this is not base64: {:?}", text.substr(0, 40));
  // OpenSSL decodes the padding too.
  bytes.resize(bytes.size() - text.ends_with("=") - text.ends_with("=="));
  return bytes;
}

}  // namespace blindspot
