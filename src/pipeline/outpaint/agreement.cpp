#include "pipeline/outpaint/agreement.h"

#include "dataset/image.h"
#include "roles/perception.h"

namespace blindspot {
namespace {

constexpr const char* kInstruction = "Describe the main object and where it is, in one short sentence.";

std::vector<std::string> captions_by(const Run& run, const std::string& model,
                                     std::span<Candidate* const> candidates) {
  std::unique_ptr<Captioner> captioner;
  std::vector<Item> items;
  for (const Candidate* candidate : candidates)
    items.push_back({{"caption", {model, kInstruction, candidate->id}}});
  const std::vector<Json> captions =
      run.workspace.each(items, {1, run.progress, "Captioning"}, [&](const auto& one) {
        if (!captioner) captioner = run.models.captioner(model, run.progress);
        return captioner->caption(std::array{read_image(candidates[one.front()]->sample.image)},
                                  kInstruction);
      });
  return {captions.begin(), captions.end()};
}

}  // namespace

std::map<std::string, double> score_agreement(const Run& run, std::span<Candidate* const> candidates,
                                              const std::map<std::string, std::string>& expected,
                                              const OutpaintOptions& options) {
  std::map<std::string, double> means;
  if (options.captioners.empty() || candidates.empty()) return means;
  const std::unique_ptr<TextEmbedder> embedder =
      run.models.text_embedder(options.text_embedder, run.progress);
  std::vector<std::string> wanted;
  for (const Candidate* candidate : candidates) wanted.push_back(expected.at(candidate->id));
  std::vector<cv::Mat> voices{embedder->embed(wanted)};
  for (const std::string& model : options.captioners)
    voices.push_back(embedder->embed(captions_by(run, model, candidates)));

  for (std::size_t a = 0; a < voices.size(); ++a) {
    for (std::size_t b = a + 1; b < voices.size(); ++b) {
      const std::string name = fmt::format("agreement_{}_{}", a, b);
      for (int i = 0; i < std::ssize(candidates); ++i) {
        const double cosine = voices[a].row(i).dot(voices[b].row(i));
        candidates[i]->gate_scores[name] = cosine;
        means[name] += cosine / candidates.size();
      }
    }
  }
  return means;
}

}  // namespace blindspot
