// What the corrections of LLVM's backends are written with.
include "mvtkit/Target.td"

// What `mvt import` adds to a backend's own claims. Each entry whose triples
// match is applied, in order:
//
// - Its rules and preferences follow the imported ones, less the types that the
//   subtarget has no register for. An Expand of one type always stays.
// - The types of a register file join the imported file of that name. Those of
//   "Without" are taken out of all. Those of "Emulated" are floats that may be
//   deferred without a register, as f32 and f64 always may.
// - A field that it sets replaces the imported one, and DefaultPreference the
//   imported preferences.
// - A feature is on where the subtarget has a feature or processor of its name.
class Corrections<string name, list<string> triples> : Target<name> {
  let Triples = triples;
}

class Vectors<list<int> counts, list<ValueType> lanes> {
  list<ValueType> Fixed = !listflatten(
      !foreach(lane, lanes, !foreach(n, counts, Vec<n, lane>)));
  list<ValueType> Scalable = !listflatten(
      !foreach(lane, lanes, !foreach(n, counts, ScalableVec<n, lane>)));
}
class Longest<int count, list<ValueType> lanes, bit scalable> {
  list<ValueType> Types = !listconcat(
      Vectors<[count], lanes>.Fixed,
      !if(scalable, Vectors<[128], lanes>.Scalable, []<ValueType>));
}
defvar Powers = [1, 2, 4, 8, 16, 32, 64, 128];

// The operations that SelectionDAG's legalizer gets right, by what they need.
defvar Moves = [load, store, phi, freeze, select, call, bitcast, extractvalue,
                insertvalue, extractelement, insertelement, shufflevector];
defvar Logic = [and, or, xor, zext, sext, trunc, reduce_and, reduce_or, reduce_xor];
defvar Sums = [add, sub, icmp, switch, inttoptr, ptrmask,
               abs, smin, smax, umin, umax, scmp, ucmp, sadd_sat, ssub_sat,
               uadd_sat, usub_sat, sadd_with_overflow, ssub_with_overflow,
               uadd_with_overflow, usub_with_overflow, reduce_add, reduce_smin,
               reduce_smax, reduce_umin, reduce_umax];
defvar Bits = [shl, lshr, ashr, fshl, fshr, bswap, bitreverse, ctpop, ctlz, cttz,
               sshl_sat, ushl_sat];
defvar Products = [mul, umul_with_overflow, smul_with_overflow,
                   getelementptr, alloca];
defvar Quotients = [udiv, sdiv, urem, srem];
defvar Rows = [vector_insert, vector_extract, vector_reverse, vector_splice_left,
               vector_splice_right, vector_interleave2, vector_deinterleave2,
               vector_interleave4, vector_deinterleave4, vector_interleave8,
               vector_deinterleave8, stepvector];
defvar Lanes = [masked_load, masked_store, masked_gather, masked_scatter,
                masked_expandload, masked_compressstore];
defvar Copies = [memcpy, memmove, memset, memcpy_inline, memset_inline];
defvar Signs = [fneg, fabs, copysign, is_fpclass, arithmetic_fence];
defvar Arithmetic = [fadd, fsub, fmul, fdiv, fmuladd, fcmp, reduce_fadd];
defvar Extremes = [minimum, maximum, reduce_fminimum, reduce_fmaximum];
defvar Rounding = !listconcat(Extremes, [sqrt, floor, ceil, rint, nearbyint, ftrunc, round]);
// Its conversions of integers raise the wrong flags.
defvar Constrained = [constrained_fadd, constrained_fsub, constrained_fmul,
                      constrained_fdiv, constrained_fmuladd, constrained_fcmp,
                      constrained_fcmps, constrained_fpext, constrained_fptrunc];
defvar ConstrainedRounding = [constrained_fma, constrained_sqrt, constrained_floor,
                              constrained_ceil, constrained_rint, constrained_nearbyint,
                              constrained_trunc, constrained_round];
defvar Mathematics = [frem, powi, sin, cos, tan, asin, acos, atan, atan2, sinh,
                      cosh, tanh, pow, exp, exp2, log, log2, log10, sincos];
defvar Conversions = [fptoui, fptosi, uitofp, sitofp, fptosi_sat, fptoui_sat,
                      fpext, fptrunc];
defvar Predicated = [vp_add, vp_sub, vp_mul, vp_udiv, vp_sdiv, vp_urem, vp_srem,
                     vp_shl, vp_lshr, vp_ashr, vp_and, vp_or, vp_xor, vp_abs,
                     vp_smin, vp_smax, vp_umin, vp_umax, vp_ctpop, vp_ctlz, vp_cttz,
                     vp_bswap, vp_bitreverse, vp_fshl, vp_fshr, vp_sadd_sat,
                     vp_uadd_sat, vp_ssub_sat, vp_usub_sat, vp_fadd, vp_fsub,
                     vp_fmul, vp_fdiv, vp_fneg, vp_fabs, vp_copysign, vp_fma,
                     vp_fmuladd, vp_sqrt, vp_minnum, vp_maxnum, vp_minimum,
                     vp_maximum, vp_floor, vp_ceil, vp_rint, vp_nearbyint, vp_round,
                     vp_roundeven, vp_roundtozero, vp_trunc, vp_zext, vp_sext,
                     vp_fptoui, vp_fptosi, vp_uitofp, vp_sitofp, vp_fptrunc,
                     vp_fpext, vp_select, vp_merge, vp_icmp, vp_fcmp, vp_load,
                     vp_store, vp_gather, vp_scatter, vp_strided_load,
                     vp_strided_store, vp_reduce_add,
                     vp_reduce_and, vp_reduce_or, vp_reduce_xor, vp_reduce_smin,
                     vp_reduce_smax, vp_reduce_umin, vp_reduce_umax, vp_reduce_fadd];

