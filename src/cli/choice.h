#pragma once

#include <CLI/CLI.hpp>

namespace blindspot {

/// An option that takes the name of one of an enum's values.
template <typename Enum>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Enum& value,
                        const std::map<std::string, Enum>& names, const std::string& help) {
  const auto read = [&value, names](const std::string& name) { value = names.at(name); };
  const auto usual = std::ranges::find(names, value, [](const auto& entry) { return entry.second; });
  return command.add_option_function<std::string>(flag, read, help)
      ->check(CLI::IsMember(names))
      ->default_str(usual->first);
}

/// An option that takes a list, with commas between its entries.
template <typename T>
CLI::Option* add_list(CLI::App& command, const std::string& flag, std::vector<T>& list,
                      const std::string& help) {
  CLI::Option* option =
      command.add_option(flag, list, help)->delimiter(',')->allow_extra_args(false)->type_name("LIST");
  return list.empty() ? option->default_str("") : option;
}

}  // namespace blindspot
