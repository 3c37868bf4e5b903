#pragma once

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/base64.h"
#include "core/hash.h"
#include "dataset/encode.h"
#include "dataset/image.h"
#include "remote/stand_in_test.h"
#include "roles/painter.h"

// Stand-ins with the defaults and the traps of each real image server, around a model that is no network.
namespace blindspot {

struct ImageServer : StandIn {
  /// Blotches that depend on the prompt and the seed alone.
  static cv::Mat blotches(const std::string& prompt, std::uint64_t seed, cv::Size size) {
    cv::Mat pixels(4, 4, CV_8UC3);
    cv::RNG(stable_hash(prompt, seed)).fill(pixels, cv::RNG::UNIFORM, 0, 256);
    cv::resize(pixels, pixels, size);
    return pixels;
  }

  static cv::Mat decoded(const std::string& bytes, int mode = cv::IMREAD_COLOR) {
    return cv::imdecode(std::vector<uchar>(bytes.begin(), bytes.end()), mode);
  }

  std::string paint(PaintRequest job) {
    ++painted[job.seed];
    if (fixed_seed) job.seed = 42;
    if (random_seed) job.seed = posts;
    cv::Mat pixels = blotches(job.prompt, job.seed, fixed_size.value_or(job.size));
    if (!job.image.empty() && !deaf_to_images)
      cv::addWeighted(pixels, job.strength, job.image, 1 - job.strength, 0, pixels);
    // What is kept passes through a VAE.
    if (!job.mask.empty() && !deaf_to_masks)
      cv::Mat(job.image + cv::Scalar::all(3)).copyTo(pixels, job.mask < 128);
    return encode_image(pixels, ".png");
  }

