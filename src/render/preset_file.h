#pragma once

#include <yaml-cpp/yaml.h>

#include "core/error.h"
#include "core/format_version.h"

// What the readers of the renderer's YAML files share.

namespace blindspot {

inline constexpr std::uintmax_t kMaxPresetBytes = 1 << 20;

inline void expect_keys(const YAML::Node& node, std::initializer_list<std::string_view> known) {
  if (!node.IsMap()) throw Error("expected keys such as `{}`", *known.begin());
  for (const auto& entry : node) {
    const auto key = entry.first.as<std::string>();
    if (!std::ranges::contains(known, key)) throw Error("unknown key `{}`", key);
  }
}

template <typename T>
T value_or(const YAML::Node& node, const T& absent) {
  return node ? node.as<T>() : absent;
}

/// A list, or one string for a list of one.
inline std::vector<std::string> strings(const YAML::Node& node) {
  return node && node.IsScalar() ? std::vector{node.Scalar()} : value_or(node, std::vector<std::string>());
}

/// Refuses unknown keys, and a file of a later format.
inline YAML::Node load_preset(const std::string& text, std::initializer_list<std::string_view> known) {
  constexpr int kFormat = 1;
  const YAML::Node root = YAML::Load(text);
  expect_keys(root, known);
  require_known_format("it", value_or(root["format"], kFormat), kFormat);
  return root;
}

}  // namespace blindspot
