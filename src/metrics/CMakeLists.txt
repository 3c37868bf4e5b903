blindspot_library(metrics LINKS dataset)
