// Grows a dataset with a generator of its own. Usage: own_generator DATA OUT STEPS
#include "core/random.h"
#include "dataset/io.h"
#include "pipeline/grow.h"
#include "render/prompt.h"
#include "report/text.h"
#include "roles/load_models.h"

using namespace blindspot;

/// Changes only the exposure, so the source's boxes still hold.
class Exposure : public Generator {
  std::string name() const override { return "exposure"; }
  std::string fingerprint() const override { return "exposure 1"; }
  Generated generate(const Sample& source, const std::string& prompt, std::uint64_t seed) const override {
    const bool night = parse_prompt(prompt, {}).conditions.contains(Condition::night);
    const double gain = Random(seed).uniform(0.5, 1.5) * (night ? 0.25 : 1);
    return {{read_image(source.image) * gain, source.objects}};
  }
};

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  Progress silent;
  const Exposure exposure;
  const GrowOptions options{.out = argv[2], .steps = std::stoi(argv[3]), .strategy = Strategy::manual};
  const Summary summary = grow(read_dataset(argv[1], silent), options, *load_models({}), silent, &exposure);
  std::puts(to_text(summary).c_str());
}
