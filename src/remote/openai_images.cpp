#include <regex>

#include "core/base64.h"
#include "dataset/encode.h"
#include "dataset/image.h"
#include "remote/image_protocol.h"
#include "remote/model_list.h"

namespace blindspot {
namespace {

/// White and transparent where to paint: some servers read the one, and some the other.
cv::Mat with_alpha(const cv::Mat& mask) {
  cv::Mat both;
  cv::merge(std::vector<cv::Mat>{mask, mask, mask, ~mask}, both);
  return both;
}

/// /images/generations and /images/edits, in the dialect that the model's name and owner point to.
class OpenaiImages : public ImageProtocol {
 public:
  OpenaiImages(const Server& server, ListedModel model) : server_(server), model_(std::move(model)) {}

  std::string name() const override { return is_sd_cpp() ? "stable-diffusion.cpp" : "openai:" + model_.id; }
  bool takes_seeds() const override { return !is_gpt() && !model_.id.starts_with("dall-e"); }

  cv::Size nearest_size(cv::Size wanted) const override {
    if (takes_seeds()) return ImageProtocol::nearest_size(wanted);
    constexpr double kNearlySquare = 1.22;
    if (is_gpt() && wanted.aspectRatio() > kNearlySquare) return {1536, 1024};
    if (is_gpt() && wanted.aspectRatio() < 1 / kNearlySquare) return {1024, 1536};
    return {1024, 1024};
  }

  cv::Mat draw(const Drawing& drawing) const override {
    cv::Mat pixels;
    // A reply that gives a URL instead is not followed: it could lead anywhere.
    server_.ask(call_for(drawing), [&](const Json& reply) {
      pixels =
          decode_image(from_base64(reply.at("data").at(0).at("b64_json").get<std::string>()), "its image");
    });
    return pixels;
  }

 private:
  bool is_gpt() const { return model_.id.contains("gpt-image"); }
  bool is_sd_cpp() const { return model_.id == "sd-cpp-local"; }

  Json fields_of(const Drawing& drawing) const {
    Json fields{{"model", model_.id},
                {"prompt", drawing.prompt},
                {"n", 1},
                {"size", fmt::format("{}x{}", drawing.size.width, drawing.size.height)}};
    // OpenAI refuses any field that its model does not know.
    if (!is_gpt()) fields["response_format"] = "b64_json";
    if (!takes_seeds()) return fields;

    Json controls{{"seed", server_seed(drawing.seed)}};
    if (!drawing.negative.empty()) controls["negative_prompt"] = drawing.negative;
    if (!drawing.image.empty()) controls["strength"] = drawing.strength;
    if (is_sd_cpp()) {
      // stable-diffusion.cpp takes them from the prompt alone.
      if (drawing.steps) controls["sample_params"]["sample_steps"] = *drawing.steps;
      if (drawing.guidance) controls["sample_params"]["guidance"]["txt_cfg"] = *drawing.guidance;
      const auto as_text = [](const std::string& words) {
        return std::regex_replace(words, std::regex("sd_cpp_extra_args"), "sd cpp extra args");
      };
      fields["prompt"] = fmt::format("{}<sd_cpp_extra_args>{}</sd_cpp_extra_args>", as_text(drawing.prompt),
                                     as_text(compact(controls)));
      return fields;
    }
    if (drawing.steps) controls["num_inference_steps"] = *drawing.steps;
    if (drawing.guidance) controls["guidance_scale"] = *drawing.guidance;
    fields.update(controls);
    return fields;
  }

  Call call_for(const Drawing& drawing) const {
    const Json fields = fields_of(drawing);
    if (drawing.image.empty()) return {model_.base + "/images/generations", fields};

    Call call{model_.base + "/images/edits"};
    for (const auto& [name, value] : fields.items())
      call.form.push_back({name, value.is_string() ? value.get<std::string>() : value.dump()});
    call.form.push_back({"image", encode_image(drawing.image, ".png"), "image.png"});
    if (drawing.mask.empty() && !is_sd_cpp()) return call;
    // Without a mask, stable-diffusion.cpp takes the image as a reference, which most models ignore.
    const cv::Mat mask = drawing.mask.empty() ? cv::Mat(drawing.size, CV_8U, 255) : drawing.mask;
    const bool vllm = model_.owner.starts_with("vllm");
    call.form.push_back(
        {vllm ? "mask_image" : "mask", encode_image(vllm ? mask : with_alpha(mask), ".png"), "mask.png"});
    return call;
  }

  const Server& server_;
  ListedModel model_;
};

}  // namespace

std::unique_ptr<ImageProtocol> try_openai_images(const Server& server) {
  std::optional<ListedModel> model = find_listed_model(server);
  return model ? std::make_unique<OpenaiImages>(server, *std::move(model)) : nullptr;
}

}  // namespace blindspot
