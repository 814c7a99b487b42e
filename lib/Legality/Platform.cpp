//===- Platform.cpp - A table on one triple and data layout ---------------===//

#include "Legality/Platform.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace mvtkit;

static void applyFacts(Platform &P, const Triple &TT, unsigned PointerBits) {
#define FACT(Condition, Field, Value)                                          \
  if (Condition)                                                               \
    P.Field = Value;
#include "Platforms.def"
}

/// Any stack can hold a spilled register.
static Align getSpillAlignment(const Target &T, const Module &M) {
  const DataLayout &DL = M.getDataLayout();
  Align Most = DL.getPointerABIAlignment(DL.getAllocaAddrSpace());
  TypeMap Types(M.getContext());
  for (VT Register : T.getRegisterTypes())
    Most = std::max(Most, DL.getABITypeAlign(Types.getType(Register)));
  return Most;
}

Platform::Platform(const Target &T, const Module &M) {
  const Table &Own = T.getTable();
  const Triple &TT = M.getTargetTriple();
  const DataLayout &DL = M.getDataLayout();
  unsigned PointerBits = DL.getPointerSizeInBits();
  // Like llc and lli, take the C library of a module without a triple to be
  // this machine's.
  VT HostLongDouble;
  if (TT.empty()) {
    static const Triple Host(sys::getDefaultTargetTriple());
    Platform OnHost = *this;
    applyFacts(OnHost, Host, PointerBits);
    HostLongDouble = OnHost.LongDouble;
  }
  HasFloatEnvironment = TT.empty() || any_of(T.getRegisterTypes(), [](VT Type) {
                          return Type.isFloatingPoint();
                        });
  applyFacts(*this, TT, PointerBits);
  if (HostLongDouble.isValid())
    LongDouble = HostLongDouble;

  IntBits = Own.IntBits ? Own.IntBits : IntBits;
  CompareBits = Own.CompareBits ? Own.CompareBits
                : CompareBits   ? CompareBits
                                : IntBits;
  StackAlignment = Own.StackAlignment       ? Align(Own.StackAlignment)
                   : DL.getStackAlignment() ? *DL.getStackAlignment()
                                            : getSpillAlignment(T, M);
  IsOwn = TT.getArch() == Triple::UnknownArch ||
          (LeavesABIOpen && T.isRegisterType(VT::getIntegerVT(PointerBits))) ||
          any_of(Own.Triples, [&](StringRef Glob) {
            return cantFail(GlobPattern::create(Glob)).match(TT.str());
          });
}
