# The entry point. The stack must lie where 24 bits reach.
  .globl _start
_start:
  la sp, stack_top
  vsetivli x0, 4, e32, m1, ta, ma
  call main
  .weak exit, abort
exit:
  li a7, 93
  ecall
abort:
  unimp

  .bss
  .p2align 4
  .zero 3 << 20
stack_top:
