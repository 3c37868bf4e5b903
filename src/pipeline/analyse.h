#pragma once

#include "pipeline/rounds.h"
#include "report/analyses.h"

namespace blindspot {

// These come after the run's last choice, and so may read test.

/// The images and boxes for the report. They refer to the setting's dataset and to `grown`.
Exhibits gather_exhibits(const Setting& setting, const Grown& grown, const Summary& summary,
                         SampleEmbedder& embedder);

Analyses analyse(const Setting& setting, const Grown& grown, const Exhibits& exhibits);

}  // namespace blindspot