// What is left to a backend whose integer registers go up to `word`. It does
// shifts and products on `pair`, and sums on `most`. Wider ones, and division
// beyond a word, are ours: that is where we gain, or where a routine is missing.
//
// With `calls`, a table that drops the libraries drops all of this: our products
// among the backend's sums are slower than either's alone. Without `strict`, the
// backend is not trusted with constrained operations.
class Deferrals<ValueType word, ValueType pair, ValueType most,
                list<Operation> except = [], bit strict = false, bit calls = true, int lanes = 1024,
                bit scalable = false, bit float_vectors = true,
                list<ValueType> reals = [f32, f64]> {
  defvar Wide = Longest<lanes, [i64], scalable>.Types;
  defvar Wider = !listconcat(Wide, [Vec<!if(!lt(lanes, 4), lanes, 4), pair>]);
  defvar Narrow = !listconcat([Vec<lanes, word>]<ValueType>, !tail(Wide));
  defvar Masks = Longest<lanes, [i1], scalable>.Types;
  defvar Pointers = !listconcat([Ptr<0>]<ValueType>, Longest<lanes, [Ptr<0>], scalable>.Types);
  defvar Real = Longest<lanes, reals, scalable>.Types;
  defvar Halves = Longest<lanes, [f16], scalable>.Types;
  defvar Brains = Longest<lanes, [bf16], scalable>.Types;
  defvar Floats = !listconcat(reals, !if(float_vectors, Real, []<ValueType>));
  defvar Half = !listconcat([f16]<ValueType>, !if(float_vectors, Halves, []<ValueType>));
  defvar Brain = !listconcat([bf16]<ValueType>, !if(float_vectors, Brains, []<ValueType>));
  defvar Long = [f80, f128, ppcf128]<ValueType>;
  defvar Any = !listconcat([f16, bf16, f32, f64]<ValueType>, Long, Real, Halves, Brains);
  defvar Library = !if(calls, Mathematics, []<Operation>);
  defvar Fixed = !listconcat(reals, Vectors<[lanes], !if(float_vectors, reals, []<ValueType>)>.Fixed);
  defvar Untrusted = !if(strict, except, !listconcat(Constrained, ConstrainedRounding));
  list<Rule> Rules = [
    Defer<!listremove(Moves, except), !listconcat([most], Wider, Masks, Pointers, Any), up_to = true, calls = calls>,
    Defer<!listremove(Logic, except), !listconcat([most], Wider, Masks), up_to = true, calls = calls>,
    Defer<!listremove(Sums, except), !listconcat([most], Wider, Pointers), up_to = true, calls = calls>,
    Defer<[ptrtoint, ptrtoaddr], [most, Ptr<0>], up_to = true, calls = calls>,
    Defer<[reduce_mul, reduce_fmul], Vectors<[lanes], !listconcat([i64]<ValueType>,
          !if(float_vectors, reals, []<ValueType>))>.Fixed, up_to = true, calls = calls>,
    Defer<!listremove(Rows, except), !listconcat(Wide, Real, Halves, Brains), up_to = true, calls = calls>,
    Defer<[get_active_lane_mask, vector_splice_left, vector_splice_right, vector_reverse],
          Masks, up_to = true, calls = calls>,
    Defer<!listremove(Lanes, except), !listconcat(Wide, !tail(Pointers), Real, Halves), up_to = true, calls = calls>,
    Defer<!listremove(!listconcat(Bits, Products), except), !listconcat([pair], Wider, Pointers),
          up_to = true, calls = calls>,
    Defer<!listremove(Quotients, except), !listconcat([word], Narrow), up_to = true, calls = calls>,
    Defer<!listremove(Signs, except), Any, up_to = true, calls = calls>,
    Defer<!listremove(Arithmetic, except), !listconcat(Floats, Half, Brain, Long), up_to = true,
          calls = calls>,
    Defer<!listremove(Rounding, except), !listconcat(Floats, Half, Brain),
          up_to = true, calls = calls>,
    // On a 16-bit float, LLVM rounds it twice.
    Defer<!listremove([fma], except), Floats, up_to = true, calls = calls>,
    Defer<!listremove(Constrained, Untrusted), !listconcat(Fixed, Long), up_to = true, calls = calls>,
    Defer<!listremove(ConstrainedRounding, Untrusted), Fixed, up_to = true, calls = calls>,
    Defer<!listremove(Library, except),
          !listconcat(reals, [f16, bf16], Vectors<[lanes], reals>.Fixed), up_to = true, calls = calls>,
    // Where lanes are taken apart, one that is out of range spoils the others.
    Defer<!listremove(Conversions, !listconcat(except, !if(strict, []<Operation>, [fptoui]<Operation>))),
          !listconcat([i64]<ValueType>, Wide, Floats, Half),
          up_to = true, calls = calls>,
    Defer<!listremove(Conversions, except), !listconcat([i64]<ValueType>, reals, Long),
          up_to = true, calls = calls>,
  ];
}
