mvtkit_add_layer(CodeGen MVTKit::Legalize)
