#include "report/summary.h"

#include "report/verdict.h"

namespace blindspot {
namespace {

constexpr int kSummaryFormat = 1;

Json describe(const SplitCount& split) {
  return {{"images", split.images}, {"boxes", split.objects}};
}

Json describe(const Arm& arm) {
  Json json = arm.test;
  json.update({{"steps", arm.steps},
               {"detector", arm.detector},
               {"validation_AP", arm.validation_ap},
               {"losses", Json::array()}});
  if (arm.mistakes) json.update(*arm.mistakes);
  if (arm.hard_score) json.update(*arm.hard_score);
  for (const LossPoint& point : arm.losses) json["losses"].push_back({point.step, point.loss});
  return json;
}

Json describe(const Round& round) {
  Json json{{"weaknesses", Json::array()},         {"made", round.made},
            {"rejected", round.rejected},          {"kept", round.kept},
            {"conditions", round.conditions},      {"mean_edgeness", round.mean_edgeness},
            {"validation_AP", round.validation_ap}};
  for (const Target& target : round.targets) {
    json["weaknesses"].emplace_back(target.weakness)["share"] = target.share;
  }
  return json;
}

}  // namespace

SplitCount count_split(std::span<const Sample> samples) {
  SplitCount count{.images = samples.size()};
  for (const Sample& sample : samples)
    count.objects += std::ranges::count(sample.objects, false, &Object::ignore);
  return count;
}

const Arm* Summary::arm(std::string_view name) const {
  const auto found = std::ranges::find(arms, name, &Arm::name);
  return found == arms.end() ? nullptr : &*found;
}

void to_json(Json& json, const Summary& summary) {
  json = summary.extra;
  json.update({{"format", kSummaryFormat},
               {"split", "test"},
               {"verdict", verdict(summary).text()},
               {"effect", to_string(effect_of(summary.gain.overall))},
               {"dataset", summary.dataset},
               {"splits",
                {{"train", describe(summary.train)},
                 {"val", describe(summary.val)},
                 {"test", describe(summary.test)}}},
               {"classes", summary.classes},
               {"notes", summary.notes},
               {"seed", summary.seed},
               {"arms", Json::object()},
               {"control", summary.control},
               {"gain", summary.gain},
               {"handed_back", summary.handed_back},
               {"rounds", Json::array()}});
  for (const Arm& arm : summary.arms) json["arms"][arm.name] = describe(arm);
  for (const Round& round : summary.rounds) json["rounds"].push_back(describe(round));
}

}  // namespace blindspot
