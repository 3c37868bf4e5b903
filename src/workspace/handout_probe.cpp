// Under mpirun: how many items a second the leader can hand out and store, when making them takes no time.
// Usage: handout_probe FOLDER ITEMS BATCH

#include <chrono>
#include <thread>

#include "core/launch.h"
#include "core/team.h"
#include "workspace/workspace.h"

int main(int /*argc*/, char** argv) {
  using namespace blindspot;
  Progress silent;
  join_team("", silent);
  {
    Workspace workspace(argv[1], "probe");
    std::vector<Item> items;
    for (std::size_t left = std::stoul(argv[2]); left > 0; --left) items.push_back({{"item", left}});
    const Json record = std::vector<double>(100, 0.1);  // As long as that of an image with fifteen boxes.

    const auto start = std::chrono::steady_clock::now();
    workspace.each(items, {std::stoul(argv[3]), silent, ""}, [&](const auto& some) {
      // So that nearly all come as messages.
      if (team().leads()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
      return Json(some.size(), record);
    });
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (team().leads()) fmt::print("{:.0f}\n", items.size() / taken.count());
  }
  leave_team(0);
}
