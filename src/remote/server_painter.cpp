#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "core/hash.h"
#include "remote/image_protocol.h"
#include "remote/servers.h"

namespace blindspot {
namespace {

/// Raise it when the same request comes to be sent differently.
constexpr int kPainterVersion = 1;
/// Enough for a seed to show.
constexpr int kTrialSteps = 2;

// Mean differences, in grey levels.
constexpr double kSamePicture = 0.1;
constexpr double kRounding = 5;      ///< What a GPU's order of sums may make of one seed.
constexpr double kThroughAVae = 20;  ///< What is kept comes back this much changed at most, once blurred.

double difference(const cv::Mat& a, const cv::Mat& b, const cv::Mat& where = {}) {
  cv::Mat apart;
  cv::absdiff(a, b, apart);
  return cv::sum(cv::mean(apart, where))[0] / a.channels();
}

cv::Mat at_size(const cv::Mat& pixels, cv::Size size) {
  if (pixels.empty() || pixels.size() == size) return pixels;
  cv::Mat result;
  cv::resize(pixels, result, size, 0, 0, 2 * size.width < pixels.cols ? cv::INTER_AREA : cv::INTER_CUBIC);
  return result;
}

/// What a mask marks, less the rim in which a latent model mixes the two sides.
cv::Mat core_of(const cv::Mat& mask) {
  cv::Mat core;
  cv::erode(mask, core, cv::Mat::ones(17, 17, CV_8U));
  return core;
}

cv::Mat blurred(const cv::Mat& pixels) {
  cv::Mat result;
  cv::blur(pixels, result, {5, 5});
  return result;
}

bool is_edit(const PaintRequest& request) {
  return !request.image.empty() && request.mask.empty() && request.strength < 1;
}

std::unique_ptr<ImageProtocol> find_protocol(const Server& server) {
  const Address& address = server.address();
  const bool openai_style = address.url.ends_with("/v1") && !address.url.ends_with("/sdapi/v1");
  for (const auto open : address.workflow ? std::vector{try_comfy}
                         : openai_style   ? std::vector{try_openai_images}
                                          : std::vector{try_sdapi, try_comfy, try_openai_images}) {
    if (auto protocol = open(server)) return protocol;
  }
  throw Error("{} answers as none of {}", address.url,
              address.workflow ? "the servers that take a workflow"
                               : "sdapi (start it with --api), ComfyUI and an OpenAI-style server");
}

class ServerPainter : public Painter {
 public:
  ServerPainter(const PainterOptions& options, Progress& progress)
      : options_(options), server_(Address(options.model), progress), protocol_(find_protocol(server_)) {}

  std::string name() const override { return protocol_->name(); }
  std::string fingerprint() const override {
    return digest(pretty({kPainterVersion, name(), options_.steps, options_.guidance}));
  }

  void paint(std::span<const PaintRequest> requests, const Sink& sink, Progress& progress) override {
    std::mutex counting;
    std::size_t done = 0;
    const auto paint_one = [&](std::size_t i, bool checked) {
      const Drawing drawing = drawing_for(requests[i]);
      const cv::Mat pixels = draw(drawing);
      if (checked) heeds_masks_ = check_mask(drawing, pixels);
      sink(i, finished(requests[i], pixels));
      const std::scoped_lock lock(counting);
      progress.advance("Painting", ++done, requests.size());
    };
    if (!requests.empty() && !heeds_seeds_) check_seeds(drawing_for(requests.front()), progress);
    if (const auto edit = std::ranges::find_if(requests, is_edit); edit != requests.end() && !heeds_images_)
      check_image(drawing_for(*edit));

    std::vector<std::size_t> rest;
    for (std::size_t i = 0; i < requests.size(); ++i) {
      if (heeds_masks_ || requests[i].mask.empty()) {
        rest.push_back(i);
      } else {
        paint_one(i, true);
      }
    }
    server_.for_each(rest.size(), options_.batch, [&](std::size_t n) { paint_one(rest[n], false); });
  }

