#pragma once

namespace blindspot {

/// Makes the heap keep what is freed. Work that asks again and again for the same large blocks then spares a
/// fault on each of their pages.
void keep_freed_memory();

/// Asks for huge pages under the heap, which from then on keeps what is freed. For short work on much new
/// memory, where faults on small pages take a third of the time.
void prefer_huge_pages();

}  // namespace blindspot
