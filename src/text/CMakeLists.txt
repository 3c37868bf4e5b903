blindspot_library(text LINKS roles pantor::inja PCRE2::8BIT utf8proc::utf8proc)
foreach(name candidates caption describe manual rewrite)
  blindspot_embed(text ${PROJECT_SOURCE_DIR}/templates/${name}.txt)
endforeach()
