#pragma once

#include "report/summary.h"

namespace blindspot {

inline Summary example_summary() {
  return {.dataset = "roads",
          .test = {.images = 200},
          .classes = {"car"},
          .arms = {{"real_only", 700, "real_only.safetensors", {.ap = 0.27}, 0.28, {{1, 9}, {700, 2}}},
                   {"grown", 700, "grown.safetensors", {.ap = 0.31}, 0.33, {{1, 9}, {700, 3}}}},
          .gain = {.overall = {0.04, 0.02, 0.06}},
          .handed_back = "grown"};
}

}  // namespace blindspot
