// The input is an image file, of which we parse the header.
#include "dataset/image_header.h"
#include "scratch.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace blindspot;
  return refusing([&] {
    const ImageHeader header = require_whole_image(as_text(data, size), "image");
    if (header.width <= 0 || header.height <= 0) std::abort();
  });
}
