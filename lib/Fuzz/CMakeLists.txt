mvtkit_add_layer(Fuzz MVTKit::Eval MVTKit::Instances MVTKit::Legalize)
