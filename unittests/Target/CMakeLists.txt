mvtkit_add_unittest(Target MVTKit::TableGen)
mvtkit_tablegen(Everything.inc Everything.td -gen-target TARGET TargetTests)
mvtkit_tablegen(Everything.json Everything.td -gen-json TARGET TargetTests)
set_source_files_properties(FormsTest.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BINARY_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")
