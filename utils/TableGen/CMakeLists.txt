mvtkit_add_objects(MVTKitTableGenDriver Driver.cpp TargetEmitter.cpp)
target_link_libraries(MVTKitTableGenDriver PRIVATE MVTKitTool)

# Just enough of mvt-tblgen to verify the built-in tables and turn them into
# C++. They are part of the Target layer, so this cannot link that.
add_executable(mvt-bootstrap-tables CorrectionsEmitter.cpp)
target_link_libraries(mvt-bootstrap-tables PRIVATE MVTKitTableGenDriver MVTKitTool
  MVTKitTableGenObjects MVTKitTargetModel MVTKit::ValueTypes MVTKit::LLVMTableGen)
set_target_properties(mvt-bootstrap-tables PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources CorrectionsEmitter.cpp Driver.cpp TargetEmitter.cpp)
mvtkit_add_tool(mvt-tblgen ${sources} $<TARGET_OBJECTS:MVTKitTableGenDriver>)
set_property(SOURCE LitTestsEmitter.cpp PROPERTY COMPILE_DEFINITIONS
  MVTKIT_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")

file(READ Report.html page)
file(CONFIGURE OUTPUT Report.html.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Report.html)
target_include_directories(mvt-tblgen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
