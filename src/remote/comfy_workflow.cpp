#include "remote/comfy_workflow.h"

#include "core/error.h"
#include "core/parse_json.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr std::uintmax_t kMaxWorkflowBytes = 4 << 20;

Json link(const char* node, int output = 0) {
  return Json::array({node, output});
}

Json node(const char* type, Json inputs) {
  return {{"class_type", type}, {"inputs", std::move(inputs)}};
}

}  // namespace

Json usual_workflow(const std::string& checkpoint, bool from_image, bool masked) {
  const Json clip = link("model", 1), vae = link("model", 2);
  Json graph{
      {"model", node("CheckpointLoaderSimple", {{"ckpt_name", checkpoint}})},
      {"positive", node("CLIPTextEncode", {{"text", "$prompt"}, {"clip", clip}})},
      {"negative", node("CLIPTextEncode", {{"text", "$negative"}, {"clip", clip}})},
      {"start", node("EmptyLatentImage", {{"width", "$width"}, {"height", "$height"}, {"batch_size", 1}})},
      {"sampler", node("KSampler", {{"model", link("model")},
                                    {"positive", link("positive")},
                                    {"negative", link("negative")},
                                    {"latent_image", link("start")},
                                    {"seed", "$seed"},
                                    {"steps", "$steps"},
                                    {"cfg", "$guidance"},
                                    {"denoise", "$strength"},
                                    {"sampler_name", "euler"},
                                    {"scheduler", "normal"}})},
      {"pixels", node("VAEDecode", {{"samples", link("sampler")}, {"vae", vae}})},
      {"save", node("SaveImage", {{"images", link("pixels")}})}};
  if (!from_image) return graph;

  graph["image"] = node("LoadImage", {{"image", "$image"}});
  graph["start"] = node("VAEEncode", {{"pixels", link("image")}, {"vae", vae}});
  if (!masked) return graph;

  // Unlike VAEEncodeForInpaint, this does not grow the mask into what is to be kept.
  graph["mask"] = node("LoadImageMask", {{"image", "$mask"}, {"channel", "red"}});
  graph["start"] = node("InpaintModelConditioning", {{"positive", link("positive")},
                                                     {"negative", link("negative")},
                                                     {"vae", vae},
                                                     {"pixels", link("image")},
                                                     {"mask", link("mask")},
                                                     {"noise_mask", true}});
  graph["sampler"]["inputs"].update(
      {{"positive", link("start", 0)}, {"negative", link("start", 1)}, {"latent_image", link("start", 2)}});
  return graph;
}

Json read_workflow(const fs::path& file) {
  const std::string text = read_text(file, kMaxWorkflowBytes);
  Json workflow = Json::accept(text) ? parse_json(text) : Json();
  const auto is_node = [](const Json& entry) {
    return entry.contains("class_type") && entry.contains("inputs");
  };
  if (!workflow.is_object() || !std::all_of(workflow.begin(), workflow.end(), is_node))
    throw Error("{} is no workflow in API format; save it from ComfyUI with Export (API)", file.string());
  if (std::none_of(workflow.begin(), workflow.end(),
                   [](const Json& entry) { return entry["class_type"] == "SaveImage"; })) {
    throw Error("{} has no SaveImage node", file.string());
  }
  return workflow;
}

bool has_gap(const Json& workflow, const std::string& gap) {
  return std::any_of(workflow.begin(), workflow.end(), [&](const Json& entry) {
    return std::find(entry["inputs"].begin(), entry["inputs"].end(), gap) != entry["inputs"].end();
  });
}

Json fill_workflow(Json workflow, const Json& values, const std::string& prefix) {
  for (Json& entry : workflow) {
    for (Json& input : entry["inputs"]) {
      if (input.is_string()) input = values.value(input.get<std::string>(), input);
    }
    if (entry["class_type"] == "SaveImage") entry["inputs"]["filename_prefix"] = prefix;
  }
  return workflow;
}

}  // namespace blindspot
