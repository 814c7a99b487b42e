file(GLOB sources CONFIGURE_DEPENDS *.cpp)
mvtkit_add_tool(mvt ${sources})
set_property(SOURCE Compile.cpp PROPERTY COMPILE_DEFINITIONS
  MVTKIT_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
