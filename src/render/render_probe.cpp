// render_probe DATA OUT PROMPT...: redraws each training image by the next of the prompts.

#include "core/parallel.h"
#include "dataset/io.h"
#include "render/renderer.h"

int main(int argc, char** argv) {
  using namespace blindspot;
  cv::setNumThreads(0);
  Progress silent;
  const Dataset dataset = read_dataset(argv[1], silent);
  const Renderer renderer(dataset.train, dataset.class_names());
  parallel_for(dataset.train.size(), [&](std::size_t i) {
    const Sample& source = dataset.train[i];
    const Generated made = renderer.generate(source, argv[3 + i % (argc - 3)], i);
    write_image(fs::path(argv[2]) / source.image.filename(), made.picture.pixels);
  });
}
