#pragma once

#include "core/error.h"
#include "roles/models.h"
#include "roles/painter.h"
#include "roles/perception.h"

namespace blindspot {

/// Fills no role, as when no weights can be had. A test overrides the ones that it needs.
struct NoModels : Models {
  std::unique_ptr<Detector> detector(const fs::path&) override { throw Error("no detector here"); }
  std::unique_ptr<Trainer> trainer() override { throw Error("no trainer here"); }
  std::unique_ptr<Rephraser> rephraser(const RephraserOptions&, Progress&) override {
    throw Error("no rephraser here");
  }
  std::unique_ptr<Detector> labeller(const std::string&, Progress&) override {
    throw Error("no labeller here");
  }
  void export_onnx(const fs::path&, const fs::path&) override { throw Error("no export_onnx here"); }
  std::unique_ptr<Segmenter> segmenter(const fs::path&) override { throw Error("no segmenter here"); }
  std::unique_ptr<Painter> painter(const PainterOptions&, Progress&) override {
    throw Error("no painter here");
  }
  void tune_painter(const PainterTuning&, Progress&) override { throw Error("no tune_painter here"); }
  std::unique_ptr<Captioner> captioner(const std::string&, Progress&) override {
    throw Error("no captioner here");
  }
  std::unique_ptr<ImageEmbedder> image_embedder(const std::string&, Progress&) override {
    throw Error("no image_embedder here");
  }
  std::unique_ptr<TextEmbedder> text_embedder(const std::string&, Progress&) override {
    throw Error("no text_embedder here");
  }
  std::unique_ptr<QualityRater> quality_rater(const std::string&, Progress&) override {
    throw Error("no quality_rater here");
  }
};

}  // namespace blindspot