 private:
  Drawing drawing_for(const PaintRequest& request) const {
    Drawing drawing{request, options_.steps, options_.guidance};
    drawing.size = protocol_->nearest_size(request.size);
    drawing.image = at_size(request.image, drawing.size);
    if (!request.mask.empty()) drawing.mask = cv::Mat(at_size(request.mask, drawing.size) > 127);
    return drawing;
  }

  cv::Mat draw(const Drawing& drawing) const {
    cv::Mat pixels = protocol_->draw(drawing);
    if (pixels.size() != drawing.size) {
      throw Error("{} ignores the size: asked for {} x {}, it returned {} x {}", server_.address().url,
                  drawing.size.width, drawing.size.height, pixels.cols, pixels.rows);
    }
    return pixels;
  }

  /// At the size that was asked for, and with the very pixels that the mask keeps.
  static cv::Mat finished(const PaintRequest& request, const cv::Mat& pixels) {
    cv::Mat result = at_size(pixels, request.size);
    if (!request.mask.empty()) request.image.copyTo(result, request.mask == 0);
    return result;
  }

  /// Three quick sketches: one seed twice, and another.
  void check_seeds(Drawing trial, Progress& progress) {
    bool repeats = false;
    if (protocol_->takes_seeds()) {
      trial.steps = kTrialSteps;
      trial.strength = 1;
      if (!trial.mask.empty()) trial.mask = cv::Mat(trial.size, CV_8U, 255);
      ++trial.seed;
      const cv::Mat first = draw(trial);
      repeats = difference(first, draw(trial)) < kRounding;
      ++trial.seed;
      if (difference(first, draw(trial)) < kSamePicture)
        throw Error("{} ignores the seed: two seeds gave the same picture", server_.address().url);
    }
    if (!repeats) {
      progress.warn(fmt::format("{} ignores the seed and draws at random, so no run can be repeated exactly",
                                server_.address().url));
    }
    heeds_seeds_ = true;
  }

  /// Two quick sketches with one seed: from the image, and from one with every level shifted.
  void check_image(Drawing trial) {
    if (protocol_->takes_seeds()) {
      trial.steps = kTrialSteps;
      trial.strength = 0.5;
      ++trial.seed;
      const cv::Mat first = draw(trial);
      trial.image = cv::Mat(trial.image ^ cv::Scalar::all(128));
      if (difference(first, draw(trial)) < kSamePicture)
        throw Error("{} ignores the image to edit: two images gave the same picture", server_.address().url);
    }
    heeds_images_ = true;
  }

  /// False if this mask cannot tell, for it keeps next to nothing.
  bool check_mask(const Drawing& drawing, const cv::Mat& pixels) const {
    const cv::Mat kept = core_of(~drawing.mask), painted = core_of(drawing.mask);
    if (difference(blurred(pixels), blurred(drawing.image), kept) > kThroughAVae)
      throw Error("{} ignores the mask: it repainted what was to be kept", server_.address().url);
    if (cv::hasNonZero(painted) && difference(pixels, drawing.image, painted) < kSamePicture)
      throw Error("{} ignores the mask: it left alone what was to be painted", server_.address().url);
    return cv::hasNonZero(kept);
  }

  PainterOptions options_;
  Server server_;
  std::unique_ptr<ImageProtocol> protocol_;
  bool heeds_seeds_ = false, heeds_images_ = false, heeds_masks_ = false;
};

}  // namespace

cv::Size ImageProtocol::nearest_size(cv::Size wanted) const {
  const auto rounded = [](int side) { return std::max(1, (side + 32) / 64) * 64; };
  return {rounded(wanted.width), rounded(wanted.height)};
}

std::unique_ptr<Painter> server_painter(const PainterOptions& options, Progress& progress) {
  if (!options.adapters.empty() || !options.decoder.empty())
    throw UsageError("--lora and --decoder are for a model that runs here; a server must load its own");
  return std::make_unique<ServerPainter>(options, progress);
}

}  // namespace blindspot
