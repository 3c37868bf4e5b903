#pragma once

#include <string>

#include "core/json.h"

namespace blindspot {

/// A tokenizer.json of 98 tokens: ChatML's two, a newline, and printable ASCII. It has no merges.
inline Json letter_tokenizer() {
  Json vocabulary = {{"<|im_start|>", 0}, {"<|im_end|>", 1}, {"Ċ", 2}, {"Ġ", 3}};
  for (char letter = '!'; letter <= '~'; ++letter) vocabulary[std::string{letter}] = letter - '!' + 4;
  return {{"normalizer", nullptr},
          {"pre_tokenizer", {{"type", "ByteLevel"}, {"add_prefix_space", false}}},
          {"added_tokens",
           {{{"id", 0}, {"content", "<|im_start|>"}, {"special", true}},
            {{"id", 1}, {"content", "<|im_end|>"}, {"special", true}}}},
          {"model", {{"type", "BPE"}, {"vocab", vocabulary}, {"merges", Json::array()}}}};
}

}  // namespace blindspot
