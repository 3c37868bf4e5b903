# libFuzzer programs for our own parsers. Only scripts/fuzz builds them.

# blindspot_fuzzer(NAME LAYER PRELUDE source...) makes fuzz_NAME from NAME.cpp. The sources are compiled again
# with sanitizers, and the linker takes them before their plain twins in LAYER.
function(blindspot_fuzzer name layer prelude)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_library(sanitized_${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(sanitized_${name} PUBLIC ${layer})
  target_compile_options(sanitized_${name} PRIVATE ${sanitize} -O1 -gline-tables-only)
  target_compile_definitions(sanitized_${name} PRIVATE _GLIBCXX_ASSERTIONS)
  get_target_property(headers ${prelude} PRECOMPILE_HEADERS)
  target_precompile_headers(sanitized_${name} PRIVATE ${headers})
  # clang-tidy reads these sources with their layer's flags.
  set_target_properties(sanitized_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE sanitized_${name})
  target_link_options(fuzz_${name} PRIVATE ${sanitize})
  target_precompile_headers(fuzz_${name} REUSE_FROM ${prelude})
endfunction()

blindspot_fuzzer(labels dataset prelude
  dataset/formats/coco*.cpp dataset/formats/cvat.cpp dataset/formats/draft.cpp dataset/formats/settle.cpp
  dataset/formats/split_lists.cpp dataset/formats/voc.cpp dataset/formats/xml.cpp dataset/formats/yolo*.cpp
  dataset/csv.cpp dataset/image_index.cpp dataset/paths.cpp dataset/tags.cpp dataset/text.cpp)
blindspot_fuzzer(images dataset prelude dataset/image_header.cpp)
blindspot_fuzzer(tokenizers text prelude
  text/byte_pairs.cpp text/character_map.cpp text/*tokenizer.cpp text/pattern.cpp text/unicode.cpp
  text/unigram.cpp text/word_pieces.cpp)
blindspot_fuzzer(weights nn prelude_torch nn/weights.cpp core/parse_json.cpp)
