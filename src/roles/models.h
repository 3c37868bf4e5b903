#pragma once

#include <memory>
#include <string>

#include "roles/detector.h"
#include "roles/rephraser.h"
#include "roles/trainer.h"

namespace blindspot {

class Captioner;
class ImageEmbedder;
class Painter;
class QualityRater;
class Segmenter;
class Team;
class TextEmbedder;
struct PainterOptions;
struct PainterTuning;

struct Compute {
  std::string device = "auto";  ///< auto, cpu, cuda or cuda:N.
  int threads = 0;              ///< 0 for all.
};

/// Fills the roles that need libtorch. The one implementation is a library that is loaded on demand.
class Models {
 public:
  virtual ~Models() = default;

  virtual std::unique_ptr<Detector> detector(const fs::path& file) = 0;
  virtual std::unique_ptr<Trainer> trainer() = 0;
  virtual std::unique_ptr<Rephraser> rephraser(const RephraserOptions& options, Progress& progress) = 0;

  /// DETR by its Hugging Face id or folder, or any file that `detector` opens.
  virtual std::unique_ptr<Detector> labeller(const std::string& name, Progress& progress) = 0;
  virtual void export_onnx(const fs::path& detector, const fs::path& out) = 0;
  virtual std::unique_ptr<Segmenter> segmenter(const fs::path& onnx) = 0;
  virtual std::unique_ptr<Painter> painter(const PainterOptions& options, Progress& progress) = 0;
  virtual void tune_painter(const PainterTuning& job, Progress& progress) = 0;

  /// These take a Hugging Face id or a folder.
  virtual std::unique_ptr<Captioner> captioner(const std::string& name, Progress& progress) = 0;
  virtual std::unique_ptr<ImageEmbedder> image_embedder(const std::string& name, Progress& progress) = 0;
  virtual std::unique_ptr<TextEmbedder> text_embedder(const std::string& name, Progress& progress) = 0;
  virtual std::unique_ptr<QualityRater> quality_rater(const std::string& name, Progress& progress) = 0;
};

}  // namespace blindspot

/// That library's entry point. The caller owns the result.
extern "C" blindspot::Models* blindspot_open_models(const blindspot::Compute& compute, blindspot::Team& team);
