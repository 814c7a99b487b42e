add_library(MVTKitPlugin MODULE Plugin.cpp Settings.cpp)
set_target_properties(MVTKitPlugin PROPERTIES PREFIX "")
target_link_libraries(MVTKitPlugin PRIVATE MVTKit::CodeGen)
# Export the entry point alone: the host may hold its own copy of MVTKit.
target_link_options(MVTKitPlugin PRIVATE LINKER:--exclude-libs,ALL)
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS MVTKIT_VERSION="${PROJECT_VERSION}")
mvtkit_use_precompiled_header(MVTKitPlugin)
