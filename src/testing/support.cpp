#include "testing/support.h"

namespace blindspot {

TempFolder::TempFolder() {
  std::string name = fs::temp_directory_path() / "blindspot-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot make {}", name);
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace blindspot
