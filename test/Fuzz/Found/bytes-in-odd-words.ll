; A byte at a fixed place in a slot is found without arithmetic on its address.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-linux-gnu"

; Function Attrs: vscale_range(2,2)
define void @test(ptr %0) #0 {
  %2 = insertelement <32 x i8> poison, i8 0, i32 0
  %3 = getelementptr inbounds i8, ptr %0, i32 120
  %4 = load <4 x i8>, ptr %3, align 8
  %5 = call <32 x i1> @llvm.experimental.vector.match.v32i8.v4i8(<32 x i8> %2, <4 x i8> %4, <32 x i1> <i1 true, i1 false, i1 false, i1 false, i1 true, i1 false, i1 false, i1 false, i1 undef, i1 false, i1 true, i1 true, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true, i1 true, i1 true, i1 true, i1 poison, i1 false, i1 true, i1 true, i1 true, i1 true, i1 false, i1 true, i1 true, i1 true>)
  %6 = getelementptr inbounds i8, ptr %0, i32 240
  store <32 x i1> %5, ptr %6, align 16
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <32 x i1> @llvm.experimental.vector.match.v32i8.v4i8(<32 x i8>, <4 x i8>, <32 x i1>) #1

attributes #0 = { vscale_range(2,2) }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 2, !"B512564DBC00343415C7706B4CB4A1B51200FF5384480012FF08010080008000DA80120001E07E2F810808820000FAFB14F58B0C24A51A56D5CEAFC1D0F15DEC040000009DD3FAF000000000B02C8DFA4848063F4DF010000001FEFF800167020070E300DE0180FE7A03FFFAFF3A01FFEA61C8033E782375E300003BC7EBC300FFFFFF7F23D028A467FE02929019B92222000000000000FBF743BCF72862D2DB74948CF9CB2BFAC7445EC9AD56D4E4269954C19008EB0370F8C59B6463943EC0B3BFF415339973BE7913474D2CDBB642BB595CAE726E6FC2CEF2F0484D7BA1E27D4F59C7DB1A7F2DAFFE45487DEFBA3BD52EA459185985A0A67980004A06DEAA42A54FFBC6ABBB28151C6AB1BD780BF3"}

