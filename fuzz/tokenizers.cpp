// The input's first line is a text to encode, and the rest a tokenizer.json.
#include "scratch.h"
#include "text/encoder_tokenizer.h"
#include "text/tokenizer.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace blindspot;
  std::string_view definition = as_text(data, size);
  const std::string_view text = take_line(definition);
  const fs::path file = scratch() / "tokenizer.json";
  write_staged_file(file, definition);
  refusing([&] {
    const Tokenizer tokenizer = Tokenizer::read(file);
    tokenizer.decode(tokenizer.encode(text));
  });
  return refusing([&] { EncoderTokenizer::read(file).padded(text, 16); });
}
