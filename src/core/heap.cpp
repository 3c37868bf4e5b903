#include "core/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

namespace blindspot {

void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
}

void prefer_huge_pages() {
  constexpr std::size_t kHugePage = 2 << 20;
  constexpr std::size_t kReserved = 1 << 30;  // Addresses only: no page is used until it is touched.
  keep_freed_memory();
  void* room = std::aligned_alloc(kHugePage, kReserved);
  if (room != nullptr) madvise(room, kReserved, MADV_HUGEPAGE);
  std::free(room);
}

}  // namespace blindspot
