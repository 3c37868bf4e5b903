#pragma once

#include <CLI/CLI.hpp>

#include "dataset/dataset.h"

namespace blindspot {

/// Adds --to.
inline CLI::Option* add_format_option(CLI::App& command, std::optional<Format>& format,
                                      const std::string& help) {
  static const std::map<std::string, Format> kNames{
      {"yolo", Format::yolo}, {"coco", Format::coco}, {"voc", Format::voc}};
  return command
      .add_option_function<std::string>(
          "--to", [&format](const std::string& name) { format = kNames.at(name); }, help)
      ->transform(CLI::IsMember(kNames, CLI::ignore_case));
}

}  // namespace blindspot
