// Legalizes a file of IR through the C interface, and prints the result.
//
//   cc legalize.c $(pkg-config --cflags --libs mvtkit) -o legalize
//   ./legalize tiny32 input.ll [library.bc]

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <mvtkit-c/MVTKit.h>
#include <stdio.h>
#include <stdlib.h>

static void require(MVTFindingsRef Findings) {
  if (!Findings)
    return;
  for (size_t I = 0; I != MVTCountFindings(Findings); ++I) {
    const MVTFinding *F = MVTGetFinding(Findings, I);
    fprintf(stderr, "%s: error %d: %s\n  remedy: %s\n", F->Location, F->Code,
            F->Message, F->Remedy);
  }
  MVTDisposeFindings(Findings);
  exit(1);
}

int main(int Count, char **Words) {
  if (Count < 3)
    return fputs("usage: legalize TABLE FILE [LIBRARY...]\n", stderr), 1;
  MVTTargetRef Target;
  require(MVTLoadTarget(Words[1], NULL, &Target));

  LLVMContextRef Context = LLVMContextCreate();
  LLVMMemoryBufferRef Text;
  LLVMModuleRef Module;
  char *Message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(Words[2], &Text, &Message) ||
      LLVMParseIRInContext2(Context, Text, &Module, &Message))
    return fprintf(stderr, "%s: %s\n", Words[2], Message), 1;
  LLVMDisposeMemoryBuffer(Text);

  MVTOptionsRef Options = MVTCreateOptions(0);
  for (int I = 3; I != Count; ++I)
    MVTAddLibrary(Options, Words[I]);
  require(MVTLegalize(Module, Target, Options, NULL));
  require(MVTCheck(Module, Target, Options));
  fputs(Message = LLVMPrintModuleToString(Module), stdout);

  LLVMDisposeMessage(Message);
  MVTDisposeOptions(Options);
  LLVMDisposeModule(Module);
  LLVMContextDispose(Context);
  MVTDisposeTarget(Target);
}
