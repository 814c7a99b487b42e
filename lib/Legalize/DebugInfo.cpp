//===- DebugInfo.cpp - Describe variables by the parts of their values ----===//
//
// Nothing here creates an instruction: debug information must not change code.
// What no register holds as it would lie in memory is "optimized out".
//
//===----------------------------------------------------------------------===//

#include "llvm/IR/DebugInfo.h"
#include "Builder.h"
#include "Walk.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

namespace {
/// A leaf whose low bits are a stretch of a value as it lies in memory.
struct Piece {
  Val Leaf;
  uint64_t Offset, Bits;

  /// Whether the leaf is an integer that may have garbage above the stretch.
  bool hasSpareBits() const {
    return Leaf.shape().Type.isScalarInteger() && Leaf.activeBits() > Bits;
  }
};
} // namespace

/// Lists the pieces of \p V, which lies at \p Offset and fills no more than
/// \p Room bits. Returns whether they cover it.
static bool collect(Val V, uint64_t Offset, uint64_t Room,
                    SmallVectorImpl<Piece> &Pieces) {
  const Shape &S = V.shape();
  const DataLayout &DL = S.B.DL;
  if (S.K == Shape::Memory || !S.IR->isSized() || S.IR->isScalableTy())
    return false;
  uint64_t LaneBits = DL.getTypeSizeInBits(S.IR->getScalarType());
  if (S.isVector() && (S.K == Shape::Limbs || LaneBits % 8))
    return false;
  uint64_t Size = std::min<uint64_t>(Room, DL.getTypeSizeInBits(S.IR));
  if (S.isLeaf())
    Pieces.push_back({V, Offset, Size});

  bool Complete = true;
  for (auto [I, Member] : enumerate(V.members())) {
    uint64_t At = 0, Bits = Size;
    if (S.K == Shape::Limbs) {
      Bits = std::min<uint64_t>(Member.bits(), Size - I * Member.bits());
      At = I * Member.bits();
      if (DL.isBigEndian())
        At = I + 1 == S.numLimbs() ? 0 : alignTo(Size, 8) - At - Bits;
    } else if (S.K == Shape::Sliced) {
      At = S.Members[I].First * LaneBits;
      Bits = S.Members[I].Lanes * LaneBits;
    } else if (auto *Struct = dyn_cast<StructType>(S.IR)) {
      At = DL.getStructLayout(Struct)->getElementOffsetInBits(I);
    } else if (S.IR->isArrayTy()) {
      At = I * DL.getTypeAllocSizeInBits(Member.shape().IR);
    }
    Complete &= collect(Member, Offset + At, Bits, Pieces);
  }
  return Complete;
}

/// Makes \p Expr clear the spare bits of \p P, its argument number \p Arg.
static DIExpression *clearSpareBits(DIExpression *Expr, const Piece &P,
                                    unsigned Arg) {
  return DIExpression::appendOpsToArg(
      Expr, DIExpression::getExtOps(P.Leaf.bits(), P.Bits, /*Signed=*/false),
      Arg,
      /*StackValue=*/true);
}

/// Puts one leaf for \p Old in an expression that computes with it.
static void substitute(DbgVariableRecord &Record, Value &Old, const Piece &P) {
  for (auto [Arg, Operand] : enumerate(to_vector(Record.location_ops())))
    if (Operand == &Old && P.Bits < P.Leaf.bits())
      Record.setExpression(clearSpareBits(Record.getExpression(), P, Arg));
  Record.replaceVariableLocationOp(&Old, P.Leaf.value());
}

/// Adds a record, after \p Record, for the bits of its variable that \p P has.
static void addFragment(DbgVariableRecord &Record, const Piece &P,
                        uint64_t VariableBits) {
  DIExpression *Expr = Record.getExpression();
  uint64_t Bits = std::min(alignTo(P.Bits, 8), VariableBits - P.Offset);
  if (Bits != VariableBits)
    Expr = *DIExpression::createFragmentExpression(Expr, P.Offset, Bits);
  else if (P.Leaf.shape().isVector())
    // Says the same, but tools no longer expect the two sizes to agree.
    Expr = const_cast<DIExpression *>(
        DIExpression::convertToVariadicExpression(Expr));
  if (P.Bits < Bits && P.hasSpareBits())
    Expr = clearSpareBits(Expr, P, 0);

  DbgVariableRecord *Part = Record.clone();
  Part->setExpression(Expr);
  Part->replaceVariableLocationOp(0u, P.Leaf.value());
  if (Part->isDbgAssign() && P.Offset % 8)
    Part->setKillAddress();
  else if (Part->isDbgAssign())
    Part->setAddressExpression(DIExpression::prepend(
        Part->getAddressExpression(), DIExpression::ApplyOffset, P.Offset / 8));
  Part->insertAfter(&Record);
}

void lowering::describeParts(Value &Old, Val New) {
  SmallVector<DbgVariableRecord *, 4> Records;
  findDbgUsers(&Old, Records);
  SmallVector<Piece, 8> Pieces;
  bool Complete = collect(New, 0, UINT64_MAX, Pieces);

  for (DbgVariableRecord *Record : Records) {
    DIExpression *Expr = Record->getExpression();
    std::optional<uint64_t> Size = Record->getFragmentSizeInBits();
    if (Size && !Record->hasArgList() &&
        Expr->getNumElements() == (Expr->isFragment() ? 3 : 0)) {
      for (const Piece &P : reverse(Pieces))
        if (P.Offset < *Size && P.Bits)
          addFragment(*Record, P, *Size);
      // Otherwise it stays, to end what was known of the other bits.
      if (Complete && !Pieces.empty() && *Size) {
        Record->eraseFromParent();
        continue;
      }
    } else if (Old.getType()->isIntegerTy() && Pieces.size() == 1) {
      substitute(*Record, Old, Pieces[0]);
      continue;
    }
    Record->setKillLocation();
  }
}
