// umap_probe FILE SEED: prints the place of each embedding in a JSON list of them.

#include "core/json.h"
#include "metrics/umap.h"

int main(int argc, char** argv) {
  using namespace blindspot;
  if (argc != 3) return 2;
  const std::vector<Embedding> embeddings = Json::parse(read_file(argv[1]));
  Json places = Json::array();
  for (const Point& place : umap(embeddings, std::stoull(argv[2]))) places.push_back({place.x, place.y});
  fmt::print("{}", pretty(places));
}
