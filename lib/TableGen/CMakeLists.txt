file(GLOB sources CONFIGURE_DEPENDS *.cpp)
mvtkit_add_objects(MVTKitTableGenObjects ${sources})
mvtkit_add_layer(TableGen MVTKit::Target MVTKit::LLVMTableGen
  SOURCES $<TARGET_OBJECTS:MVTKitTableGenObjects>)
