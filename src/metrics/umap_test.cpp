#include "metrics/umap.h"

#include "testing/support.h"

namespace blindspot {
namespace {

TEST(Umap, FewOrEqualEmbeddingsStillGetPlaces) {
  for (const std::size_t count : {0, 1, 3, 40}) {
    const std::vector<Point> places = umap(std::vector(count, Embedding{0.6, 0.8, 0, 0}), 0);
    EXPECT_EQ(places.size(), count);
    for (const Point& place : places) EXPECT_TRUE(std::isfinite(place.x + place.y)) << count;
  }
}

}  // namespace
}  // namespace blindspot
