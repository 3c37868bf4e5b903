#include <random>
#include <thread>

#include "core/duration.h"
#include "core/error.h"
#include "core/hash.h"
#include "dataset/encode.h"
#include "dataset/image.h"
#include "remote/comfy_workflow.h"
#include "remote/image_protocol.h"
#include "remote/model_list.h"

namespace blindspot {
namespace {

using namespace std::chrono_literals;

constexpr int kUsualSteps = 20;
constexpr double kUsualGuidance = 7;
constexpr int kSubmissions = 3;

std::string new_uuid() {
  std::random_device bits;
  return fmt::format("{:08x}-{:04x}-4{:03x}-8{:03x}-{:04x}{:08x}", bits(), bits() >> 16, bits() >> 20,
                     bits() >> 20, bits() >> 16, bits());
}

/// What the history says of a job that has ended.
struct Ending {
  std::map<std::string, std::string> picture;  ///< The query that fetches it; empty if it made none.
  std::string failure = "it was interrupted";
};

Ending read_ending(const Json& record) {
  Ending ending;
  for (const Json& message : record.value("/status/messages"_json_pointer, Json::array())) {
    if (message.at(0) != "execution_error") continue;
    ending.failure =
        message.at(1).value("node_type", "") + ": " + message.at(1).value("exception_message", "");
  }
  for (const Json& output : record.value("outputs", Json::object())) {
    for (const Json& image : output.value("images", Json::array())) {
      if (image.value("type", "") != "output") continue;
      for (const char* field : {"filename", "subfolder", "type"}) ending.picture[field] = image.at(field);
      return ending;
    }
  }
  return ending;
}

/// ComfyUI: a graph is queued, and its pictures are fetched once the history has it.
class Comfy : public ImageProtocol {
 public:
  explicit Comfy(const Server& server) : server_(server) {
    if (const std::optional<fs::path>& file = server.address().workflow) {
      own_workflow_ = read_workflow(*file);
      model_ = file->stem().string() + '-' + digest(own_workflow_.dump()).substr(0, 8);
      return;
    }
    std::vector<std::string> checkpoints;
    server.ask({"/object_info/CheckpointLoaderSimple"}, [&](const Json& reply) {
      reply.at("/CheckpointLoaderSimple/input/required/ckpt_name/0"_json_pointer).get_to(checkpoints);
    });
    if (checkpoints.empty())
      throw Error("{0} has no checkpoint; name a workflow as {0}#workflow=FILE", server.address().url);
    model_ = choose_model(server, checkpoints);
  }

  std::string name() const override { return "comfyui:" + model_; }

  cv::Mat draw(const Drawing& drawing) const override {
    const Json workflow = workflow_for(drawing);
    // A server that is started again forgets its queue.
    for (int submission = 0; submission < kSubmissions; ++submission) {
      // A new name also makes it save again a picture that it has cached.
      const std::string id = new_uuid();
      const Json graph = fill_workflow(workflow, values_for(drawing), "blindspot/" + id);
      if (const std::optional<Ending> ending = await(submit(graph, id))) return fetch(*ending);
    }
    throw Error("{} dropped a job from its queue {} times", server_.address().url, kSubmissions);
  }

 private:
  Json workflow_for(const Drawing& drawing) const {
    const bool from_image = !drawing.image.empty(), masked = !drawing.mask.empty();
    if (own_workflow_.is_null()) return usual_workflow(model_, from_image, masked);
    const std::map<std::string, bool> needs{
        {"$prompt", true}, {"$seed", true}, {"$image", from_image}, {"$mask", masked}};
    for (const auto& [gap, needed] : needs) {
      if (has_gap(own_workflow_, gap) == needed) continue;
      throw Error("for this job, {} must have {} input that reads \"{}\"",
                  server_.address().workflow->string(), needed ? "an" : "no", gap);
    }
    return own_workflow_;
  }

  Json values_for(const Drawing& drawing) const {
    Json values{{"$prompt", drawing.prompt},
                {"$negative", drawing.negative},
                {"$seed", server_seed(drawing.seed)},
                {"$width", drawing.size.width},
                {"$height", drawing.size.height},
                {"$steps", drawing.steps.value_or(kUsualSteps)},
                {"$guidance", drawing.guidance.value_or(kUsualGuidance)},
                {"$strength", drawing.image.empty() ? 1 : drawing.strength}};
    if (!drawing.image.empty()) values["$image"] = upload(drawing.image);
    if (!drawing.mask.empty()) values["$mask"] = upload(drawing.mask);
    return values;
  }

  /// Returns the name that the server gave it.
  std::string upload(const cv::Mat& pixels) const {
    const std::string png = encode_image(pixels, ".png");
    std::string name;
    server_.ask({.path = "/upload/image", .form = {{"image", png, "blindspot-" + digest(png) + ".png"}}},
                [&](const Json& reply) { name = reply.at("name"); });
    return name;
  }

  /// Returns the job's id: `id`, but for an old server, which chooses its own.
  std::string submit(const Json& graph, std::string id) const {
    server_.ask({.path = "/prompt",
                 .body = {{"prompt", graph}, {"prompt_id", id}},
                 .arrived = [&] { return is_queued(id) || ending_of(id).has_value(); }},
                [&](const Json& reply) { id = reply.at("prompt_id"); });
    return id;
  }

  bool is_queued(const std::string& id) const {
    bool queued = false;
    server_.ask({"/queue"}, [&](const Json& queue) {
      for (const char* list : {"queue_running", "queue_pending"}) {
        for (const Json& job : queue.at(list)) queued |= job.at(1) == id;
      }
    });
    return queued;
  }

  std::optional<Ending> ending_of(const std::string& id) const {
    std::optional<Ending> ending;
    server_.ask({"/history/" + id}, [&](const Json& history) {
      if (history.contains(id)) ending = read_ending(history[id]);
    });
    return ending;
  }

  /// Nothing if the server has lost the job.
  std::optional<Ending> await(const std::string& id) const {
    const std::chrono::duration<double> patience(server_.address().timeout);
    const auto start = std::chrono::steady_clock::now();
    // A job goes from the queue to the history in one move, so in this order it is never missed.
    for (auto wait = 20ms; is_queued(id); wait = std::min(2 * wait, 320ms)) {
      if (std::chrono::steady_clock::now() - start > patience) {
        throw Error("{} has not finished an image in {}; allow more with #timeout=", server_.address().url,
                    format_duration(patience.count()));
      }
      std::this_thread::sleep_for(wait);
    }
    return ending_of(id);
  }

  cv::Mat fetch(const Ending& ending) const {
    if (ending.picture.empty())
      throw Error("{} made no image: {}", server_.address().url, server_.quoted(ending.failure));
    cv::Mat pixels;
    server_.send({.path = "/view", .query = ending.picture},
                 [&](const std::string& bytes) { pixels = decode_image(bytes, "its image"); });
    return pixels;
  }

  const Server& server_;
  std::string model_;
  Json own_workflow_;
};

}  // namespace

std::unique_ptr<ImageProtocol> try_comfy(const Server& server) {
  return server.probe("/queue").contains("queue_running") ? std::make_unique<Comfy>(server) : nullptr;
}

}  // namespace blindspot
