#include "text/templates.h"

#include <fmt/ranges.h>

#include <inja/inja.hpp>

#include "core/error.h"
#include "dataset/plural.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr std::uintmax_t kMaxTemplateBytes = 64 << 10;
/// A longer list would crowd out the rest of an instruction.
constexpr std::size_t kMaxListedClasses = 20;

const std::map<std::string, std::string_view> kBuiltIn = {
    {
        "candidates",
#include "embedded/candidates.txt.inc"
    },
    {
        "describe",
#include "embedded/describe.txt.inc"
    },
    {
        "caption",
#include "embedded/caption.txt.inc"
    },
    {
        "manual",
#include "embedded/manual.txt.inc"
    },
    {
        "rewrite",
#include "embedded/rewrite.txt.inc"
    },
};

}  // namespace

Template::Template(const std::string& name_or_file) : name_(name_or_file) {
  const std::string text =
      kBuiltIn.contains(name_) ? std::string(kBuiltIn.at(name_)) : read_text(name_, kMaxTemplateBytes);
  const auto environment = std::make_shared<inja::Environment>();
  environment->set_search_included_templates_in_files(false);
  try {
    render_ = [environment, parsed = environment->parse(text)](const Json& values) {
      return environment->render(parsed, values);
    };
  } catch (const inja::InjaError& error) {
    throw Error("{}:{}: {}", name_, error.location.line, error.message);
  }
}

std::string Template::fill(const Json& values) const {
  try {
    return one_line(render_(values));
  } catch (const inja::InjaError& error) {
    throw Error("{}:{}: {}", name_, error.location.line, error.message);
  }
}

std::string fill_instruction(const Template& instruction, const std::string& domain,
                             std::span<const std::string> classes, int count) {
  std::vector<std::string> names;
  std::ranges::transform(classes | std::views::take(kMaxListedClasses), std::back_inserter(names), plural);
  return instruction.fill(
      {{"domain", domain}, {"classes", fmt::to_string(fmt::join(names, ", "))}, {"count", count}});
}

}  // namespace blindspot
