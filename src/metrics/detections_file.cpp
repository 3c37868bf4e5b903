#include "metrics/detections_file.h"

#include <simdjson.h>

#include "core/error.h"
#include "core/parallel.h"
#include "dataset/text.h"
#include "metrics/sample_finder.h"

namespace blindspot {
namespace {

namespace json = simdjson::ondemand;

/// Finds classes by name or by id.
class ClassIndex {
 public:
  explicit ClassIndex(const std::vector<Category>& classes) : count_(classes.size()) {
    for (int label = 0; label < count_; ++label) {
      names_.emplace(classes[label].name, label);
      if (classes[label].id) ids_.emplace(*classes[label].id, label);
    }
  }

  int by_name(std::string_view name) const {
    const auto found = names_.find(name);
    if (found == names_.end()) throw Error("the dataset has no class '{}'", name);
    return found->second;
  }

  /// Where the dataset has no ids, the result is too high by first_number().
  int by_id(std::int64_t id) {
    if (const auto found = ids_.find(id); found != ids_.end()) return found->second;
    if (!ids_.empty() || id < 0 || id > count_) throw Error("the dataset has no class with the id {}", id);
    numbered_ = true;
    saw_zero_ |= id == 0;
    saw_count_ |= id == count_;
    return static_cast<int>(id);
  }

  /// Tools number the classes of a YOLO or VOC dataset from 0 or from 1, and a wrong guess would score
  /// silently.
  std::optional<int> first_number() const {
    if (numbered_ && saw_zero_ == saw_count_) return std::nullopt;
    return saw_count_ ? 1 : 0;
  }