  std::map<std::uint64_t, int> painted;  ///< By seed.
  bool fixed_seed = false, random_seed = false, deaf_to_images = false, deaf_to_masks = false;
  std::optional<cv::Size> fixed_size;
};

inline void serve_sdapi(ImageServer& server) {
  server.get("/sdapi/v1/options", Json{{"sd_model_checkpoint", "v1-5.safetensors [6ce0161689]"}});
  server.get("/sdapi/v1/sd-models", Json::array({{{"model_name", "v1-5"}}, {{"model_name", "xl"}}}));
  server.post("/sdapi/v1/(txt|img)2img", [&server](const auto& request, auto& response) {
    const Json body = Json::parse(request.body);
    PaintRequest job{.prompt = body.at("prompt"),
                     .size = {body.value("width", 512), body.value("height", 512)},
                     .seed = static_cast<std::uint64_t>(body.value("seed", -1)),
                     .strength = body.value("denoising_strength", 0.75)};
    job.prompt += body.value("/override_settings/sd_model_checkpoint"_json_pointer, "");
    if (request.path.ends_with("img2img"))
      job.image = server.decoded(from_base64(body.at("init_images").at(0).get<std::string>()));
    if (body.contains("mask")) {
      job.mask = server.decoded(from_base64(body["mask"].get<std::string>()), cv::IMREAD_UNCHANGED);
      if (job.mask.channels() == 4) cv::extractChannel(job.mask, job.mask, 3);
      EXPECT_EQ(body.value("mask_blur", 4), 0);
      EXPECT_FALSE(body.value("inpaint_full_res", true));
    }
    server.reply(response,
                 {{"images", {to_base64(server.paint(job))}}, {"parameters", body}, {"info", "{}"}});
  });
}

/// `owner` is "vllm", "local" for stable-diffusion.cpp, or "system" for OpenAI.
inline void serve_openai_images(ImageServer& server, const std::string& model, const std::string& owner) {
  server.get("/v1/models", Json{{"data", Json::array({{{"id", model}, {"owned_by", owner}}})}});
  server.post(
      "/v1/images/(generations|edits)", [=, &server](const StandIn::Request& request, auto& response) {
        const bool edits = request.path.ends_with("edits");
        Json fields = edits ? Json::object() : Json::parse(request.body);
        for (const auto& [name, field] : request.form.fields) {
          const Json number = Json::parse(field.content, nullptr, false);
          fields[name] = number.is_number() ? number : Json(field.content);
        }
        PaintRequest job{.prompt = fields.at("prompt")};
        const std::string size = fields.at("size");
        job.size = {std::stoi(size), std::stoi(size.substr(size.find('x') + 1))};
        if (edits) job.image = server.decoded(request.form.get_file("image").content);
        const std::string mask = request.form.get_file(owner == "vllm" ? "mask_image" : "mask").content;
        if (!mask.empty()) job.mask = server.decoded(mask, cv::IMREAD_GRAYSCALE);

        if (owner == "system") {
          for (const char* known : {"model", "prompt", "n", "size"}) fields.erase(known);
          if (!fields.empty() || std::min(job.size.width, job.size.height) != 1024)
            return server.reply(response, {{"error", {{"message", "Unknown parameter or size"}}}}, 400);
          if (!mask.empty()) cv::extractChannel(~server.decoded(mask, cv::IMREAD_UNCHANGED), job.mask, 3);
          fields = {{"seed", server.posts.load()}, {"strength", 1}};
        } else if (owner == "local") {
          std::smatch extra;
          const std::string prompt = job.prompt;
          const bool has =
              std::regex_search(prompt, extra, std::regex("<sd_cpp_extra_args>(.*?)</sd_cpp_extra_args>"));
          fields = has ? Json::parse(extra.str(1)) : Json::object();
          if (has) job.prompt = extra.prefix();
          if (mask.empty()) job.image.release();  // It is only a reference then.
        }
        job.seed = fields.value("seed", 42);
        job.strength = fields.value("strength", 0.75);
        server.reply(response, {{"data", Json::array({{{"b64_json", to_base64(server.paint(job))}}})}});
      });
}

/// ComfyUI, whose jobs stay in the queue until it has been looked at once.
class ComfyServer {
 public:
  explicit ComfyServer(ImageServer& server) : server_(server) {
    server.get(
        "/object_info/CheckpointLoaderSimple",
        R"({"CheckpointLoaderSimple": {"input": {"required": {"ckpt_name": [["v1-5.ckpt"], {}]}}}})"_json);
    server.post("/upload/image", locked([this](const auto& request, auto& response) {
                  const std::string name = fmt::format("renamed ({}).png", files_.size());
                  files_[name] = request.form.get_file("image").content;
                  StandIn::reply(response, {{"name", name}, {"subfolder", ""}, {"type", "input"}});
                }));
    server.post("/prompt", locked([this](const auto& request, auto& response) {
                  const Json body = Json::parse(request.body);
                  validate(body.at("prompt"));
                  if (!std::exchange(restarts, false))
                    queue_.push_back({0, body.at("prompt_id"), body["prompt"]});
                  StandIn::reply(response,
                                 {{"prompt_id", body["prompt_id"]}, {"node_errors", Json::object()}});
                }));
    server.get("/queue", locked([this](const auto&, auto& response) {
                 StandIn::reply(response, {{"queue_running", Json::array()}, {"queue_pending", queue_}});
                 for (const Json& job : std::exchange(queue_, Json::array())) run(job[1], job[2]);
               }));
    server.get("/history/(.+)", locked([this](const StandIn::Request& request, auto& response) {
                 const std::string id = request.matches[1];
                 StandIn::reply(response, history_.contains(id) ? Json{{id, history_[id]}} : Json::object());
               }));
    server.get("/view", locked([this](const StandIn::Request& request, auto& response) {
                 response.set_content(files_.at(request.get_param_value("subfolder") + '/' +
                                                request.get_param_value("filename")),
                                      "image/png");
               }));
  }

  std::atomic<bool> runs_out_of_memory = false;
  bool restarts = false;

 private:
  StandIn::Handler locked(const StandIn::Handler& handler) {
    return [this, handler](const auto& request, auto& response) {
      const std::scoped_lock lock(mutex_);
      handler(request, response);
    };
  }

