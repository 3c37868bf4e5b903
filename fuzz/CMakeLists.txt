# libFuzzer programs for our own parsers. Only scripts/fuzz builds them.

# blindspot_fuzzer(NAME LAYER PRELUDE source...) makes fuzz_NAME from NAME.cpp. The sources are compiled again
# with sanitizers, and the linker takes them before their plain twins in LAYER.
function(blindspot_fuzzer name layer prelude)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp ${sources})
  target_link_libraries(fuzz_${name} PRIVATE ${layer})
  target_compile_options(fuzz_${name} PRIVATE ${sanitize} -O1 -gline-tables-only)
  target_compile_definitions(fuzz_${name} PRIVATE _GLIBCXX_ASSERTIONS)
  target_link_options(fuzz_${name} PRIVATE ${sanitize})
  get_target_property(headers ${prelude} PRECOMPILE_HEADERS)
  target_precompile_headers(fuzz_${name} PRIVATE ${headers})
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
