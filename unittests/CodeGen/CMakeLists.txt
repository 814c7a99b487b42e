mvtkit_add_unittest(CodeGen MVTKit::CodeGen)
