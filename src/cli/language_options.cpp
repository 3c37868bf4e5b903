#include "cli/language_options.h"

#include "cli/choice.h"
#include "cli/tuning_options.h"

namespace blindspot {
namespace {

constexpr const char* kGroup = "Prompts";

}  // namespace

void add_strategy_options(CLI::App& command, GrowOptions& options) {
  std::map<std::string, Strategy> strategies;
  for (const Strategy strategy : {Strategy::naive, Strategy::manual, Strategy::automatic})
    strategies[to_string(strategy)] = strategy;
  const auto read = [&options, strategies](const std::vector<std::string>& names) {
    options.rivals.clear();
    for (const std::string& name : names) options.rivals.insert(strategies.at(name));
    options.strategy = *options.rivals.rbegin();
    options.rivals.erase(options.strategy);
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--strategy", read,
          "Prompts by lot, from templates aimed at the weaknesses, or from a language model tuned by DPO; "
          "name several to compare them")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(
          CLI::IsMember(strategies, [](const std::string& name) { return CLI::detail::trim_copy(name); }))
      ->default_str(to_string(options.strategy))
      ->group(kGroup);
  command
      .add_flag("--v0,!--no-v0", options.v0,
                "Start with a round of naive images that all strategies share; the default with several")
      ->group(kGroup);
  command
      .add_option("--seeds", options.seeds, "Repeat the run with this many seeds, and compare their means")
      ->check(CLI::Range(1, 100))
      ->group(kGroup);
}

void add_language_options(CLI::App& command, GrowOptions& options) {
  command
      .add_option("--rephraser", options.rephraser,
                  "The language model's Hugging Face id or folder, or a chat server's URL")
      ->group(kGroup);
  command
      .add_option("--captioner", options.captioner,
                  "A model that writes its captions from the images, in place of the labels")
      ->group(kGroup);
  command.add_option("--domain", options.domain, "What the images are of, in a few words")->group(kGroup);
  command.add_option("--template", options.instruction, "Its instruction: rewrite, manual or your own file")
      ->group(kGroup);
  command
      .add_flag("--free", options.free_words, "Let a large model write any words, not just the renderer's")
      ->group(kGroup);
  add_choice(command, "--reward", options.reward, {{"learnable", Reward::learnable}, {"loss", Reward::loss}},
             "What it learns to raise: the loss on many visible objects, or the loss alone")
      ->group(kGroup);
  command
      .add_option("--train-r", options.train_r,
                  "Labelled images for it to practise on, in place of a held-out part of the training images")
      ->type_name("DATA")
      ->group(kGroup);
  for (CLI::Option* option : add_shape_options(command, "--dpo-", options.tuning.shape)) option->group("DPO");
  for (CLI::Option* option : add_schedule_options(command, "--dpo-", options.tuning)) option->group("DPO");
}

}  // namespace blindspot
