// Written by `mvt import`.
include "mvtkit/Target.td"

def LlvmWasm32Table : Target<"llvm-wasm32"> {
  let Description = "LLVM's wasm32";
  let DataLayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20";
  let MaxInlineStores = 8;
  let AtomicWidths = [8, 16, 32, 64];
  let Registers = [
    RegisterFile<"I32", [i32]>,
    RegisterFile<"I64", [i64]>,
    RegisterFile<"F32", [f32]>,
    RegisterFile<"F64", [f64]>,
  ];
  let Rules = [
    Legal<[ctpop, ctlz, cttz], [i32, i64]>,
    Legal<[fabs, copysign, sqrt, minimum, maximum, floor, ceil, rint, nearbyint,
        ftrunc, roundeven, arithmetic_fence], [f32, f64]>,
    Custom<[fptosi_sat, fptoui_sat], [i32, i64]>,
    Custom<[load, store], [i32, i64, f32, f64]>,
    LibCall<[frem, lround, llround, lrint, llrint], [f32, f64]>,
    Expand<[fcmp_one, fcmp_ord, fcmp_uno, fcmp_ueq, fcmp_ugt, fcmp_uge,
        fcmp_ult, fcmp_ule], [f32, f64]>,
  ];
}
