// Written by `mvt import`.
include "mvtkit/Target.td"

def LlvmArmv6Table : Target<"llvm-armv6"> {
  let Description = "LLVM's armv6-unknown-linux-gnueabi +soft-float,+strict-align";
  let DataLayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";
  let HasUnalignedAccess = false;
  let MaxInlineStores = 4;
  let AtomicWidths = [8, 16, 32, 64];
  let Registers = [
    RegisterFile<"GPR", [i32]>,
  ];
  let Rules = [
    Legal<[umul_lohi, smul_lohi, ctlz, bswap, sadd_sat, ssub_sat], [i32]>,
    Custom<[select, fptoui, fptosi, uitofp, sitofp, abs, scmp, ucmp, cttz,
        sadd_with_overflow, ssub_with_overflow, uadd_with_overflow,
        usub_with_overflow, constrained_fptoui, constrained_fptosi], [i32]>,
    LibCall<[udiv, sdiv], [i32]>,
  ];
}
