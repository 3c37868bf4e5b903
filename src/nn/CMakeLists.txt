blindspot_library(nn LINKS core hwy::hwy)
