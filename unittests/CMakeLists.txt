find_package(GTest REQUIRED)
add_custom_target(MVTKitUnitTests)

# mvtkit_add_unittest(<layer> <library>...)
# Builds the sources in the current folder as <layer>Tests, which lit runs.
function(mvtkit_add_unittest layer)
  mvtkit_add_program(${layer}Tests ${ARGN} GTest::gmock GTest::gtest_main)
  set_target_properties(${layer}Tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(MVTKitUnitTests ${layer}Tests)
endfunction()

mvtkit_add_subdirectories()
