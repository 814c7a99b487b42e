mvtkit_add_layer(Eval MVTKit::Target)
