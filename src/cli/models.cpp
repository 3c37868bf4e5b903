#include "cli/models.h"

#include <regex>

#include "core/error.h"
#include "core/module.h"
#include "core/parallel.h"

namespace blindspot {

void add_compute_options(CLI::App& command, Compute& compute) {
  command.add_option("--device", compute.device, "auto, cpu, cuda or cuda:N")
      ->check([](const std::string& name) {
        return std::regex_match(name, std::regex(R"(auto|cpu|cuda(:\d\d?)?)"))
                   ? ""
                   : name + " is not auto, cpu, cuda or cuda:N";
      });
  command.add_option("--threads", compute.threads, "Threads to use; 0 for all")->check(CLI::Range(0, 1024));
}

std::unique_ptr<Models> load_models(const Compute& compute) {
  if (compute.threads > 0) limit_threads(compute.threads);
  // OpenMP's idle threads spin for 200 ms by default, on cores that our other threads or programs need.
  setenv("KMP_BLOCKTIME", "1", /*replace=*/0);
  void* entry = load_module("libblindspot_models.so", "blindspot_open_models");
  return std::unique_ptr<Models>(reinterpret_cast<decltype(&blindspot_open_models)>(entry)(compute));
}

}  // namespace blindspot
