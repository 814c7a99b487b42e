mvtkit_add_layer(Legality MVTKit::Target)
target_include_directories(MVTKitLegality PRIVATE ${PROJECT_SOURCE_DIR}/lib
  ${PROJECT_SOURCE_DIR}/targets)
