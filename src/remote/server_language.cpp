#include <fmt/ranges.h>

#include "core/base64.h"
#include "core/error.h"
#include "core/random.h"
#include "dataset/encode.h"
#include "dataset/image.h"
#include "dataset/text.h"
#include "remote/chat_server.h"
#include "remote/servers.h"
#include "render/rewrite.h"

namespace blindspot {
namespace {

/// Raise it when the same arguments come to be sent differently.
constexpr int kLanguageVersion = 1;
constexpr int kUsualParallel = 4;
constexpr int kMaxImageSide = 1280;
constexpr int kAttempts = 4;

Json turn(const char* role, Json content) {
  return {{"role", role}, {"content", std::move(content)}};
}

class ServerCaptioner : public Captioner {
 public:
  ServerCaptioner(const std::string& name, Progress& progress) : chat_(name, progress) {}

  std::vector<std::string> caption(std::span<const cv::Mat> images, const std::string& instruction) override {
    std::vector<std::string> captions(images.size());
    chat_.server().for_each(images.size(), kUsualParallel,
                            [&](std::size_t i) { captions[i] = caption_of(images[i], instruction); });
    return captions;
  }

 private:
  std::string caption_of(const cv::Mat& image, const std::string& instruction) const {
    const cv::Mat small = resized({image}, std::min(kMaxImageSide, std::max(image.cols, image.rows))).pixels;
    const std::string url = "data:image/jpeg;base64," + to_base64(encode_image(small, ".jpg"));
    const Json parts = Json::array(
        {{{"type", "image_url"}, {"image_url", {{"url", url}}}}, {{"type", "text"}, {"text", instruction}}});
    const ChatReply reply =
        chat_.reply({{"messages", Json::array({turn("user", parts)})}, {"temperature", 0}});
    if (reply.text.empty()) {
      throw Error("{} gave an empty caption{}", chat_.server().address().url,
                  reply.whole ? "" : ": its tokens ran out while it thought; allow more with #tokens=");
    }
    return one_line(reply.text);
  }

  ChatServer chat_;
};

class ServerRephraser : public Rephraser {
 public:
  ServerRephraser(const RephraserOptions& options, Progress& progress)
      : options_(options), chat_(options.model, progress) {
    for (const std::string& name : options.conditions) allowed_.insert(condition_called(name));
    // A server cannot be held to a grammar, so it is told the words, and its answers are checked.
    if (!options.free && !options.conditions.empty()) {
      options_.instruction += fmt::format(
          " Write that line alone. Beside any that you are told to add, name only these conditions: {}.",
          fmt::join(options.conditions, ", "));
    }
  }

  std::string fingerprint() const override {
    return digest(pretty({kLanguageVersion, chat_.model(), chat_.server().address().tokens,
                          options_.instruction, options_.conditions, options_.classes}));
  }

  Rewrites rewrite(std::span<const RewriteRequest> requests, const AdapterFolder& adapter,
                   const RewriteOptions& options, Progress& progress) const override {
    if (adapter) throw UsageError("a server must load an adapter itself; then name it as URL#ADAPTER");
    if (!options.list_instruction.empty())
      throw UsageError("--list needs a model that runs here, not a server");
    std::vector<std::optional<std::string>> texts(requests.size() * options.count);
    Rewrites result{.prompts = std::vector<std::vector<std::string>>(requests.size())};
    std::mutex counting;
    std::size_t done = 0;
    chat_.server().for_each(texts.size(), kUsualParallel, [&](std::size_t index) {
      const RewriteRequest& request = requests[index / options.count];
      int drawn = 0;
      while (!texts[index] && drawn < kAttempts) {
        texts[index] =
            draw(request, options,
                 derive_seed(request.seed, "rewrite", index % options.count * kAttempts + drawn++));
      }
      const std::scoped_lock lock(counting);
      result.drawn += drawn;
      result.invalid += drawn - texts[index].has_value();
      progress.advance("Rephrasing", ++done, texts.size());
    });
    for (std::size_t index = 0; index < texts.size(); ++index) {
      if (texts[index]) result.prompts[index / options.count].push_back(*texts[index]);
    }
    return result;
  }

  TuneSummary warm_up(std::span<const RewriteRequest>, const AdapterFolder&, const fs::path&,
                      const TuneOptions&, Progress&) const override {
    throw untunable();
  }
  TuneSummary tune(std::span<const PreferencePair>, const AdapterFolder&, const fs::path&, const TuneOptions&,
                   Progress&) const override {
    throw untunable();
  }

 private:
  static UsageError untunable() {
    return UsageError("a server cannot be tuned; name the model's Hugging Face id or folder");
  }

  std::optional<std::string> draw(const RewriteRequest& request, const RewriteOptions& options,
                                  std::uint64_t seed) const {
    const ChatReply reply = chat_.reply({{"messages", Json::array({turn("system", options_.instruction),
                                                                   turn("user", rewrite_message(request))})},
                                         {"temperature", options.temperature},
                                         {"top_p", options.top_p},
                                         {"seed", server_seed(seed)}});
    if (!reply.whole || !is_valid_rewrite(reply.text, request.condition, allowed_, options_.classes))
      return std::nullopt;
    return reply.text;
  }

  RephraserOptions options_;
  std::set<Condition> allowed_;
  ChatServer chat_;
};

}  // namespace

std::unique_ptr<Captioner> server_captioner(const std::string& name, Progress& progress) {
  return std::make_unique<ServerCaptioner>(name, progress);
}

std::unique_ptr<Rephraser> server_rephraser(const RephraserOptions& options, Progress& progress) {
  return std::make_unique<ServerRephraser>(options, progress);
}

}  // namespace blindspot
