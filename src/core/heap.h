#pragma once

namespace blindspot {

/// Asks for huge pages under the heap, which from then on keeps what is freed. For short work on much new
/// memory, where faults on small pages take a third of the time.
void prefer_huge_pages();

}  // namespace blindspot