;--- table.json
{
  "format": "mvtkit-table",
  "version": 1,
  "name": "random",
  "has_runtime_library": false,
  "has_c_library": false,
  "split_signatures": false,
  "max_argument_registers": 0,
  "max_return_registers": 2,
  "max_inline_lanes": 0,
  "access_widths": [
    24
  ],
  "has_atomic_load_store": true,
  "has_unaligned_access": true,
  "has_unaligned_atomics": false,
  "has_fence": false,
  "has_by_val": true,
  "has_struct_ret": true,
  "has_var_args": true,
  "has_dynamic_alloca": true,
  "declares_memory_types": false,
  "stack_alignment": 4,
  "int_bits": 0,
  "compare_bits": 0,
  "max_inline_stores": 0,
  "assumed_vscale": 1,
  "default_preference": "Cheapest",
  "registers": [
    {
      "name": "R",
      "types": [
        "i24",
        "i8",
        "v16i8",
        "v8i16",
        "v2i64"
      ]
    },
    {
      "name": "P",
      "types": [
        "v4i16"
      ],
      "only": [
        "fptoui",
        "sumul_high",
        "rotl",
        "umax",
        "cttz",
        "smul_fix_sat",
        "llround",
        "reduce_add",
        "vector_deinterleave3",
        "vector_deinterleave4",
        "vector_deinterleave6",
        "vp_bswap",
        "vp_sext",
        "vp_fptosi",
        "vp_sitofp",
        "vp_fptrunc",
        "load",
        "store",
        "add",
        "select"
      ]
    }
  ],
  "rules": [
    {
      "action": "Legal",
      "ops": [
        "sdivrem",
        "scmp",
        "umul_with_overflow"
      ],
      "types": [
        "i24"
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "switch",
        "fptoui",
        "icmp_uge",
        "atomicrmw_umin",
        "atomicrmw_udec_wrap"
      ],
      "types": [
        "i24"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "fptrunc",
        "ptrtoint"
      ],
      "types": [
        "i8"
      ]
    },
    {
      "action": "Promote",
      "ops": [
        "icmp_ne",
        "icmp_ugt",
        "umul_high",
        "usub_with_overflow"
      ],
      "types": [
        "i8"
      ],
      "to": "i24"
    },
    {
      "action": "Legal",
      "ops": [
        "umul_high",
        "smul_high",
        "splat",
        "smax",
        "ucmp",
        "ctlz",
        "fshl",
        "fshr",
        "clmul",
        "ssub_sat",
        "sshl_sat",
        "smul_with_overflow",
        "sdiv_fix",
        "ushl_sat",
        "usub_with_overflow",
        "umul_with_overflow",
        "umul_fix",
        "umul_fix_sat",
        "udiv_fix",
        "fptoui_sat",
        "llrint",
        "convert_to_fp16",
        "reduce_smin",
        "reduce_umax",
        "stepvector",
        "vector_extract",
        "vector_splice_left",
        "vector_deinterleave3",
        "vector_deinterleave5",
        "vector_interleave7",
        "vector_interleave8",
        "vector_match",
        "masked_store",
        "vp_add",
        "vp_sdiv",
        "vp_smin",
        "vp_smax",
        "vp_umax",
        "vp_ctlz",
        "vp_cttz",
        "vp_bswap",
        "vp_uadd_sat",
        "vp_ssub_sat",
        "vp_lrint",
        "vp_llrint",
        "vp_fpext",
        "vp_select",
        "vp_icmp",
        "vp_cttz_elts",
        "vp_reduce_or",
        "vp_reduce_umax",
        "vp_reverse"
      ],
      "types": [
        "v16i8"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "abs",
        "ssub_with_overflow",
        "uadd_sat",
        "usub_sat",
        "uadd_with_overflow",
        "ptrmask",
        "lrint",
        "reduce_and",
        "vector_interleave5",
        "vector_deinterleave8",
        "get_active_lane_mask",
        "cttz_elts",
        "vp_ashr",
        "vp_abs",
        "vp_fshl",
        "vp_merge",
        "vp_reduce_mul",
        "vp_reduce_xor",
        "vp_reduce_smax",
        "vp_splice"
      ],
      "types": [
        "v16i8"
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "select",
        "switch",
        "extractelement",
        "insertelement",
        "shufflevector",
        "add",
        "sub",
        "mul",
        "udiv",
        "sdiv",
        "urem",
        "srem",
        "shl",
        "lshr",
        "ashr",
        "and",
        "or",
        "xor",
        "trunc",
        "zext",
        "sext",
        "fptoui",
        "fptosi",
        "uitofp",
        "sitofp",
        "fptrunc",
        "ptrtoint",
        "ptrtoaddr",
        "inttoptr",
        "bitcast",
        "icmp_eq",
        "icmp_ne",
        "icmp_ugt",
        "icmp_uge",
        "icmp_ult",
        "icmp_ule",
        "icmp_sgt",
        "icmp_sge",
        "icmp_slt",
        "icmp_sle"
      ],
      "types": [
        "v16i8"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "umul_lohi",
        "uadd_carry",
        "usub_carry",
        "udivrem",
        "splat",
        "umin",
        "umax",
        "scmp",
        "ucmp",
        "ctpop",
        "ctlz",
        "cttz",
        "bitreverse",
        "fshl",
        "ssub_sat",
        "sshl_sat",
        "smul_fix",
        "smul_fix_sat",
        "sdiv_fix_sat",
        "usub_sat",
        "usub_with_overflow",
        "udiv_fix_sat",
        "ptrmask",
        "fptosi_sat",
        "fptoui_sat",
        "llround",
        "lrint",
        "llrint",
        "fptrunc_round",
        "convert_to_fp16",
        "reduce_smax",
        "reduce_umin",
        "reduce_umax",
        "vector_insert",
        "vector_reverse",
        "vector_splice_left",
        "vector_interleave4",
        "vector_interleave5",
        "vector_deinterleave5",
        "vector_interleave6",
        "vector_deinterleave6",
        "vector_deinterleave8",
        "vector_compress",
        "cttz_elts",
        "vector_extract_last_active",
        "masked_gather",
        "masked_expandload",
        "vp_add",
        "vp_sub",
        "vp_urem",
        "vp_ashr",
        "vp_smin",
        "vp_smax",
        "vp_fshr",
        "vp_uadd_sat",
        "vp_usub_sat",
        "vp_llrint",
        "vp_fptosi",
        "vp_merge",
        "vp_gather",
        "vp_reduce_mul",
        "vp_reduce_or",
        "vp_reduce_smin",
        "vp_reverse",
        "vp_splice",
        "vp_strided_store"
      ],
      "types": [
        "v8i16"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "icmp_eq",
        "smul_lohi",
        "sadd_sat",
        "sadd_with_overflow",
        "umul_fix_sat",
        "udiv_fix",
        "reduce_mul",
        "reduce_smin",
        "vector_interleave2",
        "get_active_lane_mask",
        "vector_match",
        "masked_store",
        "masked_compressstore",
        "vp_udiv",
        "vp_lshr",
        "vp_umin",
        "vp_umax",
        "vp_ctlz",
        "vp_bswap",
        "vp_ptrtoint",
        "vp_scatter",
        "vp_reduce_smax"
      ],
      "types": [
        "v8i16"
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "switch",
        "shufflevector",
        "sub",
        "udiv",
        "sdiv",
        "srem",
        "ashr",
        "xor",
        "zext",
        "sext",
        "uitofp",
        "sitofp",
        "fptrunc",
        "fpext",
        "ptrtoint",
        "ptrtoaddr",
        "inttoptr",
        "bitcast",
        "icmp_ult",
        "icmp_ule",
        "icmp_sge",
        "icmp_slt"
      ],
      "types": [
        "v2i64"
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "shl",
        "lshr",
        "ashr",
        "fshl",
        "fshr",
        "rotl",
        "rotr"
      ],
      "types": [
        "i24"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "rotl",
        "rotr"
      ],
      "types": [
        "i24"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "lshr",
        "ashr",
        "fshr",
        "rotl",
        "rotr"
      ],
      "types": [
        "i24"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "mul",
        "umul_lohi",
        "smul_lohi",
        "umul_high",
        "smul_high",
        "sumul_high"
      ],
      "types": [
        "i24"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "mul"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        0,
        7,
        0,
        5,
        6
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "sdiv"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "or"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        0,
        7
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "icmp_ugt"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        0
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "icmp_sle"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "abs"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "umin"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        0
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "ucmp"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        0,
        7,
        5,
        5,
        7,
        4,
        2,
        2
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "ssub_sat"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "uadd_with_overflow"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        1,
        3,
        7,
        0,
        6,
        3,
        2
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "usub_with_overflow"
      ],
      "types": [
        "i8"
      ],
      "constant": [
        1,
        7
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "icmp_uge"
      ],
      "types": [
        "v8i16"
      ],
      "constant": [
        0
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "icmp_ule"
      ],
      "types": [
        "v8i16"
      ],
      "constant": [
        0,
        1
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "cttz"
      ],
      "types": [
        "v8i16"
      ],
      "constant": [
        0
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "clmul"
      ],
      "types": [
        "v8i16"
      ],
      "constant": [
        0
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "sshl_sat"
      ],
      "types": [
        "v8i16"
      ],
      "constant": [
        0,
        1,
        5,
        5,
        10,
        5,
        8
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "smul_fix_sat"
      ],
      "types": [
        "v8i16"
      ],
      "constant": [
        0,
        5,
        9
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "lshr",
        "ashr",
        "fshr"
      ],
      "types": [
        "v2i64"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Defer",
      "ops": [
        "catchret",
        "callbr",
        "cleanuppad",
        "alloca",
        "fadd",
        "zext",
        "fcmp",
        "umax",
        "ssub_with_overflow",
        "smul_with_overflow",
        "sdiv_fix",
        "canonicalize",
        "fma",
        "fmuladd",
        "exp10",
        "llround",
        "lrint",
        "reduce_smax",
        "reduce_fmaximum",
        "vector_insert",
        "vector_extract",
        "vector_reverse",
        "loop_dependence_raw_mask",
        "memcpy",
        "memmove_element_unordered_atomic",
        "vp_sub",
        "vp_udiv",
        "vp_shl",
        "vp_lshr",
        "vp_bitreverse",
        "vp_fshr",
        "vp_fadd",
        "vp_fabs",
        "vp_copysign",
        "vp_fmuladd",
        "vp_minimum",
        "vp_ceil",
        "vp_cttz_elts",
        "vp_reduce_fmin",
        "vp_reduce_fminimum",
        "constrained_fsub",
        "constrained_frem",
        "constrained_uitofp",
        "constrained_sitofp",
        "constrained_maximum",
        "constrained_lround",
        "constrained_sin",
        "constrained_atan2",
        "constrained_cosh",
        "constrained_tanh",
        "constrained_log",
        "constrained_fcmps"
      ],
      "types": [
        "i32",
        "f16",
        "v16i64"
      ],
      "up_to": true,
      "calls": false
    },
    {
      "action": "Defer",
      "ops": [
        "ret",
        "catchret",
        "callbr",
        "alloca",
        "getelementptr",
        "call",
        "va_arg",
        "extractvalue",
        "fence",
        "freeze",
        "load",
        "store",
        "extractelement",
        "insertelement",
        "shufflevector",
        "add",
        "sdiv",
        "srem",
        "shl",
        "lshr",
        "and",
        "or",
        "xor",
        "fsub",
        "fmul",
        "frem",
        "sext",
        "fptosi",
        "ptrtoint",
        "ptrtoaddr",
        "inttoptr",
        "fcmp",
        "abs",
        "smax",
        "ucmp",
        "bswap",
        "bitreverse",
        "fshl",
        "ssub_sat",
        "sshl_sat",
        "sadd_with_overflow",
        "smul_with_overflow",
        "uadd_sat",
        "usub_sat",
        "ushl_sat",
        "usub_with_overflow",
        "umul_with_overflow",
        "umul_fix",
        "udiv_fix",
        "udiv_fix_sat",
        "fabs",
        "copysign",
        "fma",
        "fmuladd",
        "minnum",
        "maxnum",
        "minimum",
        "maximum",
        "minimumnum",
        "maximumnum",
        "floor",
        "rint",
        "round",
        "roundeven",
        "modf",
        "arithmetic_fence",
        "cos",
        "tan",
        "asin",
        "cosh",
        "tanh",
        "pow",
        "exp",
        "exp10",
        "sincos",
        "sincospi",
        "lround",
        "lrint",
        "fptrunc_round",
        "convert_from_fp16",
        "reduce_mul",
        "reduce_or",
        "reduce_umin",
        "reduce_umax",
        "reduce_fmul",
        "reduce_fmin",
        "partial_reduce_add",
        "partial_reduce_fadd",
        "stepvector",
        "vector_insert",
        "vector_extract",
        "vector_splice_left",
        "vector_interleave2",
        "vector_interleave3",
        "vector_interleave4",
        "vector_deinterleave4",
        "vector_interleave5",
        "vector_deinterleave6",
        "vector_interleave7",
        "vector_deinterleave7",
        "vector_deinterleave8",
        "get_active_lane_mask",
        "vector_compress",
        "vector_match",
        "cttz_elts",
        "vector_extract_last_active",
        "loop_dependence_war_mask",
        "matrix_multiply",
        "matrix_column_major_store",
        "vector_histogram_uadd_sat",
        "masked_load",
        "masked_store",
        "masked_gather",
        "memcpy_element_unordered_atomic",
        "memmove_element_unordered_atomic",
        "memset_element_unordered_atomic",
        "memcpy_inline",
        "memset_pattern",
        "vp_add",
        "vp_mul",
        "vp_udiv",
        "vp_sdiv",
        "vp_urem",
        "vp_srem",
        "vp_lshr",
        "vp_or",
        "vp_smax",
        "vp_umax",
        "vp_ctpop",
        "vp_cttz",
        "vp_bswap",
        "vp_ssub_sat",
        "vp_fsub",
        "vp_fmul",
        "vp_fdiv",
        "vp_fneg",
        "vp_fma",
        "vp_fmuladd",
        "vp_nearbyint",
        "vp_llrint",
        "vp_uitofp",
        "vp_fcmp",
        "vp_sqrt",
        "vp_inttoptr",
        "vp_merge",
        "vp_scatter",
        "vp_cttz_elts",
        "vp_reduce_add",
        "vp_reduce_and",
        "vp_reduce_or",
        "vp_reduce_smin",
        "vp_reduce_smax",
        "vp_reduce_umin",
        "vp_reduce_umax",
        "vp_reduce_fadd",
        "vp_reduce_fmax",
        "vp_reduce_fminimum",
        "vp_reverse",
        "constrained_fadd",
        "constrained_fdiv",
        "constrained_sqrt",
        "constrained_fptosi",
        "constrained_sitofp",
        "constrained_minnum",
        "constrained_minimum",
        "constrained_maximum",
        "constrained_ceil",
        "constrained_nearbyint",
        "constrained_round",
        "constrained_lround",
        "constrained_llround",
        "constrained_lrint",
        "constrained_powi",
        "constrained_sin",
        "constrained_atan",
        "constrained_atan2",
        "constrained_tanh",
        "constrained_log",
        "constrained_trunc",
        "constrained_fcmp",
        "constrained_fcmps"
      ],
      "types": [
        "i32",
        "f64",
        "v16i1",
        "p0"
      ],
      "up_to": true,
      "calls": false
    }
  ],
  "rewrites": [
    {
      "match": "(abs $x)",
      "result": "(smax $x, (sub 0, $x))",
      "types": [
        "v2i64"
      ]
    },
    {
      "match": "(smax $a, $b)",
      "result": "(xor (smin (xor $a, -1), (xor $b, -1)), -1)",
      "types": [
        "i24"
      ]
    },
    {
      "match": "(umin $a, $b)",
      "result": "(sub $a, (usub_sat $a, $b))",
      "types": [
        "i24"
      ]
    },
    {
      "match": "(xor $a, $b)",
      "result": "(sub (or $a, $b), (and $a, $b))",
      "types": [
        "i8"
      ]
    },
    {
      "match": "(urem $a, $b)",
      "result": "(sub $a, (mul (udiv $a, $b), $b))",
      "types": [
        "v16i8"
      ]
    },
    {
      "match": "(shl $x, 2)",
      "result": "(mul $x, 4)",
      "types": [
        "i32"
      ]
    },
    {
      "match": "(icmp_eq $a, $b)",
      "result": "(icmp_ult (xor $a, $b), 1)",
      "types": [
        "v8i16"
      ]
    }
  ]
}
