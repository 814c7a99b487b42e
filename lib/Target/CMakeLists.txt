set(operations ${PROJECT_BINARY_DIR}/include/mvtkit/Target/Operations.inc)
mvtkit_bootstrap(${operations} ${PROJECT_SOURCE_DIR}/include/mvtkit/Operations.td
  -gen-operations)
add_custom_target(MVTKitOperations DEPENDS ${operations})

# Model/ is what the generator of the built-in tables needs too.
file(GLOB model CONFIGURE_DEPENDS Model/*.cpp)
mvtkit_add_objects(MVTKitTargetModel ${model})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/targets/*.td)
set(includes "")
foreach(table IN LISTS tables)
  cmake_path(GET table STEM LAST_ONLY name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/Tables/${name}.inc)
  mvtkit_tablegen(${output} ${table} -gen-target -I ${PROJECT_SOURCE_DIR}/include
    -I ${PROJECT_SOURCE_DIR}/targets GENERATOR mvt-bootstrap-tables)
  list(APPEND sources ${output})
  string(APPEND includes "#include \"Tables/${name}.inc\"\n")
endforeach()
file(CONFIGURE OUTPUT BuiltinTables.inc CONTENT "${includes}")

mvtkit_add_layer(Target MVTKit::ValueTypes
  SOURCES ${sources} $<TARGET_OBJECTS:MVTKitTargetModel>)
target_include_directories(MVTKitTarget PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(MVTKitTarget MVTKitOperations)
