#include "text/byte_pairs.h"

#include <utf8proc.h>

#include <climits>
#include <numeric>
#include <queue>

#include "core/error.h"

namespace blindspot {
namespace {

/// A vocabulary spells each byte as one visible character: itself if it is one, else the next from U+0100 on.
std::unordered_map<int, char> bytes_by_character() {
  std::unordered_map<int, char> bytes;
  int spare = 0x100;
  for (int byte = 0; byte < 0x100; ++byte) {
    const bool visible = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte != 0xad);
    bytes[visible ? byte : spare++] = static_cast<char>(byte);
  }
  return bytes;
}

std::string unspell(std::string_view spelling) {
  static const std::unordered_map<int, char> kBytes = bytes_by_character();
  std::string bytes;
  for (std::string_view rest = spelling; !rest.empty();) {
    utf8proc_int32_t character = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()), rest.size(), &character);
    const auto byte = kBytes.find(character);
    if (byte == kBytes.end())
      throw Error("only byte-level tokenizers are supported, and \"{}\" is not of one", spelling);
    bytes += byte->second;
    rest.remove_prefix(length);
  }
  return bytes;
}

/// Older files write a merge as "a b", newer ones as ["a", "b"].
std::pair<std::string, std::string> halves(const Json& merge) {
  if (merge.is_array()) return merge;
  const std::string text = merge;
  const std::size_t space = text.find(' ');
  return {text.substr(0, space), text.substr(space + 1)};
}

std::uint64_t pair_key(int left, int right) {
  return std::uint64_t{static_cast<std::uint32_t>(left)} << 32 | static_cast<std::uint32_t>(right);
}

}  // namespace

BytePairs::BytePairs(const Json& model) : whole_words_first_(model.value("ignore_merges", false)) {
  if (model.at("type") != "BPE")
    throw Error("only BPE tokenizers are supported, not {}", model.at("type").dump());
  if (const Json end = model.value("end_of_word_suffix", Json()); end.is_string()) word_end_ = end;
  for (const auto& [spelling, id] : model.at("vocab").items()) {
    if (!id.is_number_integer() || id < 0 || id > INT_MAX) throw Error("{} is not a token's id", id.dump());
    ids_[bytes_[id] = unspell(spelling)] = id;
  }
  const auto id_of = [&](const std::string& spelling) {
    const auto found = ids_.find(unspell(spelling));
    if (found == ids_.end()) throw Error("a merge needs \"{}\", which is not in the vocabulary", spelling);
    return found->second;
  };
  int rank = 0;
  for (const Json& merge : model.at("merges")) {
    const auto [left, right] = halves(merge);
    merges_[pair_key(id_of(left), id_of(right))] = {.rank = rank++, .result = id_of(left + right)};
  }
}

void BytePairs::encode(std::string_view word, Tokens& tokens) const {
  if (const auto whole = ids_.find(std::string(word)); whole_words_first_ && whole != ids_.end()) {
    tokens.push_back(whole->second);
    return;
  }
  Tokens symbols;
  for (const char& byte : word) {
    const std::string symbol = &byte == &word.back() ? byte + word_end_ : std::string{byte};
    if (const auto found = ids_.find(symbol); found != ids_.end()) symbols.push_back(found->second);
  }
  std::ranges::copy(merged(std::move(symbols)), std::back_inserter(tokens));
}

/// Merges the neighbours of lowest rank, leftmost first, until none is left. A linked list and a queue keep
/// that at n log n for a long word.
Tokens BytePairs::merged(Tokens symbols) const {
  constexpr int kGone = -1;
  const int count = std::ssize(symbols);
  std::vector<int> before(count);
  std::vector<int> after(count);
  std::iota(before.begin(), before.end(), -1);
  std::iota(after.begin(), after.end(), 1);

  const auto merge_at = [&](int left) -> const Merge* {
    if (left < 0 || after[left] == count) return nullptr;
    const auto found = merges_.find(pair_key(symbols[left], symbols[after[left]]));
    return found == merges_.end() ? nullptr : &found->second;
  };
  std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> queue;
  const auto offer = [&](int left) {
    if (const Merge* merge = merge_at(left)) queue.emplace(merge->rank, left);
  };

  for (int left = 0; left < count; ++left) offer(left);
  while (!queue.empty()) {
    const auto [rank, left] = queue.top();
    queue.pop();
    const Merge* merge = merge_at(left);
    if (merge == nullptr || merge->rank != rank) continue;
    symbols[left] = merge->result;
    symbols[after[left]] = kGone;
    after[left] = after[after[left]];
    if (after[left] < count) before[after[left]] = left;
    offer(before[left]);
    offer(left);
  }
  std::erase(symbols, kGone);
  return symbols;
}

std::string_view BytePairs::bytes(int token) const {
  const auto found = bytes_.find(token);
  return found == bytes_.end() ? std::string_view() : found->second;
}

}  // namespace blindspot
