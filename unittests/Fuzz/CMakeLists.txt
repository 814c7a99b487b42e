mvtkit_add_unittest(Fuzz MVTKit::Fuzz)
