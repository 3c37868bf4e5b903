#include "report/analyses.h"

namespace blindspot {

void to_json(Json& json, const Analyses& analyses) {
  json = {{"remaining", analyses.remaining}, {"fates", analyses.fates}, {"census", analyses.census}};
  if (const auto& transfer = analyses.transfer) {
    json["transfer"] = {{"model", transfer->model},
                        {"steps", transfer->steps},
                        {"real_only", transfer->real_only},
                        {"grown", transfer->grown},
                        {"gain", transfer->gain}};
  }
}

}  // namespace blindspot
