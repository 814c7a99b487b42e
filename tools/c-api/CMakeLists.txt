add_library(MVTKitC SHARED Findings.cpp Modules.cpp Tables.cpp)
add_library(MVTKit::C ALIAS MVTKitC)
set_target_properties(MVTKitC PROPERTIES OUTPUT_NAME MVTKit EXPORT_NAME C
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(MVTKitC PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(MVTKitC SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(MVTKitC PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(MVTKitC PRIVATE MVTKit::Legalize)
target_link_options(MVTKitC PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
mvtkit_use_precompiled_header(MVTKitC)
