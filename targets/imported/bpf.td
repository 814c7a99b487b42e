// Written by `mvt import`.
include "mvtkit/Target.td"

def Deferring : Feature<"defer", "Leave to the backend what it does well">;

def LlvmBpfTable : Target<"llvm-bpf"> {
  let Description = "LLVM's bpfel";
  let DataLayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128";
  let HasRuntimeLibrary = false;
  let HasCLibrary = false;
  let HasUnalignedAccess = false;
  let HasAtomicLoadStore = false;
  let HasFence = false;
  let HasByVal = false;
  let HasStructRet = false;
  let HasVarArgs = false;
  let HasDynamicAlloca = false;
  let DefaultFeatures = [Deferring];
  let SplitSignatures = true;
  let Triples = ["bpf*"];
  let MaxInlineStores = 128;
  let MaxArgumentRegisters = 5;
  let MaxReturnRegisters = 1;
  let MaxInlineLanes = 1;
  let AtomicWidths = [32, 64];
  let Registers = [
    RegisterFile<"GPR32", [i32]>,
    RegisterFile<"GPR", [i64]>,
  ];
  let Rules = [
    Legal<[bswap], [i64]>,
    Custom<[sdiv, srem], [i32, i64]>,
    Promote<[bswap], [i32], i64>,
    Defer<[load, store, phi, freeze, select, call, bitcast, extractvalue,
        insertvalue, extractelement, insertelement, shufflevector, and, or, xor,
        zext, sext, trunc, reduce_and, reduce_or, reduce_xor, add, sub, icmp,
        switch, inttoptr, ptrmask, abs, smin, smax, umin, umax, scmp, ucmp,
        sadd_sat, ssub_sat, uadd_sat, usub_sat, sadd_with_overflow,
        ssub_with_overflow, uadd_with_overflow, usub_with_overflow, reduce_add,
        reduce_smin, reduce_smax, reduce_umin, reduce_umax, shl, lshr, ashr,
        fshl, fshr, bswap, bitreverse, ctpop, ctlz, cttz, sshl_sat, ushl_sat,
        mul, getelementptr, udiv, urem], [i64], when = [Deferring], up_to =
        true>,
    Expand<[sdiv, srem], [i32, i64]>,
    Expand<[atomicrmw], [i32, i64]>,
    Legal<[atomicrmw_xchg, atomicrmw_add, atomicrmw_sub, atomicrmw_and,
        atomicrmw_or, atomicrmw_xor], [i32, i64]>,
    Legal<[usub_with_overflow], [i32]>,
  ];
}
