add_library(MVTKitTool STATIC Tool.cpp)
target_include_directories(MVTKitTool PUBLIC .)
target_link_libraries(MVTKitTool PUBLIC MVTKit::LLVMTableGen)
set_source_files_properties(Tool.cpp PROPERTIES
  COMPILE_DEFINITIONS MVTKIT_VERSION="${PROJECT_VERSION}")
mvtkit_use_precompiled_header(MVTKitTool)

# The tools look for .td files in ../include, here as when they are installed.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/mvtkit/*.td)
foreach(source IN LISTS sources ITEMS ${PROJECT_SOURCE_DIR}/targets)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${PROJECT_BINARY_DIR}/include/mvtkit/${name} SYMBOLIC)
endforeach()
