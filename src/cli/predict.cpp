#include "cli/commands.h"
#include "cli/models.h"
#include "core/parallel.h"
#include "dataset/csv.h"
#include "dataset/io.h"
#include "dataset/paths.h"
#include "render/sheet.h"

namespace blindspot {
namespace {

struct Arguments {
  fs::path detector;
  fs::path images;
  double min_score = 0.25;
  std::optional<fs::path> draw;
  Compute compute;
  bool json = false;
};

void print_json(std::span<const Sample> samples, const Predictions& predictions,
                std::span<const std::string> classes) {
  const char* separator = "";
  fmt::print("[");
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const auto& [label, box, score] : predictions[i]) {
      const Json row{{"file", samples[i].image},
                     {"class", classes[label]},
                     {"bbox", {box.x, box.y, box.width, box.height}},
                     {"score", score}};
      fmt::print("{}\n{}", std::exchange(separator, ","),
                 row.dump(-1, ' ', false, Json::error_handler_t::replace));
    }
  }
  fmt::print("\n]\n");
}

void print_csv(std::span<const Sample> samples, const Predictions& predictions,
               std::span<const std::string> classes) {
  const auto pixels = [](double value) { return fmt::format("{:.1f}", value); };
  fmt::print("{}", csv_row({"file", "class", "score", "x", "y", "width", "height"}));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const auto& [label, box, score] : predictions[i]) {
      fmt::print("{}", csv_row({samples[i].image, classes[label], fmt::format("{:.3f}", score), pixels(box.x),
                                pixels(box.y), pixels(box.width), pixels(box.height)}));
    }
  }
}

void draw(const Sample& sample, std::span<const Detection> detections, std::span<const std::string> classes,
          const fs::path& folder) {
  std::vector<Object> objects;
  std::vector<std::string> texts;
  for (const auto& [label, box, score] : detections) {
    objects.push_back({label, box});
    texts.push_back(fmt::format("{} {:.2f}", classes[label], score));
  }
  cv::Mat pixels = read_image(sample.image);
  draw_boxes(pixels, objects, texts);
  write_image(folder / (sample.name + (extension_of(sample.name) == ".jpg" ? "" : ".jpg")), pixels);
}

void predict(const Arguments& arguments, Progress& progress) {
  std::vector<Sample> samples;
  if (arguments.draw) require_empty_folder(*arguments.draw);
  for (const fs::path& image : list_images(arguments.images)) {
    samples.push_back({image, fs::is_directory(arguments.images) ? image.lexically_relative(arguments.images)
                                                                 : image.filename()});
  }
  const auto detector = load_models(arguments.compute)->detector(arguments.detector);
  const Predictions predictions =
      detect_samples(*detector, samples, detector->classes(), arguments.min_score, progress);
  (arguments.json ? print_json : print_csv)(samples, predictions, detector->classes());
  if (!arguments.draw) return;
  parallel_for(samples.size(), progress, "Drawing", [&](std::size_t i) {
    draw(samples[i], predictions[i], detector->classes(), *arguments.draw);
  });
}

}  // namespace

void add_predict(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("predict", "Find the objects in an image or a folder of images");
  command.footer("Example: blindspot predict run/detector.safetensors photos/ > boxes.csv");
  command.add_option("DETECTOR", arguments->detector, "A detector's file, or the folder of its run")
      ->required();
  command.add_option("IMAGES", arguments->images, "An image, or a folder of them")->required();
  command.add_option("--min-score", arguments->min_score, "Leave out boxes that score less")
      ->check(CLI::Range(0.0, 1.0));
  command.add_option("--draw", arguments->draw,
                     "Also write the images with their boxes into this new folder");
  command.add_flag("--json", arguments->json, "Print JSON instead of CSV");
  add_compute_options(command, arguments->compute);
  command.callback([arguments, &progress] { predict(*arguments, progress); });
}

}  // namespace blindspot
