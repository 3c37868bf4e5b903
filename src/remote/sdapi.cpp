#include "core/base64.h"
#include "dataset/encode.h"
#include "dataset/image.h"
#include "remote/image_protocol.h"
#include "remote/model_list.h"

namespace blindspot {
namespace {

/// The API of AUTOMATIC1111's web UI, which its forks and stable-diffusion.cpp's server also have.
class Sdapi : public ImageProtocol {
 public:
  Sdapi(const Server& server, std::string base, const Json& loaded)
      : server_(server), base_(std::move(base)) {
    if (loaded.is_string()) model_ = loaded;
    if (server.address().model.empty()) return;
    // The server would answer an unknown name with whichever model it has loaded.
    std::vector<std::string> names;
    server.ask({base_ + "/sd-models"}, [&](const Json& list) {
      names.clear();
      for (const Json& entry : list) names.push_back(entry.at("model_name"));
    });
    model_ = choose_model(server, names);
  }

  std::string name() const override { return "sdapi:" + model_; }

  cv::Mat draw(const Drawing& drawing) const override {
    cv::Mat pixels;
    server_.ask({base_ + (drawing.image.empty() ? "/txt2img" : "/img2img"), body_of(drawing)},
                [&](const Json& reply) {
                  pixels =
                      decode_image(from_base64(reply.at("images").at(0).get<std::string>()), "its image");
                });
    return pixels;
  }

 private:
  Json body_of(const Drawing& drawing) const {
    Json body{{"prompt", drawing.prompt},          {"negative_prompt", drawing.negative},
              {"width", drawing.size.width},       {"height", drawing.size.height},
              {"seed", server_seed(drawing.seed)}, {"batch_size", 1}};
    if (drawing.steps) body["steps"] = *drawing.steps;
    if (drawing.guidance) body["cfg_scale"] = *drawing.guidance;
    if (!server_.address().model.empty()) {
      body["override_settings"] = {{"sd_model_checkpoint", model_}};
      body["override_settings_restore_afterwards"] = false;  // Or it would load two models for each image.
    }
    if (drawing.image.empty()) return body;

    body["init_images"] = Json::array({to_base64(encode_image(drawing.image, ".png"))});
    body["denoising_strength"] = drawing.strength;
    if (drawing.mask.empty()) return body;

    // By default it would blur the mask into what is to be kept, and paint an enlarged crop.
    body.update({{"mask", to_base64(encode_image(drawing.mask, ".png"))},
                 {"mask_blur", 0},
                 {"inpaint_full_res", false},
                 {"inpainting_fill", drawing.strength < 1 ? kFromImage : kFromNoise}});
    return body;
  }

  static constexpr int kFromImage = 1, kFromNoise = 2;

  const Server& server_;
  std::string base_, model_;
};

}  // namespace

std::unique_ptr<ImageProtocol> try_sdapi(const Server& server) {
  const std::string base = server.address().url.ends_with("/sdapi/v1") ? "" : "/sdapi/v1";
  const Json options = server.probe(base + "/options");
  if (!options.contains("sd_model_checkpoint")) return nullptr;
  return std::make_unique<Sdapi>(server, base, options["sd_model_checkpoint"]);
}

}  // namespace blindspot
