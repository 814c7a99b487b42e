// Written by `mvt import`.
include "mvtkit/Target.td"

def LlvmPowerpcTable : Target<"llvm-powerpc"> {
  let Description = "LLVM's powerpc-unknown-linux-gnu ppc +invariant-function-descriptors,+crbits";
  let DataLayout = "E-m:e-p:32:32-Fn32-i64:64-n32";
  let StackAlignment = 16;
  let MaxInlineStores = 8;
  let AtomicWidths = [8, 16, 32];
  let Registers = [
    RegisterFile<"CRBITRC", [i1]>,
    RegisterFile<"GPRC", [i32]>,
    RegisterFile<"F4RC", [f32]>,
    RegisterFile<"F8RC", [f64]>,
  ];
  let Rules = [
    Legal<[umul_lohi, smul_lohi, ctlz, bitreverse], [i32]>,
    Legal<[constrained_fptrunc], [f32], from = [f32, f64]>,
    Legal<[fabs, fma, arithmetic_fence, constrained_fadd, constrained_fsub,
        constrained_fmul, constrained_fdiv, constrained_fma, constrained_fcmp,
        constrained_fcmps], [f32, f64]>,
    Legal<[constrained_fpext], [f64], from = [f32, f64]>,
    Custom<[load, store], [i1]>,
    Custom<[fptosi, ucmp, fshl, fshr, sadd_with_overflow, ssub_with_overflow,
        uadd_with_overflow, usub_with_overflow, constrained_fptosi], [i32]>,
    Expand<[add, sub, mul, udiv, sdiv, shl, lshr, ashr, fptosi, icmp], [i1]>,
    Expand<[urem, srem, fptoui, uitofp, sitofp], [i1, i32]>,
    LibCall<[frem, lround, llround, lrint, llrint], [f32, f64]>,
    Expand<[fcmp_oge, fcmp_ole, fcmp_one, fcmp_ueq, fcmp_ugt, fcmp_ult], [f32,
        f64]>,
  ];
}
