#include "cli/rephraser_options.h"

#include "cli/choice.h"
#include "cli/compute_options.h"
#include "core/error.h"
#include "dataset/text.h"
#include "render/renderer.h"
#include "text/templates.h"

namespace blindspot {
namespace {

std::vector<std::string> names_of(std::span<const Condition> conditions) {
  std::vector<std::string> names;
  for (const Condition condition : conditions) names.emplace_back(to_string(condition));
  return names;
}

}  // namespace

RephraserOptions RephraserArguments::resolved() const {
  RephraserOptions result = options;
  for (std::string& name : result.classes) name = std::string(trimmed(name));
  result.instruction = fill_instruction(Template(instruction), domain, result.classes);
  result.conditions = result.classes.empty() ? names_of(kConditions)
                                             : names_of(Renderer({}, result.classes).suitable_conditions());
  for (const std::string& typed : forbidden) std::erase(result.conditions, condition_name(typed));
  return result;
}

void add_rephraser_options(CLI::App& command, RephraserArguments& arguments) {
  command.add_option("--model", arguments.options.model,
                     "A Hugging Face id or folder: Llama 3, SmolLM2 or Qwen3; or a chat server's URL");
  command.add_option("--adapter", arguments.adapter, "A LoRA folder, from `tune rephraser` or PEFT");
  add_list(command, "--classes", arguments.options.classes, "What a rewrite may add more of: car,bus");
  add_list(command, "--forbid", arguments.forbidden, "Conditions that no rewrite may name: snow,fisheye");
  command.add_option("--domain", arguments.domain, "What the images are of, in a few words");
  command.add_option("--template", arguments.instruction,
                     "The instruction: rewrite, manual or your own file");
  command.add_flag("--free", arguments.options.free,
                   "Let a large model write any words, not just the renderer's");
  add_compute_options(command, arguments.compute);
}

std::string condition_name(const std::string& typed) {
  return std::string(to_string(condition_called(typed)));
}

std::vector<std::string> read_captions(const fs::path& file) {
  const std::string text = read_text(file);
  std::vector<std::string> captions;
  for (const std::string_view line : lines_of(text)) {
    if (!line.empty()) captions.emplace_back(pieces_of(line, "\t").back());
  }
  if (captions.empty()) throw Error("{} holds no captions", file.string());
  return captions;
}

}  // namespace blindspot
