set(corrections ${CMAKE_CURRENT_BINARY_DIR}/Corrections.inc)
mvtkit_tablegen(${corrections} ${PROJECT_SOURCE_DIR}/targets/backends/Backends.td
  -gen-corrections -I ${PROJECT_SOURCE_DIR}/include GENERATOR mvt-bootstrap-tables)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
mvtkit_add_layer(CodeGen MVTKit::Instances MVTKit::Legalize SOURCES ${sources} ${corrections})
target_include_directories(MVTKitCodeGen PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/targets)
