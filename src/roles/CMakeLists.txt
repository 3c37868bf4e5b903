blindspot_library(roles LINKS dataset)
