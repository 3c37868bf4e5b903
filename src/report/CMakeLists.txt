blindspot_library(report LINKS metrics roles)