 private:
  int count_;
  std::unordered_map<std::string_view, int> names_;
  std::unordered_map<std::int64_t, int> ids_;
  bool numbered_ = false;
  bool saw_zero_ = false;
  bool saw_count_ = false;
};

struct Fields {
  std::optional<std::string_view> file;
  std::optional<std::int64_t> image_id;
  std::optional<std::string_view> class_name;
  std::optional<std::int64_t> class_id;
  std::optional<Box> box;
  std::optional<double> score;
};

/// Arrays of floats are often written out whole, ids and all.
std::int64_t read_id(json::value value) {
  std::int64_t id = 0;
  if (value.get(id) == simdjson::SUCCESS) return id;
  const double number = value.get_double();
  if (number != std::trunc(number) || std::abs(number) > 0x1p53) throw Error("{} is not an id", number);
  return static_cast<std::int64_t>(number);
}

Box read_box(json::array array) {
  std::array<double, 4> numbers{};
  std::size_t count = 0;
  for (const double number : array) numbers[count++ % 4] = number;
  if (count != 4) throw Error("\"bbox\" needs x, y, width and height, but has {}", counted(count, "number"));
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Fields read_fields(json::object object) {
  Fields fields;
  for (json::field field : object) {
    const std::string_view key = field.escaped_key();
    json::value& value = field.value();
    if (key == "bbox") {
      fields.box = read_box(value.get_array());
    } else if (key == "score") {
      fields.score = value.get_double().value();
    } else if (key == "image_id" && !value.is_string()) {
      fields.image_id = read_id(value);
    } else if (key == "file" || key == "file_name" || (key == "image_id" && !fields.file)) {
      fields.file = value.get_string().value();
    } else if (key == "category_id") {
      fields.class_id = read_id(value);
    } else if (key == "class") {
      if (!value.is_string()) throw Error("\"class\" must be a name; a number goes in \"category_id\"");
      fields.class_name = value.get_string().value();
    }
  }
  if (!fields.file && !fields.image_id) throw Error("it has neither \"file\" nor \"image_id\"");
  if (!fields.class_name && !fields.class_id) throw Error("it has neither \"class\" nor \"category_id\"");
  if (!fields.box || !fields.score) throw Error("it has no \"{}\"", fields.box ? "score" : "bbox");
  return fields;
}

/// Some detections that seem to be whole, to be parsed on a thread of their own and within its cache.
class Piece {
 public:
  /// Takes them, and the comma after them, from the start of `rest`. False if little is left.
  bool cut(std::string_view& rest) {
    constexpr std::size_t kBytes = 128 << 10;
    for (std::size_t end = kBytes; (end = rest.find("},", end)) != std::string_view::npos; ++end) {
      if (!trimmed(rest.substr(end + 2, 64)).starts_with('{')) continue;
      source_ = rest.substr(0, end + 1);
      rest.remove_prefix(end + 2);
      return true;
    }
    return false;
  }

  /// A cut within a string or a nested list leaves no valid JSON, so what parses was cut rightly.
  void parse() {
    fields_.clear();
    text_.assign("[").append(source_).append("]");
    try {
      json::document document = parser_.iterate(simdjson::pad(text_));
      for (json::object object : document.get_array()) fields_.push_back(read_fields(object));
      if (!document.at_end()) fields_.clear();
    } catch (const std::exception&) {
      fields_.clear();
    }
  }

  /// Empty if it did not parse.
  std::span<const Fields> fields() const { return fields_; }
  std::size_t bytes_taken() const { return source_.size() + 1; }

 private:
  std::string_view source_;
  std::string text_;
  json::parser parser_;
  std::vector<Fields> fields_;
};

struct Reader {
  SampleFinder images;
  ClassIndex classes;
  Predictions predictions;
  std::size_t done = 0;
  std::size_t elsewhere = 0;
  std::size_t named = 0;

  void add(const Fields& fields) {
    const auto image = fields.file ? images.by_file(*fields.file) : images.by_id(*fields.image_id);
    const int label =
        fields.class_name ? classes.by_name(*fields.class_name) : classes.by_id(*fields.class_id);
    if (image) predictions[*image].push_back({label, *fields.box, *fields.score});
    elsewhere += !image;
    named += fields.class_name.has_value();
    ++done;
  }

  /// Adds what can be read in pieces, and removes it from `rest`, which starts at a detection.
  void add_pieces(std::string_view& rest) {
    std::array<Piece, 16> pieces;
    for (std::size_t count = pieces.size(); count == pieces.size();) {
      std::string_view ahead = rest;
      for (count = 0; count < pieces.size() && pieces[count].cut(ahead);) ++count;
      parallel_for(count, [&](std::size_t i) { pieces[i].parse(); });
      for (const Piece& piece : std::span(pieces).first(count)) {
        if (piece.fields().empty()) return;
        for (const Fields& fields : piece.fields()) add(fields);
        rest.remove_prefix(piece.bytes_taken());
      }
    }
  }

  void read(const fs::path& file) {
    const simdjson::padded_memory_map map(file.c_str());
    if (!map.is_valid()) throw Error("{} is empty, or not a file that can be read", file.string());
    const auto naming_the_detection = [&](auto work) {
      try {
        work();
      } catch (const std::exception& error) {
        throw Error("{}, detection {}: {}", file.string(), done + 1, error.what());
      }
    };
    std::string_view rest = map.view();
    std::string text;
    if (rest.starts_with('[')) {
      rest.remove_prefix(1);
      text = "[";
      naming_the_detection([&] { add_pieces(rest); });
    }

    json::parser parser;
    json::document document;
    json::array list;
    if (parser.iterate(simdjson::pad(text.append(rest))).get(document) || document.get(list)) {
      throw Error("{} is not a whole JSON list of detections", file.string());
    }
    naming_the_detection([&] {
      for (json::object object : list) add(read_fields(object));
    });
    if (!document.at_end()) throw Error("{} goes on after its list of detections", file.string());
  }
};

}  // namespace

Predictions read_detections(const fs::path& file, const Dataset& dataset, const std::vector<Sample>& split,
                            Progress& progress) {
  Reader reader{{dataset, split}, ClassIndex(dataset.classes), Predictions(split.size())};
  reader.read(file);
  if (reader.elsewhere > 0 && reader.elsewhere == reader.done) {
    throw Error("all detections in {} belong to another split; name it with --split", file.string());
  }
  if (reader.elsewhere > 0)
    progress.say("Left out " + counted(reader.elsewhere, "detection") + " of other splits.");

  const std::optional<int> first = reader.classes.first_number();
  if (!first || (*first > 0 && reader.named > 0)) {
    throw Error("{}: \"category_id\" could count from 0 or from 1; give each detection its \"class\" by name",
                file.string());
  }
  if (*first > 0) {
    for (Detection& detection : std::views::join(reader.predictions)) --detection.label;
  }
  return std::move(reader.predictions);
}

}  // namespace blindspot
