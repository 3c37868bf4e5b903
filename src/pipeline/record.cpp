#include "pipeline/record.h"

namespace blindspot {

Json write_record(const Generated& made, const Judgement& judgement, const fs::path& file) {
  write_image(file, made.picture.pixels);
  Json objects = Json::array();
  for (const Object& object : made.picture.objects) {
    objects.push_back(
        {object.label, object.box.x, object.box.y, object.box.width, object.box.height, object.ignore});
  }
  return {{"width", made.picture.pixels.cols},
          {"height", made.picture.pixels.rows},
          {"objects", objects},
          {"donors", made.donors},
          {"accepted", judgement.accepted},
          {"reason", judgement.reason},
          {"scores", judgement.scores}};
}

Candidate read_record(const Json& item, const ItemKey& key, const fs::path& file) {
  Sample sample{.image = file,
                .name = "synthetic_" + file.filename().string(),
                .width = item["width"],
                .height = item["height"]};
  sample.digest = key.id;
  for (const Json& row : item["objects"])
    sample.objects.push_back({row[0], {row[1], row[2], row[3], row[4]}, row[5]});
  return {.id = key.id,
          .donors = item["donors"],
          .sample = std::move(sample),
          .gate_scores = item["scores"],
          .verdict = item["accepted"] ? Verdict::pending : Verdict::rejected,
          .reason = item["reason"]};
}

}  // namespace blindspot
