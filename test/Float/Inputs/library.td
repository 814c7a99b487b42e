// A core whose rules ask for a library routine wherever there is one.
include "mvtkit/Target.td"

def Library : Target<"library"> {
  let Registers = [RegisterFile<"GPR", [i32, i64]>];
  let Rules = [
    LibCall<[fadd, fsub, fmul, fdiv, frem, fcmp, fpext, fptrunc, sitofp, uitofp,
             fptosi, fptoui, fabs, frexp, modf, ldexp, lround, powi],
            [f32, f64]>
  ];
}
