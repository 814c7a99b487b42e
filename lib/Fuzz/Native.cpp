//===- Native.cpp - LLVM's optimizer, and its code for the host -----------===//

#include "Native.h"
#include "Worker.h"
#include "mvtkit/Target/IROperation.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include <csignal>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

namespace {

/// The host's baseline processor, so that a seed means the same on any other.
struct Host {
  std::unique_ptr<TargetMachine> Machine;
  std::unique_ptr<orc::LLJIT> JIT;

  Host() {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    orc::JITTargetMachineBuilder Builder{Triple(sys::getProcessTriple())};
    Builder.setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
    if (errorToBool(Builder.createTargetMachine().moveInto(Machine)) ||
        errorToBool(orc::LLJITBuilder()
                        .setJITTargetMachineBuilder(Builder)
                        .setPlatformSetUp(orc::setUpInactivePlatform)
                        .create()
                        .moveInto(JIT)))
      return;
    // What LLVM sets up on first use is then shared by all child processes.
    LLVMContext Context;
    Module M("", Context);
    M.setDataLayout(JIT->getDataLayout());
    Function *F =
        Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                         Function::ExternalLinkage, "", M);
    ReturnInst::Create(Context, BasicBlock::Create(Context, "", F));
    consumeError(orc::SimpleCompiler(*Machine)(M).takeError());
  }
};

} // namespace

static Host &getHost() {
  static Host Instance;
  return Instance;
}

bool mvtkit::fuzz::targetHost(Module &M) {
  Host &H = getHost();
  if (!H.JIT)
    return false;
  M.setTargetTriple(H.Machine->getTargetTriple());
  M.setDataLayout(H.JIT->getDataLayout());
  return true;
}

void mvtkit::fuzz::optimize(Module &M) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2).run(M, Modules);
}

/// Whether \p T is a vector whose lanes are not bytes, words and so on, of at
/// least \p Least bits.
static bool hasOddLanes(Type *T, unsigned Least) {
  unsigned Bits = T->getScalarSizeInBits();
  if (!T->isVectorTy())
    return any_of(T->subtypes(),
                  [&](Type *Sub) { return hasOddLanes(Sub, Least); });
  if (!Bits) // Pointers.
    return Least > 1;
  return Bits < Least || !isPowerOf2_32(Bits) || Bits == 2 || Bits == 4;
}

/// Whether LLVM 22 cannot compile \p I for x86-64, or gets it wrong. The manual
/// lists what goes wrong with each.
static bool isBeyondLLVM(const Instruction &I) {
  SmallVector<Type *> Types{I.getType()};
  for (const Value *V : I.operand_values())
    Types.push_back(V->getType());
  if (any_of(Types,
             [](Type *T) { return T->isScalableTy() || hasOddLanes(T, 1); }))
    return true;
  auto Width = [&](unsigned N) { return Types[N]->getScalarSizeInBits(); };
  Op O = getOp(I);
  if (getInfo(O).Kind == OpKind::Constrained &&
      (Width(0) == 16 || Width(1) == 16))
    return true;
  if (getInfo(O).Kind == OpKind::Predicated ||
      getInfo(O).Kind == OpKind::Constrained)
    O = getInfo(O).Base;
  if (O != getOp(I) && Instruction::isIntDivRem(getInfo(O).Opcode))
    return any_of(I.operand_values(), [](const Value *V) {
      return isa<Constant>(V) &&
             cast<Constant>(V)->containsUndefOrPoisonElement();
    });
  switch (O) {
  case Op::vscale:
  case Op::get_vector_length:
  case Op::vector_extract_last_active:
  case Op::atomicrmw_fmin:
  case Op::atomicrmw_fmax:
  case Op::minnum:
  case Op::maxnum:
  case Op::reduce_fmin:
  case Op::reduce_fmax:
    return true;
  case Op::umul_fix_sat:
  case Op::smul_fix_sat:
    return Width(0) > (O == Op::umul_fix_sat ? 64 : 128);
  case Op::bitcast:
    return Width(0) == 16 && Types[0]->isFPOrFPVectorTy() &&
           Types[1]->isFPOrFPVectorTy();
  case Op::ret:
    return Types.back()->isVectorTy() && Types.back()->isFPOrFPVectorTy();
  case Op::lround:
  case Op::llround:
  case Op::lrint:
  case Op::llrint:
    return Width(0) > 64 || (Types[0]->isVectorTy() && Width(0) < 64);
  case Op::sitofp:
  case Op::uitofp:
    return Width(1) > 128;
  case Op::fpext:
    return Types[1]->isVectorTy() && Width(1) == 16 && Width(0) == 128;
  case Op::ldexp:
    return Width(2) > 32;
  case Op::frexp:
    return !Types[0]->getStructElementType(1)->isIntegerTy(32);
  case Op::memcpy:
  case Op::memmove:
  case Op::memset:
  case Op::memset_inline:
  case Op::memset_pattern:
  case Op::memcpy_inline:
    return Width(3) != 32 && Width(3) != 64;
  case Op::fptosi:
  case Op::fptoui:
  case Op::vector_compress:
  case Op::vector_insert:
    return hasOddLanes(Types[0], 8);
  default:
    // The lanes of a masked access are taken to be an array's elements.
    return getInfo(O).Kind == OpKind::Memory && isa<CallInst>(I) &&
           (hasOddLanes(Types[0], 8) || hasOddLanes(Types[1], 8));
  }
}

