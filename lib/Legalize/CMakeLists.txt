mvtkit_add_layer(Legalize MVTKit::Target)
target_include_directories(MVTKitLegalize PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
