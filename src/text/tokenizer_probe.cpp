// tokenizer_probe TOKENIZER CASES: prints the ids of each case of a JSON list. A case is a text, whose ids
// come with their decoding, or a chat: {"template", "system", "user", "answer"}.
#include "text/chat.h"

int main(int /*argc*/, char** argv) {
  using namespace blindspot;
  const Tokenizer tokenizer = Tokenizer::read(argv[1]);
  Json results = Json::array();
  for (const Json& item : Json::parse(read_file(argv[2]))) {
    if (item.is_string()) {
      const Tokens ids = tokenizer.encode(item.get<std::string>());
      results.push_back({{"ids", ids}, {"text", tokenizer.decode(ids)}});
    } else {
      const auto text = [&](const char* key) { return item.at(key).get<std::string>(); };
      const ChatFormat chat(tokenizer, text("template"));
      results.push_back(
          {{"prompt", chat.prompt(text("system"), text("user"))}, {"answer", chat.answer(text("answer"))}});
    }
  }
  fmt::print("{}", pretty(results));
}
