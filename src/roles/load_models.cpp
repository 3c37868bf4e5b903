#include "roles/load_models.h"

#include "core/module.h"
#include "core/parallel.h"
#include "core/team.h"

namespace blindspot {

std::unique_ptr<Models> load_models(const Compute& compute) {
  const int threads = compute.threads > 0 ? compute.threads : team().place().cores;
  if (threads > 0) limit_threads(threads);
  // OpenMP's idle threads spin for 200 ms by default, on cores that our other threads or programs need.
  setenv("KMP_BLOCKTIME", "1", /*replace=*/0);
  const auto open =
      load_function<decltype(blindspot_open_models)>("libblindspot_models.so", "blindspot_open_models");
  return std::unique_ptr<Models>(open({compute.device, threads}, team()));
}

}  // namespace blindspot
