mvtkit_add_unittest(ValueTypes MVTKit::ValueTypes)
