#include "cli/config.h"

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <regex>
#include <set>

#include "cli/usage.h"
#include "core/error.h"
#include "core/format_version.h"
#include "dataset/text.h"
#include "roles/server_name.h"

namespace blindspot {
namespace {

constexpr int kFormat = 1;
constexpr std::uintmax_t kMaxConfigBytes = 1 << 20;

/// They say what to do with a run, and not how it is done, so its saved config leaves them out.
const std::set<std::string> kUnsaved{"help", "config", "preset", "out", "json", "dry-run", "preview"};

/// Values by key, with where they came from.
struct Settings {
  std::string origin;
  std::map<std::string, YAML::Node> values;
};

std::string key_of(const CLI::Option& option) {
  return lower(option.get_single_name());
}

bool is_flag(const CLI::Option& option) {
  return option.get_items_expected_max() == 0;
}

std::map<std::string, YAML::Node> entries_in(const YAML::Node& node, const std::string& origin) {
  if (!node.IsMap() && !node.IsNull()) throw UsageError("{}: expected lines such as `rounds: 2`", origin);
  std::map<std::string, YAML::Node> entries;
  for (const auto& entry : node) {
    std::string key = lower(entry.first.Scalar());
    key.erase(0, key.find_first_not_of('-'));
    std::ranges::replace(key, '_', '-');
    if (!entries.emplace(key, entry.second).second) throw UsageError("{}: {} is set twice", origin, key);
  }
  return entries;
}

/// A server's password or query is refused later on, and so is a key in the place of its variable's name.
/// None may have been stored by then.
std::string without_secrets(const std::string& server) {
  static const std::regex secrets(R"((//)[^/]*@|\?.*)"), variable(R"(\s*(?:key|login)\s*=\s*(.*?)\s*)");
  const std::size_t hash = std::min(server.find('#'), server.size());
  std::string kept = std::regex_replace(server.substr(0, hash), secrets, "$1");
  for (char before = '#';
       const std::string_view setting : pieces_of(std::string_view(server).substr(hash), "#,")) {
    std::cmatch name;
    if (std::regex_match(setting.begin(), setting.end(), name, variable) &&
        std::getenv(name.str(1).c_str()) == nullptr)
      continue;
    kept += std::exchange(before, ',') + std::string(setting);
  }
  return kept;
}

class Resolver {
 public:
  Resolver(CLI::App& app, CLI::App& command, std::string name)
      : app_(app), command_(command), name_(std::move(name)) {}

  void resolve() {
    for (const CLI::Option* option : command_.get_options()) {
      if (option->count() > 0 && option->get_name() != "--config") settled_.insert(option);
    }
    if (const std::string file = given("--config"); !file.empty())
      apply(read(file, read_text(file, kMaxConfigBytes)));
    if (const std::string name = given("--preset"); presets().contains(name))
      apply(read("the preset " + name, std::string(presets().at(name))));
  }

  /// What was left at its default is a comment.
  std::string text() const {
    std::string text = fmt::format(
        "# The options of `blindspot {}`, written anew by each run in this folder. Those behind a # were "
        "left at "
        "their defaults.\nformat: {}\n",
        name_, kFormat);
    for (const CLI::Option* option : command_.get_options()) {
      if (kUnsaved.contains(key_of(*option))) continue;
      const std::string line = option->count() > 0
                                   ? fmt::format("{}: {}", key_of(*option), written(*option))
                                   : fmt::format("# {}: {}", key_of(*option), option->get_default_str());
      text += std::string(trimmed(line)) + '\n';
    }
    return text;
  }

 private:
  std::string given(const std::string& flag) const {
    const CLI::Option* option = command_.get_option_no_throw(flag);
    return option != nullptr && option->count() > 0 ? option->results().front() : "";
  }

  /// A section with this command's name overrules the rest, and those of other commands are passed over.
  Settings read(const std::string& origin, const std::string& text) const try {
    Settings settings{origin, entries_in(YAML::Load(text), origin)};
    if (const auto format = settings.values.extract("format"))
      require_known_format(origin, format.mapped().as<int>(), kFormat);
    std::map<std::string, YAML::Node> own;
    for (const auto& [name, command] : commands_of(app_)) {
      const auto section = settings.values.find(name);
      // A command and a flag may have one name.
      if (section == settings.values.end() || section->second.IsScalar() || section->second.IsSequence())
        continue;
      if (name == name_) own = entries_in(section->second, origin);
      settings.values.erase(section);
    }
    own.merge(settings.values);
    return {origin, own};
  } catch (const YAML::Exception& error) {
    throw UsageError("{}: {}", origin, error.what());
  }

