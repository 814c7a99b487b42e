mvtkit_add_layer(Instances MVTKit::Target)
