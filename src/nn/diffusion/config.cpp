#include "nn/diffusion/config.h"

#include "core/error.h"

namespace blindspot::nn {
namespace {

constexpr std::int64_t kMaxSize = 1 << 20;

bool is_set(const Config& config, const std::string& key) {
  return config.settings.contains(key) && !config.settings[key].is_null();
}

Error unsupported(const Config& config, const std::string& key) {
  return Error("{}: {} = {:.80} is not supported", config.origin, key, config.settings[key].dump());
}

template <typename Value>
Value read(const Config& config, const std::string& key, const Value& otherwise) {
  try {
    return is_set(config, key) ? config.settings[key].get<Value>() : otherwise;
  } catch (const Json::type_error&) {
    throw unsupported(config, key);
  }
}

bool is_size(std::int64_t value) {
  return value > 0 && value <= kMaxSize;
}

}  // namespace

std::int64_t Config::size(const std::string& key, std::int64_t otherwise) const {
  const std::int64_t value = read(*this, key, otherwise);
  if (!is_size(value)) throw unsupported(*this, key);
  return value;
}

std::vector<std::int64_t> Config::sizes(const std::string& key,
                                        const std::vector<std::int64_t>& otherwise) const {
  std::vector<std::int64_t> values = read(*this, key, otherwise);
  if (values.empty() || !std::ranges::all_of(values, is_size)) throw unsupported(*this, key);
  return values;
}

double Config::number(const std::string& key, double otherwise) const {
  return read(*this, key, otherwise);
}

bool Config::flag(const std::string& key, bool otherwise) const {
  return read(*this, key, otherwise);
}

std::string Config::word(const std::string& key, const std::string& otherwise) const {
  return read(*this, key, otherwise);
}

std::vector<std::string> Config::words(const std::string& key) const {
  return read(*this, key, std::vector<std::string>());
}

void Config::require(std::string_view supported) const {
  const Json wanted = Json::parse(supported);
  for (const auto& [key, value] : wanted.items()) {
    if (is_set(*this, key) && settings[key] != value) throw unsupported(*this, key);
  }
}

}  // namespace blindspot::nn