  CLI::Option& option_for(const std::string& key, const std::string& origin) const {
    std::vector<std::string> known;
    for (CLI::Option* option : command_.get_options()) {
      if (option->get_name() == "--help" || option->get_name() == "--config") continue;
      if (key_of(*option) == key || option->check_lname(key)) return *option;
      known.push_back(key_of(*option));
    }
    throw UsageError("{}: {} does not take {}; {}", origin, name_, key, suggestion(key, known));
  }

  void apply(const Settings& settings) {
    const std::set<const CLI::Option*> above = settled_;
    const auto is_set_above = [&](const CLI::Option* other) {
      return above.contains(other) && other->count() > 0;
    };
    for (const auto& [key, value] : settings.values) {
      CLI::Option& option = option_for(key, settings.origin);
      if (!settled_.insert(&option).second || std::ranges::any_of(option.get_excludes(), is_set_above))
        continue;
      for (const std::string& word : words_of(value, option, key, settings.origin)) option.add_result(word);
    }
  }

  /// An empty value gives none, which keeps the default against a preset.
  static std::vector<std::string> words_of(const YAML::Node& value, const CLI::Option& option,
                                           const std::string& key, const std::string& origin) {
    if (value.IsNull()) return {};
    if (bool on = false; is_flag(option)) {
      if (!YAML::convert<bool>::decode(value, on)) throw UsageError("{}: {} is true or false", origin, key);
      if (!on && option.get_fnames().empty()) return {};
      return {option.get_flag_value(key, on ? "true" : "false")};
    }
    std::vector<std::string> words;
    for (const YAML::Node& item :
         value.IsSequence() ? value.as<std::vector<YAML::Node>>() : std::vector{value}) {
      if (!item.IsScalar()) throw UsageError("{}: {} is a value or a list of values", origin, key);
      const char* home = std::getenv("HOME");
      words.push_back(home != nullptr && item.Scalar().starts_with("~/") ? home + item.Scalar().substr(1)
                                                                         : item.Scalar());
    }
    return words;
  }

  static std::string written(const CLI::Option& option) {
    std::vector<std::string> words = option.results();
    if (is_flag(option)) {
      const std::string value = option.get_flag_value(option.get_single_name(), words.back());
      return CLI::detail::to_flag_value(value) > 0 ? "true" : "false";
    }
    for (std::string& word : words) {
      if (is_server(word)) word = without_secrets(word);
    }
    YAML::Emitter yaml;
    words.size() == 1 ? yaml << words[0] : yaml << YAML::Flow << words;
    return yaml.c_str();
  }

  CLI::App& app_;
  CLI::App& command_;
  std::string name_;
  std::set<const CLI::Option*> settled_;
};

}  // namespace

const std::map<std::string, std::string_view>& presets() {
  static const std::map<std::string, std::string_view> texts{{
                                                                 "cpu",
#include "embedded/cpu.yaml.inc"
                                                             },
                                                             {
                                                                 "gpu",
#include "embedded/gpu.yaml.inc"
                                                             },
                                                             {
                                                                 "ates",
#include "embedded/ates.yaml.inc"
                                                             },
                                                             {
                                                                 "aidovecl",
#include "embedded/aidovecl.yaml.inc"
                                                             }};
  return texts;
}

std::map<std::string, CLI::App*> commands_of(CLI::App& app) {
  std::map<std::string, CLI::App*> commands;
  for (CLI::App* command : app.get_subcommands([](CLI::App* any) { return !any->get_name().empty(); })) {
    const std::map<std::string, CLI::App*> inner = commands_of(*command);
    if (inner.empty()) commands[command->get_name()] = command;
    for (const auto& [name, leaf] : inner) commands[command->get_name() + ' ' + name] = leaf;
  }
  return commands;
}

void add_config_options(CLI::App& app,
                        const std::function<void(const CLI::App&, const std::string&)>& resolved) {
  for (const auto& [name, command] : commands_of(app)) {
    const auto resolve = [=, &app](const std::string& /*file*/) {
      if (!command->parsed()) return;
      Resolver resolver(app, *command, name);
      resolver.resolve();
      resolved(*command, resolver.text());
    };
    // It runs with or without a file, before any option is checked or found missing.
    command
        ->add_option_function<std::string>("--config", resolve,
                                           "A YAML file of options, such as a run's config.yaml")
        ->type_name("FILE")
        ->force_callback()
        ->callback_priority(CLI::CallbackPriority::PreRequirementsCheck);

    std::vector<std::string> suitable;
    for (const auto& [preset, text] : presets()) {
      if (text.contains('\n' + name + ':')) suitable.push_back(preset);
    }
    if (!suitable.empty())
      command->add_option("--preset", "Built-in options, which all others overrule")
          ->check(CLI::IsMember(suitable));
  }
}

}  // namespace blindspot
