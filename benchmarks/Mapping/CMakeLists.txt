find_package(benchmark REQUIRED)
mvtkit_add_program(MappingBenchmark MVTKit::CodeGen benchmark::benchmark)
