# Birch's instructions as macros for RISC-V with F and V, so that qemu runs them.
# A word, and each lane, is held with its sign in the upper 8 of 32 bits. The
# registers numbered 28 and up, and v0, are the macros' own.

.macro wrap d
  slli \d, \d, 8
  srai \d, \d, 8
.endm
.macro unsigned d, a
  slli \d, \a, 8
  srli \d, \d, 8
.endm
.macro wrap.v d
  vsll.vi \d, \d, 8
  vsra.vi \d, \d, 8
.endm
.macro locate base, offset
  li x31, \offset
  add x31, x31, \base
.endm

# What words and vectors both do.
.macro arithmetic name, op
  .macro \name\().w d, a, b
    \op \d, \a, \b
    wrap \d
  .endm
  .macro \name\().v d, a, b
    v\op\().vv \d, \a, \b
    wrap.v \d
  .endm
.endm
.irp op, add, sub, mul, and, or, xor, sra
  arithmetic \op, \op
.endr
arithmetic shl, sll
.macro comparison name, op
  .macro \name\().v d, a, b
    \op\().vv v0, \a, \b
    vmv.v.i \d, 0
    vmerge.vim \d, \d, -1, v0
  .endm
.endm
comparison eq, vmseq
comparison lt, vmslt
comparison ltu, vmsltu

# Those that RISC-V has under another name.
.macro alias name, op
  .macro \name operands:vararg
    \op \operands
  .endm
.endm
alias mov.w, mv
alias lt.w, slt
alias ltu.w, sltu
alias li.w, li
alias la.w, la
alias br, j
alias br.if, bnez
alias br.w, jr
alias call.w, jalr
alias mov.f, fmv.s
alias fma.f, fmadd.s
alias cvt.f, fcvt.s.w
.irp op, add, sub, mul, div, neg, abs, sqrt, eq, lt, le
  alias \op\().f, f\op\().s
.endr
alias mov.v, vmv.v.v

.macro srl.w d, a, b
  unsigned x31, \a
  srl \d, x31, \b
  wrap \d
.endm
.macro rotl.w d, a, b
  unsigned x30, \b
  li x29, 24
  remu x30, x30, x29
  sub x29, x29, x30
  unsigned x31, \a
  sll x30, x31, x30
  srl x31, x31, x29
  or.w \d, x30, x31
.endm
.macro mulhu.w d, a, b
  slli x30, \a, 8
  unsigned x31, \b
  mulhu \d, x30, x31
  wrap \d
.endm
.macro addi.w d, a, b
  locate \a, \b
  mv \d, x31
  wrap \d
.endm
.macro eq.w d, a, b
  xor \d, \a, \b
  seqz \d, \d
.endm
.macro ne.w d, a, b
  xor \d, \a, \b
  snez \d, \d
.endm
.irp op, add, sub
  .macro \op\()c.w d, out, a, b, in
    unsigned x30, \a
    unsigned x31, \b
    \op x31, x30, x31
    \op x31, x31, \in
    srli x30, x31, 24
    wrap x31
    mv \d, x31
    andi \out, x30, 1
  .endm
.endr
.irp file, w, f, v
  .macro sel.\file d, condition, a, b
    beqz \condition, 1f
    mov.\file \d, \a
    j 2f
1:  mov.\file \d, \b
2:
  .endm
.endr

.macro access name, op
  .macro \name r, base, offset
    locate \base, \offset
    \op \r, (x31)
  .endm
.endm
access ld.b, lb
access ld.h, lh
access ldu.b, lbu
access ldu.h, lhu
access st.b, sb
access st.h, sh
access ld.f, flw
access st.f, fsw
.macro ld.w d, base, offset
  locate \base, \offset
  lhu x30, (x31)
  lb \d, 2(x31)
  slli \d, \d, 16
  or \d, \d, x30
.endm
.macro st.w a, base, offset
  locate \base, \offset
  sh \a, (x31)
  srli x30, \a, 16
  sb x30, 2(x31)
.endm

.macro li.f d, bits
  li x31, \bits
  fmv.w.x \d, x31
.endm
.macro cvt.w d, a
  fcvt.w.s \d, \a, rtz
  wrap \d
.endm

.macro srl.v d, a, b
  vsll.vi v31, \a, 8
  vsrl.vi v31, v31, 8
  vsrl.vv \d, v31, \b
  wrap.v \d
.endm
.macro blend.v d, mask, a, b
  vmsne.vi v0, \mask, 0
  vmerge.vvm \d, \b, \a, v0
.endm
.macro get.v d, a, lane
  vrgather.vx v31, \a, \lane
  vmv.x.s \d, v31
.endm
.macro set.v d, a, b, lane
  vid.v v31
  vmseq.vx v0, v31, \lane
  vmerge.vxm \d, \a, \b, v0
.endm
.macro join.v d, lanes:vararg
  .irp lane, \lanes
    vslide1down.vx \d, \d, \lane
  .endr
.endm
.macro ld.v d, base, offset
  .irp at, 0, 3, 6, 9
    ld.w x29, \base, \offset+\at
    vslide1down.vx \d, \d, x29
  .endr
.endm
.macro st.v a, base, offset
  .irp lane, 0, 1, 2, 3
    vrgather.vi v31, \a, \lane
    vmv.x.s x29, v31
    st.w x29, \base, \offset+3*\lane
  .endr
.endm
