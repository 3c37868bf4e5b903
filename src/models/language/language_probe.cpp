// language_probe logits MODEL ADAPTER IDS OUT: the logits after each token of each list in the JSON file IDS.
// language_probe dpo MODEL ADAPTER PAIRS OUT: DPO's loss against the bare model, with its gradients as an
// adapter in the folder OUT. ADAPTER may be empty for logits.
#include "models/language/rephraser.h"
#include "text/pairs.h"

namespace blindspot {
namespace {

/// All lists in one tree, in passes of a few nodes, as the sampler computes them.
void write_logits(const std::string& model, const fs::path& folder, const fs::path& ids,
                  const fs::path& out) {
  constexpr int kNodesInPass = 45;
  Progress progress;
  const nn::Decoder decoder = load_decoder(model, torch::kCPU, progress).decoder;
  const nn::Adapter adapter = folder.empty() ? nn::Adapter() : read_adapter(folder, decoder);
  nn::TokenTree tree;
  std::vector<int> nodes;
  for (const Tokens& tokens : Json::parse(read_file(ids)).get<std::vector<Tokens>>()) {
    int node = nn::TokenTree::kRoot;
    for (const int& token : tokens) nodes.push_back(node = tree.add(node, {&token, 1}));
  }
  const nn::Tensor cache = decoder.new_cache(tree.size());
  std::vector<nn::Tensor> states;
  for (int begin = 0; begin < tree.size(); begin += kNodesInPass) {
    const nn::Pass pass = nn::pass_over(tree, begin, std::min(begin + kNodesInPass, tree.size()));
    states.push_back(decoder.run(decoder.embed(pass), pass, 0, decoder.config().layers, adapter, cache));
  }
  const nn::Tensor rows = torch::cat(states).index_select(0, nn::index_tensor(nodes, torch::kCPU));
  nn::write_weights(
      out, {.tensors = {{"logits", decoder.logits(rows, std::vector<Tokens>(nodes.size())).values}}});
}

void write_gradients(const std::string& model, const fs::path& folder, const fs::path& pairs,
                     const fs::path& out) {
  constexpr double kTrlBeta = 0.1;
  Progress progress;
  const NativeRephraser rephraser({.model = model, .free = true}, torch::kCPU, progress);
  nn::Adapter adapter = read_adapter(folder, rephraser.decoder());
  std::vector<nn::Example> examples;
  for (const PreferencePair& pair : read_pairs(pairs)) examples.push_back(rephraser.example(pair));
  const nn::ScoringBatch batch(rephraser.decoder(), examples, adapter.first_layer());

  adapter.trainable();
  const nn::Tensor loss =
      nn::dpo_loss(batch.log_probabilities(adapter), batch.log_probabilities({}), kTrlBeta);
  loss.backward();
  for (auto& [place, update] : adapter.updates) update = {update.down.grad(), update.up.grad()};
  write_adapter(out, adapter, model);
  fmt::print("{}\n", loss.item<double>());
}

}  // namespace
}  // namespace blindspot

int main(int /*argc*/, char** argv) {
  const auto write =
      std::string_view(argv[1]) == "dpo" ? blindspot::write_gradients : blindspot::write_logits;
  write(argv[2], argv[3], argv[4], argv[5]);
}