/// The exit statuses of the process that runs native code.
enum Status { Ran = 0, NotCompiled = 3, Crashed = 4 };

/// Runs `test` on buffers that lie end to end in \p Memory, \p Stride apart.
[[noreturn]] static void
runAndExit(Module &M, Host &H, MutableArrayRef<uint8_t> Memory, size_t Stride) {
  static volatile sig_atomic_t OnCrash = NotCompiled;
  for (int Signal :
       {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    std::signal(Signal, [](int) { _exit(OnCrash); });
  install_fatal_error_handler(
      [](void *, const char *, bool) { _exit(NotCompiled); });
  M.getContext().setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *) {
        if (Info->getSeverity() == DS_Error)
          _exit(NotCompiled);
      });
  close(STDERR_FILENO);
  watchBudget();
  alarm(20);

  std::unique_ptr<MemoryBuffer> Object;
  orc::ExecutorAddr Entry;
  if (orc::SimpleCompiler(*H.Machine)(M).moveInto(Object) ||
      H.JIT->addObjectFile(std::move(Object)) ||
      H.JIT->lookup("test").moveInto(Entry))
    _exit(NotCompiled);
  OnCrash = Crashed;
  alarm(20);
  for (size_t Offset = 0; Offset != Memory.size(); Offset += Stride)
    Entry.toPtr<void(uint8_t *)>()(&Memory[Offset]);
  _exit(Ran);
}

std::optional<std::vector<std::vector<uint8_t>>>
mvtkit::fuzz::runNatively(Module &M, ArrayRef<const Input *> Inputs) {
  Host &H = getHost();
  if (!H.JIT || M.getDataLayout() != H.JIT->getDataLayout())
    return std::nullopt;
  for (const Function &F : M)
    if (any_of(instructions(F), isBeyondLLVM))
      return std::nullopt;
  size_t Stride = 1;
  for (const Input *In : Inputs)
    Stride = alignTo(std::max(Stride, In->Memory.size()), InputAlignment);
  size_t Size = Stride * Inputs.size();
  void *Shared = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared == MAP_FAILED)
    return std::nullopt;
  scope_exit Unmap([&] { munmap(Shared, Size); });
  MutableArrayRef Memory(static_cast<uint8_t *>(Shared), Size);
  for (auto [I, In] : enumerate(Inputs))
    copy(In->Memory, &Memory[I * Stride]);

  // On unusual types, LLVM's back end may corrupt the heap or never return.
  pid_t Child = fork();
  if (Child == 0)
    runAndExit(M, H, Memory, Stride);
  int Wait;
  if (Child < 0 || sys::RetryAfterSignal(-1, waitpid, Child, &Wait, 0) < 0 ||
      !WIFEXITED(Wait) || !is_contained({Ran, Crashed}, WEXITSTATUS(Wait)))
    return std::nullopt;
  std::vector<std::vector<uint8_t>> Results;
  if (WEXITSTATUS(Wait) == Ran)
    for (auto [I, In] : enumerate(Inputs))
      Results.push_back(Memory.slice(I * Stride, In->Memory.size()).vec());
  return Results;
}
