mvtkit_add_unittest(Legalize MVTKit::Fuzz MVTKit::C)
target_include_directories(LegalizeTests PRIVATE ${PROJECT_SOURCE_DIR}/lib)
