# libFuzzer harnesses for the parsers that we wrote. Each compiles its parser
# again with coverage, and takes the rest from the libraries.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

function(add_harness name layer)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(${name}Fuzzer ${name}Fuzzer.cpp ${ARGN})
  # What -fsanitize=fuzzer implies; that flag would not match the precompiled header.
  target_compile_options(${name}Fuzzer PRIVATE
    -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp,indirect-calls)
  target_link_options(${name}Fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name}Fuzzer PRIVATE MVTKit::${layer})
  set_target_properties(${name}Fuzzer PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  mvtkit_use_precompiled_header(${name}Fuzzer)
endfunction()

add_harness(TypeName ValueTypes lib/ValueTypes/VT.cpp)
add_harness(JSONTable Target lib/Target/JSON.cpp lib/Target/Model/Verify.cpp)
add_harness(PassParameter CodeGen tools/plugin/Plugin.cpp tools/plugin/Settings.cpp
  lib/Target/Model/Table.cpp)
set_source_files_properties(${PROJECT_SOURCE_DIR}/tools/plugin/Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS MVTKIT_VERSION="${PROJECT_VERSION}")
