; Within an operation on a padded slice, a mask must still be made in all its lanes.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-p:32:32-i64:64-i128:128-f128:64-n32-S64"
target triple = "sparc-unknown-linux-gnu"

define void @test(ptr %0) {
  %2 = getelementptr inbounds i8, ptr %0, i32 4
  %3 = load <vscale x 4 x bfloat>, ptr %2, align 4
  %4 = call <vscale x 4 x bfloat> @llvm.vp.fdiv.nxv4bf16(<vscale x 4 x bfloat> zeroinitializer, <vscale x 4 x bfloat> zeroinitializer, <vscale x 4 x i1> splat (i1 true), i32 0)
  %5 = getelementptr inbounds i8, ptr %0, i32 96
  store <vscale x 4 x bfloat> %3, ptr %5, align 16
  %6 = getelementptr inbounds i8, ptr %0, i32 128
  store <vscale x 4 x bfloat> %4, ptr %6, align 16
  ret void
}

declare <vscale x 4 x bfloat> @llvm.vp.fdiv.nxv4bf16(<vscale x 4 x bfloat>, <vscale x 4 x bfloat>, <vscale x 4 x i1>, i32) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 2, !"EB73F20C0000400080004040BFBF5FE07F744140B3FF620689EF7ED3B73FD01FC000C000DFE03FC000117F743FC0807EE2C817B1D7264206DC6E6EEEE1F1931FFC4D1887CB5BB99EC045DF0677F6A87800000008D538C6B67107D9A03D6D3B92C8B8B7DB5D62115213C2400EF4A429E866A3AD40F950EA88D8E89B56AAD6F19331E53A5F9B707634DCDB2473C9F97AD0EE01A6BFC9423CA5B922A1186D067D2B"}

;--- table.json
{"format": "mvtkit-table",
 "version": 1,
 "name": "random",
 "has_runtime_library": false,
 "has_c_library": true,
 "split_signatures": false,
 "max_argument_registers": 0,
 "max_return_registers": 0,
 "max_inline_lanes": 0,
 "has_atomic_load_store": true,
 "has_unaligned_access": true,
 "assumed_vscale": 2,
 "default_preference": "Cheapest",
 "registers": [{"name": "R", "types": ["i49", "nxv8i32", "nxv16bf16", "nxv8f32"]}],
 "rules": [{"action": "Expand", "ops": ["add", "sub"], "types": ["nxv8i32"]}, {"action": "Legal", "ops": ["masked_store"], "types": ["nxv16bf16"]}, {"action": "Custom", "ops": ["masked_load"], "types": ["nxv16bf16"]}, {"action": "Expand", "ops": ["fdiv"], "types": ["nxv16bf16"]}]}
