#include "pipeline/diagnose.h"

#include "dataset/splits.h"
#include "pipeline/score.h"

namespace blindspot {

Diagnoser::Diagnoser(const Run& run, const Dataset& dataset, SampleEmbedder& embedder)
    : run_(run),
      dataset_(dataset),
      blocks_(frame_blocks(dataset.val, run.progress)),
      looks_(measure_looks(dataset.val, run.progress)),
      training_looks_(usual_looks(dataset.train, run.progress)),
      embeddings_(embedder.embed(dataset.val)) {}

std::vector<Weakness> Diagnoser::weaknesses(const Trained& detector, std::uint64_t seed) const {
  return find_weaknesses(dataset_.val, predict_split(run_, detector, dataset_.val), dataset_.class_names(),
                         {looks_, training_looks_, embeddings_}, blocks_, seed);
}

}  // namespace blindspot
