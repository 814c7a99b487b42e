// Written by `mvt import`.
include "mvtkit/Target.td"

def LlvmMipsTable : Target<"llvm-mips"> {
  let Description = "LLVM's mips-unknown-linux-gnu mips32r2";
  let DataLayout = "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64";
  let MaxInlineStores = 8;
  let AtomicWidths = [8, 16, 32];
  let Registers = [
    RegisterFile<"GPR32", [i32]>,
    RegisterFile<"FGR32", [f32]>,
    RegisterFile<"AFGR64", [f64]>,
  ];
  let Rules = [
    Legal<[ctlz, bswap], [i32]>,
    Legal<[sqrt, arithmetic_fence, constrained_fadd, constrained_fsub,
        constrained_fmul, constrained_fdiv, constrained_sqrt], [f32, f64]>,
    Custom<[load, store, fptosi, umul_lohi, smul_lohi, constrained_fptoui,
        constrained_fptosi], [i32]>,
    Custom<[select], [i32, f32, f64]>,
    Custom<[fcmp, fabs, copysign, canonicalize, constrained_fcmp,
        constrained_fcmps], [f32, f64]>,
    Expand<[fptoui, uitofp], [i32]>,
    LibCall<[frem, lround, llround, lrint, llrint], [f32, f64]>,
  ];
}
