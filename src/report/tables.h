#pragma once

#include "report/analyses.h"
#include "report/page.h"

namespace blindspot {

// The tables of the two papers' analyses. Each is null where the run has nothing for it.

/// By class and by each tag: the real and synthetic counts, beside the AP of the control and of grown.
std::vector<Block> census_tables(const Census& census, const Summary& summary);

Block fates_table(const Fates& fates, const std::string& control);
Block transfer_table(const std::optional<Transfer>& transfer);

// These draw the parts of Summary::extra with the same names.
Block edgeness_chart(const Json& extra);
Block diversity_table(const Json& extra);
Block words_chart(const Json& extra);
Block comparison_chart(const Json& extra);

}  // namespace blindspot
