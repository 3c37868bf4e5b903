#pragma once

#include <memory>

#include "remote/server.h"
#include "roles/painter.h"

namespace blindspot {

/// A request at a size that the server takes, with a mask of 0 and 255 alone.
struct Drawing : PaintRequest {
  std::optional<int> steps;
  std::optional<double> guidance;
};

/// How one kind of server is asked for one picture. Any thread may call it.
class ImageProtocol {
 public:
  virtual ~ImageProtocol() = default;

  /// The protocol and the model, but not where they are: "sdapi:v1-5-pruned".
  virtual std::string name() const = 0;
  virtual bool takes_seeds() const { return true; }
  /// The size to ask for in place of `wanted`. Every latent model can make a multiple of 64.
  virtual cv::Size nearest_size(cv::Size wanted) const;
  virtual cv::Mat draw(const Drawing& drawing) const = 0;
};

// Each gives null if the server does not speak that protocol, and keeps `server`.
std::unique_ptr<ImageProtocol> try_sdapi(const Server& server);
std::unique_ptr<ImageProtocol> try_comfy(const Server& server);
std::unique_ptr<ImageProtocol> try_openai_images(const Server& server);

}  // namespace blindspot
