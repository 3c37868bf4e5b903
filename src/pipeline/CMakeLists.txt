blindspot_library(pipeline LINKS metrics render report roles text workspace)
