#include "cli/painter_options.h"

#include "cli/choice.h"
#include "core/error.h"
#include "dataset/text.h"

namespace blindspot {

CLI::Option* add_painter_options(CLI::App& command, PainterOptions& options) {
  const auto add = [&](const char* name, auto& value, const char* help) {
    return command.add_option(name, value, help)->group("Generator");
  };
  CLI::Option* model = add("--generator", options.model,
                           "render, a diffusion model's Hugging Face id or folder, or a server's URL");
  add("--generator-steps", options.steps, "Denoising steps [the model's usual]")->check(CLI::Range(1, 1000));
  add("--guidance", options.guidance, "How closely to follow the prompt [the model's usual]")
      ->check(CLI::Range(0.0, 100.0));
  add("--lora", options.adapters, "A LoRA or LoKr file; may be given again")
      ->allow_extra_args(false)
      ->default_str("");
  add("--decoder", options.decoder, "A faster, coarser decoder, such as madebyollin/taesd");
  add("--generator-batch", options.batch, "Images in the making at once")->check(CLI::Range(1, 64));
  return model;
}

CLI::Option* add_labeller_options(CLI::App& command, LabellerOptions& options) {
  CLI::Option* model =
      command
          .add_option("--labeller", options.model,
                      "DETR's Hugging Face id or folder, an ONNX file, or a detector of ours")
          ->group("Labeller");
  const auto read = [&options](const std::vector<std::string>& entries) {
    for (const std::string& entry : entries) {
      const auto sides = pieces_of(entry, "=");
      if (sides.size() != 2) throw UsageError("--class-map: \"{}\" is not of the form theirs=ours", entry);
      options.class_map.emplace_back(trimmed(sides[0]), trimmed(sides[1]));
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--class-map", read, "The labeller's classes as the dataset's: truck=van,motorcycle=bike")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST")
      ->group("Labeller");
  return model;
}

void add_painting_options(CLI::App& command, PaintingOptions& options) {
  add_painter_options(command, options.painter);
  add_choice(command, "--paint-from", options.from,
             {{"source", PaintFrom::source}, {"text", PaintFrom::text}},
             "Edit each source image, or paint from its caption alone")
      ->group("Generator");
  command.add_option("--strength", options.strength, "How much of the source an edit may change")
      ->check(CLI::Range(0.01, 1.0))
      ->group("Generator");
  command
      .add_option("--paint-size", options.size, "Long side of a painting [its source's, from 512 to 1024]")
      ->check(CLI::Range(32, 4096))
      ->group("Generator");
  command.add_option("--negative", options.negative, "What the generator should avoid")->group("Generator");
  add_labeller_options(command, options.labeller)
      ->description(
          "DETR's Hugging Face id or folder, an ONNX file, a detector of ours, or a shape to train on the "
          "real images, such as resnet50 [the run's own shape]");
}

}  // namespace blindspot
