mvtkit_add_unittest(Legalize MVTKit::Fuzz)
