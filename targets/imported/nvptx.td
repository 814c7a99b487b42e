// Written by `mvt import`.
include "mvtkit/Target.td"

defvar Ints = [i1, i16, i32, i64];
defvar Floats = [f16, f32, f64, bf16];

def LlvmNvptxTable : Target<"llvm-nvptx"> {
  let Description = "LLVM's nvptx64";
  let DataLayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
  let HasRuntimeLibrary = false;
  let HasCLibrary = false;
  let HasUnalignedAccess = false;
  let StackAlignment = 8;
  let MaxInlineStores = 128;
  let AtomicWidths = [8, 16, 32, 64];
  let Registers = [
    RegisterFile<"B1", [i1]>,
    RegisterFile<"B16", [i16, bf16, f16]>,
    RegisterFile<"B32", [i32, f32, v4i8, v2i16, v2f16, v2bf16]>,
    RegisterFile<"B64", [i64, f64]>,
  ];
  let Preferences = [
    Prefer<PromoteLanes, [v2i8]>,
    Prefer<Scalarize, [v8i1, v16i1, v32i1, v64i1, v128i1, v256i1, v512i1,
        v1024i1, v2048i1, v4096i1, v128i2, v256i2, v64i4, v128i4]>,
  ];
  let Rules = [
    Legal<[abs, smin, smax, umin, umax], [i16, i32, i64]>,
    Legal<[umul_lohi, smul_lohi], [i16, i32, i64, v2i16]>,
    Legal<[ctpop, ctlz], [i32]>,
    Legal<[bitreverse], [i32, i64]>,
    Legal<[floor, ceil, rint, nearbyint, ftrunc, roundeven], [f16, f32, f64]>,
    Legal<[arithmetic_fence, pow], !listconcat(Floats, [v2f16, v2bf16])>,
    Legal<[lround, llround, lrint, llrint], [f16, bf16]>,
    Legal<[tanh, exp2], [f32]>,
    Legal<[fabs, sqrt, fma, minnum, maxnum, minimumnum, maximumnum, sin, cos],
        [f32, f64]>,
    Legal<[canonicalize], [bf16, v2f16, v2bf16]>,
    Legal<[stepvector], [v4i8, v2i16]>,
    Custom<[select, load, store], [i1]>,
    Custom<[fptoui, fptosi, uitofp, sitofp], [i16, i32, i64]>,
    Custom<[bswap], [i16, i32, i64, v2i16]>,
    Custom<[ctpop, ctlz], [i64]>,
    Custom<[frem, copysign, round], [f32, f64]>,
    Custom<[fpext], [f32, f64], from = Floats>,
    Custom<[fptrunc], [f32, bf16], from = Floats>,
    Custom<[add, sub, mul, urem, srem, shl, abs, smin, smax, umin, umax],
        [v2i16]>,
    Custom<[insertelement, shufflevector], [v4i8]>,
    Custom<[extractelement], [v4i8, v2i16, v2f16, v2bf16]>,
    Promote<[ctpop, ctlz], [i16], i32>,
    Promote<[tan, asin, acos, atan, atan2, sinh, cosh], [f16], f32>,
    Promote<[fadd, fsub, fmul, fdiv, frem, fcmp, fabs, sqrt, minnum, maxnum,
        minimumnum, maximumnum, round, sin, cos, tanh, exp2], [f16, bf16], f32>,
    Promote<[fma, floor, ceil, rint, nearbyint, ftrunc, roundeven], [bf16],
        f32>,
    Promote<[fma], [f16], f64>,
    Expand<[add, sub, mul, udiv, sdiv, urem, srem, shl], [i1, v4i8]>,
    Expand<[lshr, ashr, fptoui, fptosi, uitofp, sitofp, icmp], [i1, v4i8,
        v2i16]>,
    Expand<[fneg], [f16, bf16, v2f16, v2bf16]>,
    Expand<[insertelement, shufflevector], [v2i16, v2f16, v2bf16]>,
    Expand<[fadd, fsub, fmul, fdiv, fcmp], [v2f16, v2bf16]>,
    Expand<[select], [v4i8]>,
    LibCall<[lround, llround, lrint, llrint], [f32, f64]>,
    Expand<[lround, lrint], [i1, i16, v4i8, v2i16]>,
    Expand<[llround, llrint], [i1, i16, i32, v4i8, v2i16]>,
  ];
}
