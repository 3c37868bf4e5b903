#include "cli/training_options.h"

#include <unistd.h>

#include <csignal>

#include "core/team.h"
#include "roles/sizes.h"

namespace blindspot {

void add_training_options(CLI::App& command, RecipeOptions& options) {
  const auto add = [&](const char* name, auto& value, const char* help) {
    return command.add_option(name, value, help)->group("Training");
  };
  Recipe& recipe = options.recipe;
  CLI::Option* model =
      add("--model", recipe.model,
          "resnet18, resnet34, resnet50, a ResNet's Hugging Face id or folder, or a YOLO shape "
          "without weights: yolov8n to yolov8l, yolo11n to yolo11l");
  add("--weights", options.weights, "A detector to go on from")->excludes(model);
  add("--size", options.size, "Long side of the images, in pixels [fitted to the boxes]")
      ->check(CLI::Range(64, kMaxDetectorSize));
  add("--window", options.window,
      "Train on windows of this many pixels [fitted; whole images with --size up to 1280]")
      ->check(CLI::Range(64, 4096));
  add("--batch", recipe.batch, "Images a step")->check(CLI::Range(1, 4096));
  add("--learning-rate", recipe.learning_rate, "AdamW's peak rate")->check(CLI::Range(1e-7, 1.0));
  add("--mosaic", recipe.mosaic, "Chance of a mosaic")->check(CLI::Range(0.0, 1.0));
  add("--mixup", recipe.mixup, "Chance of mixup")->check(CLI::Range(0.0, 1.0));
  command
      .add_flag_callback(
          "--no-mirror", [&] { recipe.mirror = false; }, "Never mirror: left and right matter")
      ->group("Training");
  command
      .add_flag_callback(
          "--no-recolour", [&] { recipe.recolour = false; }, "Never change hues: colour tells the class")
      ->group("Training");
}

void stop_resumably_on_interrupt() {
  if (!team().leads()) return;
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int received) {
      constexpr char kMessage[] = "\nStopped. The same command goes on from here.\n";
      [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage, sizeof kMessage - 1);
      _exit(128 + received);
    });
  }
}

}  // namespace blindspot
