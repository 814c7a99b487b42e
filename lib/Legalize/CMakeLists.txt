mvtkit_add_layer(Legalize MVTKit::Legality)
target_include_directories(MVTKitLegalize PRIVATE ${PROJECT_SOURCE_DIR}/lib)
