#include "cli/version.h"

#include <sqlite3.h>

#include <opencv2/core/utility.hpp>

#include "core/error.h"
#include "core/module.h"
#include "roles/about.h"

namespace blindspot {

std::string describe_build() {
  AboutModels about;
  try {
    load_function<decltype(blindspot_about_models)>("libblindspot_models.so",
                                                    "blindspot_about_models")(about);
  } catch (const Error& error) {
    // A broken installation is when the version is wanted most.
    about = {"none", error.what()};
  }
  return fmt::format("Device:    {}\nLibraries: OpenCV {}, SQLite {}, {}", about.device,
                     cv::getVersionString(), sqlite3_libversion(), about.libraries);
}

}  // namespace blindspot
