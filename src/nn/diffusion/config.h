#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/json.h"

namespace blindspot::nn {

/// The settings of one network or scheduler, under diffusers' names. A setting that is absent or null has
/// the value `otherwise`. One of the wrong kind is an Error that names it and the file.
struct Config {
  Json settings;
  std::string origin;  ///< Where they were read from, for messages.

  /// A whole number above 0.
  std::int64_t size(const std::string& key, std::int64_t otherwise) const;
  std::vector<std::int64_t> sizes(const std::string& key, const std::vector<std::int64_t>& otherwise) const;
  double number(const std::string& key, double otherwise) const;
  bool flag(const std::string& key, bool otherwise) const;
  std::string word(const std::string& key, const std::string& otherwise) const;
  std::vector<std::string> words(const std::string& key) const;
  /// The class that saved them.
  std::string kind() const { return word("_class_name", ""); }

  /// Throws if a setting is there with another value than in `supported`, which is the text of an object.
  void require(std::string_view supported) const;
};

}  // namespace blindspot::nn
