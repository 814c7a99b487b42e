mvtkit_add_layer(Fuzz MVTKit::Legalize)
