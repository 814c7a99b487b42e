file(GLOB sources CONFIGURE_DEPENDS *.cpp)
mvtkit_add_tool(mvt ${sources})
