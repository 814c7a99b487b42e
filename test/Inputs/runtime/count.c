//===- count.c - A qemu plugin that counts executed instructions ----------===//
//
// Writes the count to the file named by its one argument, `to=FILE`. Debian
// does not package qemu's plugin header, so the few calls are declared here.
//
//===----------------------------------------------------------------------===//

#include <stdint.h>
#include <stdio.h>
#include <string.h>

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t,
                                           void (*)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *, void (*)(unsigned, void *),
                                          int, void *);
void qemu_plugin_register_atexit_cb(uint64_t, void (*)(uint64_t, void *),
                                    void *);
size_t qemu_plugin_tb_n_insns(const void *);

int qemu_plugin_version = 1;
static unsigned long long Count;

static void onExecute(unsigned Cpu, void *Size) { Count += (uintptr_t)Size; }

static void onTranslate(uint64_t Id, void *Block) {
  qemu_plugin_register_vcpu_tb_exec_cb(Block, onExecute, 0,
                                       (void *)qemu_plugin_tb_n_insns(Block));
}

static void onExit(uint64_t Id, void *File) {
  fprintf(File, "%llu\n", Count);
  fclose(File);
}

int qemu_plugin_install(uint64_t Id, const void *Info, int Argc, char **Argv) {
  FILE *File = Argc == 1 ? fopen(Argv[0] + strlen("to="), "w") : NULL;
  if (!File)
    return 1;
  qemu_plugin_register_vcpu_tb_trans_cb(Id, onTranslate);
  qemu_plugin_register_atexit_cb(Id, onExit, File);
  return 0;
}
