// BPF has no C library, so a program that checks itself gets these.
#define abort bpf_abort
#define exit bpf_exit
#define __builtin_abort bpf_abort
#define __builtin_exit bpf_exit

volatile int bpf_status;
__attribute__((noinline)) void bpf_exit(int status) { bpf_status = status; }
__attribute__((noinline)) void bpf_abort(void) { bpf_status = 134; }
