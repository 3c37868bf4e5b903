// The input is a safetensors file. One that starts with a brace has its header on its first line, and is
// given the header's length; if that header has a weight_map, it is an index of shards instead.
#include "nn/weights.h"

#include "scratch.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace blindspot;
  std::string_view text = as_text(data, size);
  const bool is_index = text.starts_with(R"({"weight_map")");
  std::string bytes;
  if (text.starts_with('{') && !is_index) {
    const std::string_view header = take_line(text);
    const std::uint64_t length = header.size();
    bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(header);
  }
  const fs::path file = scratch() / (is_index ? "model.safetensors.index.json" : "model.safetensors");
  write_staged_file(file, bytes.append(text));
  return refusing([&] { nn::read_weights(file).clone(); });
}
