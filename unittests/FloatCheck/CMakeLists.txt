mvtkit_add_program(mvt-float-check MVTKit::Legalize MVTKitTool)
add_dependencies(MVTKitUnitTests mvt-float-check)
