// vision_probe TASK MODEL IN OUT: runs a model on the tensors of one safetensors file, and writes the results
// to another.

#include "models/pretrained.h"
#include "models/vision/configs.h"

int main(int /*argc*/, char** argv) {
  using namespace blindspot;
  const fs::path model = argv[2];
  nn::Weights weights = nn::read_weights(model / "model.safetensors");
  const nn::ClipText network({weights, torch::kCPU}, from_json_file(model / "config.json", clip_text_config));
  const auto [states, pooled] = network(nn::read_weights(argv[3]).at("tokens"));
  nn::write_weights(argv[4], {{{"states", states}, {"pooled", pooled}}});
}
