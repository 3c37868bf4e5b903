#include <fmt/format.h>

#include "cli/commands.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

/// Each asks the program itself, so none goes out of date. Where it has no answer, the shell offers files.
const std::map<std::string, std::string> kScripts{{"bash", R"sh(_blindspot() {
  local IFS=$'\n'
  COMPREPLY=($("${COMP_WORDS[0]}" completion --after "${COMP_WORDS[*]:0:COMP_CWORD}" --begun "$2" 2>/dev/null))
}
complete -o default -F _blindspot blindspot
)sh"},
                                                  {"zsh", R"sh(_blindspot() {
  local -a found=(${(f)"$($words[1] completion --after "${(F)words[1,CURRENT-1]}" --begun "$PREFIX" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _blindspot blindspot
)sh"}};

/// What may follow `words`, of which the first is the program.
std::vector<std::string> choices(const CLI::App& app, const std::vector<std::string_view>& words, bool flag) {
  const CLI::App* command = &app;
  for (const std::string_view word : words) {
    for (const CLI::App* inner : command->get_subcommands(nullptr)) {
      if (inner->get_name() == word) command = inner;
    }
  }
  std::vector<std::string> found;
  const CLI::Option* last =
      words.back().starts_with("--") ? command->get_option_no_throw(std::string(words.back())) : nullptr;
  if (last != nullptr && last->get_items_expected_max() > 0) {
    // CLI11 shows a choice as "TEXT:{a,b}".
    const std::string type = last->get_type_name();
    if (const std::vector<std::string_view> parts = pieces_of(type, "{}"); parts.size() > 1) {
      for (const std::string_view value : pieces_of(parts[1], ",")) found.emplace_back(value);
    }
  } else if (flag) {
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_group().empty()) continue;
      for (const std::string& name : option->get_lnames()) found.push_back("--" + name);
    }
  } else {
    for (const CLI::App* inner : command->get_subcommands(nullptr)) found.push_back(inner->get_name());
  }
  return found;
}

}  // namespace

void add_completion(CLI::App& app, Progress& /*progress*/) {
  struct Arguments {
    std::string shell = "bash";
    std::string after;  ///< The words so far, a line each.
    std::string begun;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("completion", "Print the script that lets a shell complete commands and flags");
  command.footer("Example: source <(blindspot completion bash)");
  command.add_option("SHELL", arguments->shell, "bash or zsh")->check(CLI::IsMember(kScripts));
  command.add_option("--after", arguments->after)->group("");
  command.add_option("--begun", arguments->begun)->group("");
  command.callback([arguments, &app] {
    const std::vector<std::string_view> words = pieces_of(arguments->after, "\n");
    if (words.empty()) return fmt::print("{}", kScripts.at(arguments->shell));
    const std::string& begun = arguments->begun;
    for (const std::string& choice : choices(app, words, begun.starts_with('-'))) {
      if (choice.starts_with(begun)) fmt::print("{}\n", choice);
    }
  });
}

}  // namespace blindspot
