// encoder_tokenizer_probe TOKENIZER TEXTS LENGTH: prints the padded ids of each text of a JSON list.
#include "text/encoder_tokenizer.h"

int main(int /*argc*/, char** argv) {
  using namespace blindspot;
  const EncoderTokenizer tokenizer = EncoderTokenizer::read(argv[1]);
  Json results = Json::array();
  for (const std::string text : Json::parse(read_file(argv[2]))) {
    results.push_back(tokenizer.padded(text, std::stoi(argv[3])));
  }
  fmt::print("{}", results.dump());
}
