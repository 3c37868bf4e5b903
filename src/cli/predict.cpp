#include "cli/commands.h"
#include "cli/compute_options.h"
#include "core/parallel.h"
#include "dataset/csv.h"
#include "dataset/paths.h"
#include "dataset/stills.h"
#include "render/sheet.h"

namespace blindspot {
namespace {

struct PredictArguments {
  fs::path detector;
  fs::path images;
  double min_score = 0.25;
  StillOptions stills;
  std::optional<fs::path> draw;
  Compute compute;
  bool json = false;
};

std::string json_row(const Still& still, const std::string& name, const Detection& detection) {
  const Box& box = detection.box;
  Json row{{"file", still.file},
           {"class", name},
           {"bbox", {box.x, box.y, box.width, box.height}},
           {"score", detection.score}};
  if (still.frame) row["frame"] = *still.frame;
  return compact(row);
}

std::string table_row(const Still& still, const std::string& name, const Detection& detection) {
  const auto pixels = [](double value) { return fmt::format("{:.1f}", value); };
  const Box& box = detection.box;
  return csv_row({still.file, name, fmt::format("{:.3f}", detection.score), pixels(box.x), pixels(box.y),
                  pixels(box.width), pixels(box.height), still.frame ? std::to_string(*still.frame) : ""});
}

/// Prints boxes as they are found, since an hour of video has millions.
class Printer {
 public:
  explicit Printer(bool json) : json_(json) {}

  void print(const Still& still, const std::string& name, const Detection& detection) {
    const std::string before = rows_++ == 0 ? head() : json_ ? "," : "";
    fmt::print("{}{}", before,
               json_ ? '\n' + json_row(still, name, detection) : table_row(still, name, detection));
  }
  void finish() const { fmt::print("{}{}", rows_ == 0 ? head() : "", json_ ? "\n]\n" : ""); }

 private:
  std::string head() const {
    return json_ ? "[" : csv_row({"file", "class", "score", "x", "y", "width", "height", "frame"});
  }

  bool json_;
  std::size_t rows_ = 0;
};

void draw(const Still& still, std::span<const Detection> detections, std::span<const std::string> classes,
          const fs::path& folder) {
  std::vector<Object> objects;
  std::vector<std::string> texts;
  for (const auto& [label, box, score] : detections) {
    objects.push_back({label, box});
    texts.push_back(fmt::format("{} {:.2f}", classes[label], score));
  }
  cv::Mat pixels = still.pixels.clone();
  draw_boxes(pixels, objects, texts);
  write_image(folder / (still.name + (extension_of(still.name) == ".jpg" ? "" : ".jpg")), pixels);
}

void predict(const PredictArguments& arguments, Progress& progress) {
  if (arguments.draw) require_empty_folder(*arguments.draw);
  const auto detector = load_models(arguments.compute)->detector(arguments.detector);
  const std::vector<std::string>& classes = detector->classes();
  Printer printer(arguments.json);
  read_stills(arguments.images, arguments.stills, progress, "Detecting", [&](std::span<const Still> stills) {
    std::vector<Picture> pictures;
    for (const Still& still : stills) pictures.push_back({still.pixels});
    const Predictions found = detector->detect(pictures, arguments.min_score);
    for (std::size_t i = 0; i < stills.size(); ++i) {
      for (const Detection& detection : found[i])
        printer.print(stills[i], classes[detection.label], detection);
    }
    if (!arguments.draw) return;
    parallel_for(stills.size(), [&](std::size_t i) { draw(stills[i], found[i], classes, *arguments.draw); });
  });
  printer.finish();
}

}  // namespace

void add_predict(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<PredictArguments>();
  CLI::App& command = *app.add_subcommand("predict", "Find the objects in images or videos");
  command.footer("Example: blindspot predict run/detector.safetensors photos/ > boxes.csv");
  command.add_option("DETECTOR", arguments->detector, "A detector's file, or the folder of its run")
      ->required();
  command.add_option("IMAGES", arguments->images, "An image, a video, or a folder of either")->required();
  command.add_option("--min-score", arguments->min_score, "Leave out boxes that score less")
      ->check(CLI::Range(0.0, 1.0));
  command.add_option("--every", arguments->stills.every, "Look at one in so many frames of a video")
      ->check(CLI::Range(1, 1'000'000));
  command.add_option("--draw", arguments->draw,
                     "Also write the images with their boxes into this new folder");
  command.add_flag("--json", arguments->json, "Print JSON instead of CSV");
  add_compute_options(command, arguments->compute);
  command.callback([arguments, &progress] { predict(*arguments, progress); });
}

}  // namespace blindspot
