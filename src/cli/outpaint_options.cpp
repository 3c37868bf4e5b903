#include "cli/outpaint_options.h"

#include "cli/choice.h"
#include "cli/painter_options.h"
#include "core/error.h"

namespace blindspot {
namespace {

void add_photo_options(CLI::App& command, PhotoOptions& options) {
  add_list(command, "--seed-detectors", options.detectors,
           "Detectors that vote on each photo's box [--labeller]")
      ->group("Folders of photos");
  const auto read = [&options](const std::pair<double, double>& shares) {
    std::tie(options.val, options.test) = shares;
    if (!(options.val >= 0 && options.test >= 0 && options.val + options.test < 1))
      throw UsageError("--hold-out: {} and {} are not shares that leave some for train", options.val,
                       options.test);
  };
  command
      .add_option_function<std::pair<double, double>>("--hold-out", read,
                                                      "Shares of each class for val and test [0.15,0.15]")
      ->delimiter(',')
      ->type_name("VAL,TEST")
      ->group("Folders of photos");
}

void add_canvas_options(CLI::App& command, StudioOptions& options) {
  const auto add = [&](const char* name, auto& value, const char* help) {
    return command.add_option(name, value, help)->group("Canvas");
  };
  add("--canvas", options.side, "Longer side of the new images, in pixels [512, or more for small objects]")
      ->check(CLI::Range(64, 4096));
  add("--objects", options.objects, "The most objects in an image [3; with render, as in labelled data]")
      ->check(CLI::Range(1, 100));
  add("--min-size", options.min_size, "A seed's least side, in pixels [32; 12 with render]")
      ->check(CLI::Range(4, 4096));
  add("--prompts", options.prompts, "A file of prompts and negative prompts for each class");
  add("--backgrounds", options.backgrounds, "Photos with no objects, as scenes for render");
  add("--segmenter", options.segmenter, "An ONNX mask model, in place of GrabCut");
  command.add_flag("--repaint", options.recolour, "Turn the hue of half of the objects")->group("Canvas");
}

}  // namespace

void add_gate_options(CLI::App& command, GateOptions& options) {
  const auto add = [&](const char* name, auto& value, const char* help) {
    return command.add_option(name, value, help)->group("Gates");
  };
  std::vector<std::string> names(kGateNames.begin(), kGateNames.end());
  names.emplace_back("none");
  add_list(command, "--gates", options.gates, "The gates to run [those that suit]")
      ->check(CLI::IsMember(names))
      ->group("Gates");
  add_list(command, "--classes", options.classes,
           "The detector's classes that count [those like the objects]")
      ->group("Gates");
  add_choice(command, "--extras", options.extras,
             {{"reject", Extras::reject}, {"label", Extras::label}, {"ignore", Extras::ignore}},
             "What an object with no label leads to")
      ->group("Gates");
  add("--max-brisque", options.max_brisque, "[fitted to real images]")->check(CLI::Range(0.0, 200.0));
  add("--max-distance", options.max_distance, "From the nearest real image [fitted]")
      ->check(CLI::Range(0.0, 2.0));
  add("--min-clip-iqa", options.min_clip_iqa, "[fitted]")->check(CLI::Range(0.0, 1.0));
  add("--min-qualiclip", options.min_qualiclip, "[fitted]")->check(CLI::Range(0.0, 1.0));
  add("--labeller", options.detector,
      "DETR's Hugging Face id or folder, an ONNX file, or a detector of ours");
  add("--embedder", options.embedder, "DINOv2's Hugging Face id or folder");
  add("--brisque", options.brisque, "A folder with BRISQUE's allmodel and allrange [OpenCV's model]");
  add("--clip-iqa", options.clip_iqa, "CLIP RN50 as a safetensors file, a folder or a Hugging Face id");
  add("--qualiclip", options.qualiclip, "QualiCLIP, likewise");
}

void add_outpaint_options(CLI::App& command, OutpaintOptions& options) {
  command.add_option("--count", options.count, "Images to make, with backgrounds on top [one for each seed]")
      ->check(CLI::Range(1, 1'000'000));
  command.add_option("--seed", options.seed, "Seed of every random choice");
  command.add_option("--empty", options.empty_share, "Backgrounds, as a share of the other images")
      ->check(CLI::Range(0.0, 1.0));
  add_photo_options(command, options.photos);
  add_canvas_options(command, options.studio);
  add_painter_options(command, options.studio.painter)
      ->description("render, copy-paste, an inpainting model's Hugging Face id or folder, or a server's URL");
  add_gate_options(command, options.studio.gates);
  add_choice(command, "--keep", options.keep, {{"first", Keep::first}, {"best", Keep::best}},
             "The first attempt that passes, or the best by QualiCLIP under AIDOVECL's stopping rule")
      ->group("Gates");
  command.add_option("--attempts", options.attempts, "The most for one image [10; 100 with --keep best]")
      ->check(CLI::Range(1, 2000))
      ->group("Gates");
}

}  // namespace blindspot
