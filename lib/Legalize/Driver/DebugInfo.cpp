//===- DebugInfo.cpp - Describe variables by the parts of their values ----===//
//
// Nothing here creates an instruction: debug information must not change code.
// What no register holds as it would lie in memory is "optimized out".
//
//===----------------------------------------------------------------------===//

#include "llvm/IR/DebugInfo.h"
#include "Legalize/Core/Builder.h"
#include "Legalize/Driver/Walk.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

namespace {
/// A leaf that stands for a stretch of a variable, as that lies in memory.
struct Piece {
  Val Leaf;
  uint64_t Offset, Size;
  /// The low bits of the leaf that belong to the value.
  uint64_t Used;
};
} // namespace

/// Lists the pieces of \p V, which lies in the \p Room bits at \p Offset.
/// Returns whether they cover it.
static bool collect(Val V, uint64_t Offset, uint64_t Room,
                    SmallVectorImpl<Piece> &Pieces) {
  const Shape &S = V.shape();
  const DataLayout &DL = S.B.DL;
  if (S.K == Shape::Memory || !S.IR->isSized() || S.IR->isScalableTy())
    return false;
  uint64_t LaneBits = DL.getTypeSizeInBits(S.IR->getScalarType());
  if (S.isVector() && (S.K == Shape::Limbs || LaneBits % 8))
    return false;
  if (S.isLeaf())
    Pieces.push_back({V, Offset, Room, Room});

  bool Complete = true;
  for (auto [I, Member] : enumerate(V.members())) {
    uint64_t At = 0, Size = Room;
    if (S.K == Shape::Limbs) {
      uint64_t Low = I * Member.bits();
      if (Low >= Room)
        break;
      Size = std::min<uint64_t>(Member.bits(), Room - Low);
      At = DL.isBigEndian() ? Room - Low - Size : Low;
      Pieces.push_back({Member, Offset + At, Size, S.Bits - Low});
      continue;
    }
    if (S.K == Shape::Sliced) {
      At = S.Members[I].First * LaneBits;
      Size = S.Members[I].Lanes * LaneBits;
    } else if (S.K == Shape::Aggregate) {
      Type *Field = Member.shape().IR;
      Size = DL.getTypeStoreSizeInBits(Field);
      At = S.IR->isArrayTy() ? I * DL.getTypeAllocSizeInBits(Field)
                             : DL.getStructLayout(cast<StructType>(S.IR))
                                   ->getElementOffsetInBits(I)
                                   .getFixedValue();
    }
    if (At < Room)
      Complete &=
          collect(Member, Offset + At, std::min(Size, Room - At), Pieces);
  }
  return Complete;
}

/// Makes \p Expr take just \p Bits of \p Leaf, its argument number \p Arg.
static DIExpression *truncate(DIExpression *Expr, unsigned Arg, Val Leaf,
                              unsigned Bits) {
  return DIExpression::appendOpsToArg(
      Expr, DIExpression::getExtOps(Leaf.bits(), Bits, /*Signed=*/false), Arg,
      /*StackValue=*/true);
}

/// Puts its one limb for \p Old in an expression that computes with it.
static void substitute(DbgVariableRecord &Record, Value &Old, Val Limb) {
  for (auto [Arg, Operand] : enumerate(to_vector(Record.location_ops())))
    if (Operand == &Old)
      Record.setExpression(truncate(Record.getExpression(), Arg, Limb,
                                    Old.getType()->getIntegerBitWidth()));
  Record.replaceVariableLocationOp(&Old, Limb.value());
}

/// Adds a record, after \p Record, for the bits of its variable that \p P has.
static void addFragment(DbgVariableRecord &Record, const Piece &P) {
  DIExpression *Expr = Record.getExpression();
  if (P.Size != Record.getFragmentSizeInBits())
    Expr = *DIExpression::createFragmentExpression(Expr, P.Offset, P.Size);
  else if (P.Leaf.shape().isVector())
    // Says the same, but tools no longer expect the two sizes to agree.
    Expr = const_cast<DIExpression *>(
        DIExpression::convertToVariadicExpression(Expr));
  if (P.Used < P.Size && P.Used < P.Leaf.activeBits())
    Expr = truncate(Expr, 0, P.Leaf, P.Used);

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
  for (DbgVariableRecord *Record : Records) {
    DIExpression *Expr = Record->getExpression();
    uint64_t Size = Record->getFragmentSizeInBits().value_or(0);
    if (Size && !Record->hasArgList() &&
        Expr->getNumElements() == (Expr->isFragment() ? 3 : 0)) {
      SmallVector<Piece, 8> Pieces;
      bool Complete = collect(New, 0, Size, Pieces);
      for (const Piece &P : reverse(Pieces))
        addFragment(*Record, P);
      // Otherwise it stays, to end what was known of the other bits.
      if (Complete && !Pieces.empty()) {
        Record->eraseFromParent();
        continue;
      }
    } else if (Old.getType()->isIntegerTy() && New.members().size() == 1) {
      substitute(*Record, Old, New[0]);
      continue;
    }
    Record->setKillLocation();
  }
}
