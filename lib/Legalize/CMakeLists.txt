mvtkit_add_layer(Legalize MVTKit::Legality)
target_include_directories(MVTKitLegalize PRIVATE ${PROJECT_SOURCE_DIR}/lib
  ${PROJECT_SOURCE_DIR}/targets)
set_source_files_properties(Runtime/Helpers.cpp PROPERTIES
  COMPILE_DEFINITIONS MVTKIT_VERSION="${PROJECT_VERSION}")
