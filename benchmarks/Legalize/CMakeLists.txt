find_package(benchmark REQUIRED)
mvtkit_add_program(LegalizeBenchmark MVTKit::Legalize MVTKit::TableGen benchmark::benchmark)
set_source_files_properties(Legalize.cpp PROPERTIES
  COMPILE_DEFINITIONS SOURCE_DIR="${PROJECT_SOURCE_DIR}")
