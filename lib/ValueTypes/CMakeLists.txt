set(input ${PROJECT_SOURCE_DIR}/include/mvtkit/ValueTypes.td)
set(folder ${PROJECT_BINARY_DIR}/include/mvtkit/ValueTypes)
mvtkit_bootstrap(${folder}/Enumerators.inc ${input} -gen-value-type-enumerators)
mvtkit_bootstrap(${folder}/ValueTypes.inc ${input} -gen-value-types)

mvtkit_add_layer(ValueTypes)
target_sources(MVTKitValueTypes PRIVATE
  ${folder}/Enumerators.inc ${folder}/ValueTypes.inc)
