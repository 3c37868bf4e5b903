#include "cli/review_options.h"

#include "pipeline/embed.h"
#include "pipeline/review.h"

namespace blindspot {

void add_review_options(CLI::App& command, GrowOptions& options) {
  const auto read = [&options](const std::vector<fs::path>& files) {
    for (const fs::path& file : files) options.rejected.merge(read_rejections(file));
  };
  command
      .add_option_function<std::vector<fs::path>>(
          "--reject", read, "A list, saved from the report, of synthetic images to drop")
      ->allow_extra_args(false)
      ->type_name("FILE")
      ->group("Report");
  command.add_option("--embedder", options.embedder, kEmbedderHelp)->group("Report");
  command
      .add_option("--transfer", options.transfer,
                  "Also train this model with and without the synthetic images")
      ->type_name("MODEL")
      ->group("Report");
}

}  // namespace blindspot
