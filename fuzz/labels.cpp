// The input's first line names a file of one of these datasets, and the rest takes that file's place.
#include "dataset/image.h"
#include "dataset/problem.h"
#include "scratch.h"

namespace blindspot {
namespace {

const std::map<std::string_view, std::string_view> kFiles = {
    {"yolo/data.yaml", "train: train.txt\nnames: [car, bus]\n"},
    {"yolo/train.txt", "images/a.png\n"},
    {"yolo/labels/a.txt", "0 0.5 0.5 0.2 0.2\n"},
    {"yolo/tags.csv", "file,time\n"},
    {"darknet/obj.data", "train = images\nnames = obj.names\n"},
    {"darknet/obj.names", "car\n"},
    {"darknet/labels/a.txt", "0 0.5 0.5 0.2 0.2\n"},
    {"coco/instances.json", ""},
    {"cvat/annotations.xml", ""},
    {"voc/a.xml",
     "<annotation><object><name>car</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>9</xmax><ymax>9</ymax>"
     "</bndbox></object></annotation>"},
    {"voc/ImageSets/train.txt", "a\n"}};

fs::path dataset_of(std::string_view file) {
  return scratch() / file.substr(0, file.find('/'));
}

bool lay_out() {
  for (const auto& [name, text] : kFiles) {
    write_staged_file(scratch() / name, text);
    write_image(dataset_of(name) / "images/a.png", cv::Mat::zeros(60, 80, CV_8UC3));
  }
  return true;
}

void require_sound(const Dataset& dataset) {
  for (const std::string_view split : kSplits) {
    for (const Sample& sample : dataset.split(split)) {
      for (const Object& object : sample.objects) {
        const Box& box = object.box;
        const bool finite = std::isfinite(box.right() + box.bottom() + box.area() + object.area.value_or(0));
        if (object.label < 0 || object.label >= std::ssize(dataset.classes) || box.empty() || !finite)
          std::abort();
      }
    }
  }
}

}  // namespace
}  // namespace blindspot

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace blindspot;
  [[maybe_unused]] static const bool laid_out = lay_out();
  std::string_view text = as_text(data, size);
  const auto file = kFiles.find(take_line(text));
  // A dataset may name any folder as its images, and walking this machine's would only take time.
  const bool names_folders =
      file != kFiles.end() && (file->first.ends_with("yaml") || file->first.ends_with("data"));
  if (file == kFiles.end() ||
      (names_folders && (text.find_first_of("/\\") != text.npos || text.contains(".."))))
    return -1;

  write_staged_file(scratch() / file->first, text);
  Progress progress;
  refusing([&] { require_sound(inspect_dataset(dataset_of(file->first), progress).dataset); });
  write_staged_file(scratch() / file->first, file->second);
  return 0;
}
