cmake_minimum_required(VERSION 3.25)
# LLVM's CMake package runs C feature tests, so C is enabled too.
project(MVTKit VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Table-driven value types and IR legalization for LLVM backends")

option(MVTKIT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MVTKIT_BUILD_BENCHMARKS "Offer the benchmark targets" ${PROJECT_IS_TOP_LEVEL})
option(MVTKIT_WERROR "Treat warnings as errors" OFF)
option(MVTKIT_ASSERTIONS "Keep the legalizer's assertions in any build type" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(llvm-config.cmake)
include(cmake/Build.cmake)

# Inside another project, only what that project uses is built.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(utils/Bootstrap)
add_subdirectory(lib)
add_subdirectory(utils/TableGen)
add_subdirectory(tools)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()
if(MVTKIT_BUILD_TESTS)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
if(MVTKIT_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks EXCLUDE_FROM_ALL)
endif()
