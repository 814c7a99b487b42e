add_library(MVTKitReport STATIC Describe.cpp Lowering.cpp)
target_include_directories(MVTKitReport PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(MVTKitReport PUBLIC MVTKit::Instances MVTKit::Legalize)
mvtkit_use_precompiled_header(MVTKitReport)
