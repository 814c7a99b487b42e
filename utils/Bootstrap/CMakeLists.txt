# The private generator of the type and operation enums. It runs before any
# generated header exists, so it compiles the few sources that it needs for
# itself.
add_executable(mvt-bootstrap
  Bootstrap.cpp
  OperationsEmitter.cpp
  ${PROJECT_SOURCE_DIR}/utils/TableGen/ValueTypesEmitter.cpp
  ${PROJECT_SOURCE_DIR}/lib/TableGen/TypeRecord.cpp
  ${PROJECT_SOURCE_DIR}/lib/ValueTypes/VT.cpp)
target_compile_definitions(mvt-bootstrap PRIVATE MVTKIT_BOOTSTRAP)
target_include_directories(mvt-bootstrap PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(mvt-bootstrap PRIVATE
  MVTKit::LLVMHeaders LLVMTableGen LLVMSupport)
set_target_properties(mvt-bootstrap PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
mvtkit_use_precompiled_header(mvt-bootstrap)

# mvtkit_bootstrap(<output> <input.td> <flag>...)
function(mvtkit_bootstrap)
  mvtkit_tablegen(${ARGN} -I ${PROJECT_SOURCE_DIR}/include GENERATOR mvt-bootstrap)
endfunction()
