#include "models/onnx/card.h"

#include <yaml-cpp/yaml.h>

#include <regex>

#include "core/error.h"
#include "core/format_version.h"
#include "dataset/text.h"
#include "roles/onnx_files.h"

namespace blindspot::onnx {
namespace {

constexpr int kMaxInputSide = 8192, kMaxClasses = 100'000;
constexpr std::uintmax_t kMaxCardBytes = 4 << 20;

bool has_port(const std::vector<Port>& ports, std::string_view name) {
  return std::ranges::any_of(ports, [&](const Port& port) { return port.name.ends_with(name); });
}

std::string stated(const Session& session, const std::string& key) {
  return session.metadata.contains(key) ? session.metadata.at(key) : "";
}

Layout layout_of(const Session& session) {
  const std::vector<Port>& outputs = session.outputs;
  if (const std::string task = stated(session, "task");
      !task.empty() && task != "detect" && task != "segment")
    throw Error("{} is a model for the task {}, and no detector of upright boxes", session.file.string(),
                task);
  const auto is_integer = [](const Port& port) { return !c10::isFloatingType(port.type); };
  if (std::ranges::any_of(outputs, is_integer) || has_port(outputs, "scores")) return Layout::lists;
  if (has_port(outputs, "logits") || has_port(outputs, "labels")) return Layout::queries;
  if (stated(session, "head") == "RTDETRDecoder") return Layout::centred;
  const bool suppresses = stated(session, "args").contains("'nms': True");
  return suppresses || stated(session, "end2end") == "True" ? Layout::rows : Layout::anchors;
}

/// What the exporters of such outputs do by default.
Card usual_card(const Session& session) {
  const Layout layout = layout_of(session);
  if (layout == Layout::anchors || layout == Layout::rows)
    return {.layout = layout, .resize = Resize::letterbox, .size = {640, 640}, .stride = 32};
  if (layout == Layout::centred || has_port(session.inputs, "orig_target_sizes"))
    return {.layout = layout, .resize = Resize::stretch, .size = {640, 640}};

  // torchvision's models resize and standardise within their graphs.
  Card card{.layout = layout, .resize = Resize::none, .size = {1333, 800}};
  if (layout == Layout::lists && !has_port(session.outputs, "dets")) return card;
  card.resize = Resize::fit;
  card.stride = layout == Layout::lists ? 32 : 1;
  card.mean = {0.485, 0.456, 0.406};
  card.deviation = {0.229, 0.224, 0.225};
  return card;
}

/// From a list, or from a map by number.
std::map<int, std::string> read_names(const YAML::Node& node) {
  if (node.IsMap()) return node.as<std::map<int, std::string>>();
  std::map<int, std::string> names;
  for (const std::string& name : node.as<std::vector<std::string>>()) names.emplace(names.size(), name);
  return names;
}

/// From one side, or from a height and a width.
cv::Size read_size(const YAML::Node& node) {
  if (node.IsScalar()) return {node.as<int>(), node.as<int>()};
  const auto [height, width] = node.as<std::array<int, 2>>();
  return {width, height};
}

void apply_processor(const YAML::Node& config, Card& card) {
  if (!config["do_normalize"].as<bool>(true)) {
    card.mean = {0, 0, 0};
    card.deviation = {1, 1, 1};
  } else if (config["image_mean"]) {
    card.mean = config["image_mean"].as<std::array<float, 3>>();
    card.deviation = config["image_std"].as<std::array<float, 3>>();
  }
  const YAML::Node size = config["size"];
  if (!size) return;
  if (size.IsScalar()) {
    card.size = {config["max_size"].as<int>(card.size.width), size.as<int>()};
  } else if (size["shortest_edge"].as<int>(0) > 0) {
    card.size = {size["longest_edge"].as<int>(card.size.width), size["shortest_edge"].as<int>()};
  } else {
    card.resize = Resize::stretch;
    card.size = {size["width"].as<int>(), size["height"].as<int>()};
  }
}

void apply_key(const std::string& key, const YAML::Node& value, Card& card) {
  static const std::map<std::string, Resize> kResizes{{"letterbox", Resize::letterbox},
                                                      {"stretch", Resize::stretch},
                                                      {"fit", Resize::fit},
                                                      {"none", Resize::none}};
  if (key == "format") {
    require_known_format("it", value.as<int>(), kCardFormat);
  } else if (key == "names") {
    card.names = read_names(value);
  } else if (key == "imgsz") {
    card.size = read_size(value);
  } else if (key == "stride") {
    card.stride = value.as<int>();
  } else if (key == "resize") {
    if (!kResizes.contains(value.Scalar())) throw Error("resize is letterbox, stretch, fit or none");
    card.resize = kResizes.at(value.Scalar());
  } else if (key == "channels") {
    card.bgr = lower(value.Scalar()) == "bgr";
    if (!card.bgr && lower(value.Scalar()) != "rgb") throw Error("channels is rgb or bgr");
  } else if (key == "mean" || key == "std") {
    const auto values = (key == "mean" ? card.mean : card.deviation) = value.as<std::array<float, 3>>();
    if (std::ranges::max(values) > 1) throw Error("{} is on a scale from 0 to 1, so divide it by 255", key);
  } else {
    throw Error("{} is none of names, imgsz, resize, stride, channels, mean and std", key);
  }
}

void apply_keys(const YAML::Node& keys, Card& card) {
  for (const auto& [key, value] : keys.as<std::map<std::string, YAML::Node>>()) apply_key(key, value, card);
}

/// Hands `use` the YAML or JSON in `text`, and names `origin` in any error.
void parse(const std::string& origin, const std::string& text,
           const std::function<void(const YAML::Node&)>& use) {
  try {
    use(YAML::Load(text));
  } catch (const std::runtime_error& error) {
    throw Error("{}: {}", origin, error.what());
  }
}

void apply_statements(const Session& session, Card& card) {
  const auto parse_file = [](const fs::path& file, const std::function<void(const YAML::Node&)>& use) {
    if (fs::exists(file)) parse(file, read_text(file, kMaxCardBytes), use);
  };
  if (card.layout == Layout::queries) {
    parse_file(hub_file(session.file, kHubConfig), [&](const YAML::Node& config) {
      if (config["id2label"]) card.names = read_names(config["id2label"]);
    });
    parse_file(hub_file(session.file, kHubProcessor),
               [&](const YAML::Node& node) { apply_processor(node, card); });
  }
  for (const std::string& key :
       {std::string("names"), std::string("imgsz"), std::string("stride"), kCardKey}) {
    if (!session.metadata.contains(key)) continue;
    // Ultralytics writes Python's literals, which are YAML but for escapes within single quotes.
    std::string text = session.metadata.at(key);
    if (text.starts_with('{') && key == "names")
      text = std::regex_replace(text, std::regex(R"(\\(\\)|\\('))"), "$1$2$2");
    parse(fmt::format("the metadata {} of {}", key, session.file.string()), text,
          [&](const YAML::Node& node) {
            key == kCardKey ? apply_keys(node, card) : apply_key(key, node, card);
          });
  }
  parse_file(card_file(session.file), [&](const YAML::Node& keys) { apply_keys(keys, card); });
}

}  // namespace

Card read_card(const Session& session) {
  const auto image = session.inputs.empty() ? std::vector<std::int64_t>() : session.inputs[0].shape;
  const std::size_t rank = image.size();
  if (rank < 3 || rank > 4 || (image[rank - 3] != 3 && image[rank - 3] != -1)) {
    throw Error("{} takes {}; expected an image of [batch, 3, height, width] first", session.file.string(),
                to_string(session.inputs));
  }
  Card card = usual_card(session);
  card.fixed = image[rank - 2] > 0 && image[rank - 1] > 0;
  if (card.fixed && card.layout == Layout::queries) card.resize = Resize::stretch;
  apply_statements(session, card);
  if (card.fixed) card.size = cv::Size(image[rank - 1], image[rank - 2]);
  if (card.fixed && card.resize == Resize::none) card.resize = Resize::stretch;

  if (std::min({card.size.width, card.size.height, card.stride}) < 1 ||
      std::max({card.size.width, card.size.height, card.stride}) > kMaxInputSide)
    throw Error("{}: imgsz and stride must be from 1 to {}", session.file.string(), kMaxInputSide);
  if (!(std::ranges::min(card.deviation) > 0)) throw Error("{}: std must be over 0", session.file.string());
  if (!card.names.empty() && (card.names.begin()->first < 0 || card.names.rbegin()->first >= kMaxClasses))
    throw Error("{}: classes must be numbered from 0 to {}", session.file.string(), kMaxClasses - 1);
  return card;
}

}  // namespace blindspot::onnx
