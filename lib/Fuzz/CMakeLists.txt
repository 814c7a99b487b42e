mvtkit_add_layer(Fuzz MVTKit::Target)
