blindspot_library(pipeline LINKS metrics render report roles workspace)
