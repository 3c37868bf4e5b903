#include "pipeline/outpaint/studio.h"

#include "core/hash.h"
#include "core/parallel.h"
#include "dataset/io.h"
#include "pipeline/labeller.h"
#include "pipeline/record.h"
#include "render/canvas.h"
#include "render/collage.h"
#include "render/visibility.h"

namespace blindspot {
namespace {

/// Raise it with any change to what is drawn.
constexpr int kStudioVersion = 2;
/// Images that are in memory at once, and stored together.
constexpr std::size_t kStudioBatch = 32;

std::vector<Sample> read_backgrounds(const StudioOptions& options, Progress& progress) {
  std::vector<Sample> photos;
  if (!options.backgrounds) return photos;
  for (const fs::path& image : list_images(*options.backgrounds)) photos.push_back({image, image.filename()});
  identify(photos, progress);
  return photos;
}

/// A composite's labels are exact and its scene is real, so no network need look at it.
std::vector<std::string> usual_gates(const StudioOptions& options) {
  if (options.paints()) return {"blank", "tiled", "brisque", "damage", "distance", "objects"};
  if (options.painter.model == kRenderName) return {"blank", "brisque"};
  return {};
}

Json contents_of(const Brief& brief, const ScenePrompt& prompt) {
  Json contents{brief.seed, brief.conditions, prompt.prompt, prompt.negative};
  for (const Wish& wish : brief.wishes)
    contents.push_back({fingerprint({wish.seed, 1}), wish.size, wish.place});
  return contents;
}

}  // namespace

struct Studio::Job {
  const Brief& brief;
  ScenePrompt prompt;
  fs::path file;
  Generated made;
};

Studio::Studio(const Run& run, std::span<const Sample> train, std::vector<std::string> classes,
               const StudioOptions& options)
    : run_(run),
      options_(options),
      classes_(std::move(classes)),
      side_(side_for(train, options)),
      backgrounds_(read_backgrounds(options, run.progress)),
      prompts_(options.prompts, classes_, find_domain(classes_, {})),
      segmenter_(options.segmenter ? run.models.segmenter(*options.segmenter) : nullptr),
      painter_(options.paints() ? run.models.painter(options.painter, run.progress) : nullptr),
      inspector_(options.gates, {usual_gates(options), classes_, train, side_}, run.models, run.progress),
      fingerprint_(
          digest(pretty({kStudioVersion, painter_ ? painter_->fingerprint() : options.painter.model,
                         inspector_.fingerprint(), side_, options.min_size, options.mirror, options.recolour,
                         options.segmenter ? digest(read_file(*options.segmenter)) : ""}))) {}

std::unique_ptr<Stock> Studio::stock(std::span<const Sample> split) const {
  return std::make_unique<Stock>(split, classes_, options_, side_, backgrounds_, segmenter_.get());
}

ScenePrompt Studio::prompt_for(const Brief& brief) const {
  if (!painter_ && !options_.prompts) return {};
  Random random(derive_seed(brief.seed, "prompt"));
  const auto& wishes = brief.wishes;
  return prompts_.draw(wishes.empty() ? std::nullopt : std::optional(wishes[0].object().label), random);
}

std::string Studio::expected_caption(const Brief& brief) const {
  const std::string caption = prompt_for(brief).caption;
  return caption.empty() ? "a photo of a " + classes_[brief.wishes.at(0).object().label] : caption;
}

void Studio::composite(const Stock& stock, std::span<Job> jobs) const {
  parallel_for(jobs.size(), [&](std::size_t i) {
    const Brief& brief = jobs[i].brief;
    Random random(brief.seed);
    const Sample& photo = stock.scenery.draw(random);
    const auto make = options_.painter.model == kCopyPaste && !brief.wishes.empty() ? copy_paste : collage;
    jobs[i].made = make(stock.compositor, photo, brief.wishes, side_, random);
  });
}

void Studio::paint(const Stock& stock, std::span<Job> jobs) {
  std::vector<Canvas> canvases(jobs.size());
  std::vector<PaintRequest> requests(jobs.size());
  parallel_for(jobs.size(), [&](std::size_t i) {
    const Job& job = jobs[i];
    Random random(job.brief.seed);
    requests[i] = {job.prompt.prompt, job.prompt.negative, {side_, side_}, job.brief.seed};
    canvases[i] = lay_out(stock.compositor, job.brief.wishes, side_, random);
    // An inpainting model has no other way to paint an empty scene than over a whole canvas.
    requests[i].image = canvases[i].pixels;
    requests[i].mask = canvases[i].mask;
  });
  const auto take = [&](std::size_t i, const cv::Mat& painting) {
    jobs[i].made = restore(canvases[i].layers, painting);
  };
  painter_->paint(requests, take, run_.progress);
}

std::vector<Json> Studio::judge(const Stock& stock, std::span<Job> jobs) {
  std::vector<Exhibit> exhibits;
  for (const Job& job : jobs) {
    Exhibit& exhibit = exhibits.emplace_back(job.made.picture);
    exhibit.hard = painter_ && !parse_prompt(job.prompt.prompt, {}).conditions.empty();
    if (exhibit.picture.objects.empty() && !job.brief.wishes.empty())
      exhibit.judgement = {false, "the scene had no room for its object"};
  }
  inspector_.judge(exhibits);

  std::vector<Json> records(jobs.size());

  parallel_for(jobs.size(), [&](std::size_t i) {
    Job& job = jobs[i];
    Judgement& judgement = exhibits[i].judgement;
    job.made.picture = std::move(exhibits[i].picture);
    const std::string conditions = (painter_ ? "" : job.prompt.prompt + ". ") + job.brief.conditions;
    if (judgement.accepted && !parse_prompt(conditions, {}).conditions.empty()) {
      const std::vector<std::string> donors = std::move(job.made.donors);
      job.made = stock.renderer.redraw(std::move(job.made.picture), conditions, job.brief.seed);
      job.made.donors.append_range(donors);
      Judgement seen = VisibilityGate().judge(job.made);
      seen.scores.merge(judgement.scores);
      judgement = std::move(seen);
    }
    if (!job.brief.wishes.empty()) std::erase(job.made.donors, job.brief.wishes[0].seed->name);
    records[i] = write_record(job.made, judgement, job.file);
  });
  return records;
}

std::vector<Candidate> Studio::make(const Stock& stock, std::span<const Brief> briefs) {
  std::vector<ScenePrompt> prompts;
  std::vector<Item> items;
  for (const Brief& brief : briefs) {
    const ItemKey key("outpainting", {fingerprint_, stock.fingerprint,
                                      contents_of(brief, prompts.emplace_back(prompt_for(brief)))});
    // A painting took long to make, and is worth keeping exactly.
    items.push_back({key, run_.workspace.file(key, painter_ ? ".png" : ".jpg")});
  }
  Progress silent;
  const Errand errand{kStudioBatch, briefs.size() > kWave ? run_.progress : silent, "Outpainting"};
  const std::vector<Json> records = run_.workspace.each(items, errand, [&](const auto& indices) {
    std::vector<Job> jobs;
    for (const std::size_t i : indices) jobs.push_back({briefs[i], prompts[i], items[i].file});
    painter_ ? paint(stock, jobs) : composite(stock, jobs);
    return judge(stock, jobs);
  });

  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < briefs.size(); ++i) {
    const Brief& brief = briefs[i];
    const ScenePrompt& prompt = prompts[i];
    Candidate& candidate = candidates.emplace_back(read_record(records[i], items[i].key, items[i].file));
    candidate.weakness = brief.weakness;
    candidate.source = brief.wishes.empty() ? "" : brief.wishes[0].seed->name;
    candidate.prompt =
        prompt.prompt + (prompt.prompt.empty() || brief.conditions.empty() ? "" : ". ") + brief.conditions;
    candidate.seed = brief.seed;
    candidate.generator = painter_ ? painter_->name() : options_.painter.model;
  }
  return candidates;
}

}  // namespace blindspot
