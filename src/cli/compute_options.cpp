#include "cli/compute_options.h"

#include <regex>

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

}  // namespace blindspot