  /// Each node must have its required inputs, and each link must lead to an output of the right type.
  static void validate(const Json& graph) {
    static const Json kNodes = R"({
      "CheckpointLoaderSimple": [{"ckpt_name": "string"}, "MODEL", "CLIP", "VAE"],
      "CLIPTextEncode": [{"text": "string", "clip": "CLIP"}, "CONDITIONING"],
      "EmptyLatentImage": [{"width": "number", "height": "number", "batch_size": "number"}, "LATENT"],
      "LoadImage": [{"image": "string"}, "IMAGE", "MASK"],
      "LoadImageMask": [{"image": "string", "channel": "string"}, "MASK"],
      "VAEEncode": [{"pixels": "IMAGE", "vae": "VAE"}, "LATENT"],
      "InpaintModelConditioning": [{"positive": "CONDITIONING", "negative": "CONDITIONING", "vae": "VAE",
        "pixels": "IMAGE", "mask": "MASK", "noise_mask": "boolean"}, "CONDITIONING", "CONDITIONING", "LATENT"],
      "KSampler": [{"model": "MODEL", "seed": "number", "steps": "number", "cfg": "number",
        "sampler_name": "string", "scheduler": "string", "positive": "CONDITIONING",
        "negative": "CONDITIONING", "latent_image": "LATENT", "denoise": "number"}, "LATENT"],
      "VAEDecode": [{"samples": "LATENT", "vae": "VAE"}, "IMAGE"],
      "SaveImage": [{"images": "IMAGE", "filename_prefix": "string"}]})"_json;
    const auto kind_of = [&](const Json& node) {
      return kNodes.at(node.at("class_type").get<std::string>());
    };
    for (const Json& node : graph) {
      const Json required = kind_of(node)[0];
      for (const auto& [name, type] : required.items()) {
        const Json& input = node.at("inputs").at(name);
        const Json given = input.is_array()
                               ? kind_of(graph.at(input[0].get<std::string>())).at(1 + input[1].get<int>())
                               : Json(input.type_name());
        if (given != type) throw Error("{} is of the wrong type", name);
      }
    }
  }

  void run(const std::string& id, const Json& graph) {
    if (runs_out_of_memory) {
      history_[id] =
          R"({"outputs": {}, "status": {"status_str": "error", "messages": [["execution_start", {}],
        ["execution_error", {"node_type": "KSampler", "exception_message": "Out of memory\n"}]]}})"_json;
      return;
    }
    const auto inputs = [&](const Json& link) { return graph[link[0].get<std::string>()]["inputs"]; };
    const Json sampler = (*std::find_if(graph.begin(), graph.end(), [](const Json& node) {
      return node["class_type"] == "KSampler";
    }))["inputs"];
    const Json start = inputs(sampler["latent_image"]);
    PaintRequest job{.prompt = inputs(start.value("positive", sampler["positive"]))["text"],
                     .size = {start.value("width", 0), start.value("height", 0)},
                     .seed = sampler["seed"],
                     .strength = sampler["denoise"]};
    if (start.contains("pixels")) {
      job.image = ImageServer::decoded(files_.at(inputs(start["pixels"])["image"]));
      job.size = job.image.size();
    }
    if (start.contains("mask")) {
      EXPECT_EQ(inputs(start["mask"])["channel"], "red");
      cv::extractChannel(ImageServer::decoded(files_.at(inputs(start["mask"])["image"])), job.mask, 2);
    }
    files_["a & b/" + id] = server_.paint(job);
    history_[id]["outputs"]["1"]["images"][0] = {{"filename", "p"}, {"subfolder", ""}, {"type", "temp"}};
    history_[id]["outputs"]["9"]["images"][0] = {
        {"filename", id},
        {"subfolder", "a & b"},
        {"type", "output"},
        {"metadata", {{"kind", "image"}, {"width", job.size.width}}}};
  }

  ImageServer& server_;
  std::mutex mutex_;
  std::map<std::string, std::string> files_;
  Json queue_ = Json::array(), history_ = Json::object();
};

}  // namespace blindspot
