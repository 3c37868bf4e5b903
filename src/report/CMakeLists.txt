blindspot_library(report LINKS metrics render roles pantor::inja)
foreach(file page.html page.css page.js)
  blindspot_embed(report ${file})
endforeach()
