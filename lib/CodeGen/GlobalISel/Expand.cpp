//===- Expand.cpp - What GlobalISel's legalizer cannot do by itself -------===//

#include "CodeGen/GlobalISel/Opcodes.h"
#include "CodeGen/OperationCalls.h"
#include "CodeGen/Recipes.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/CodeGen/TableLegalizerInfo.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/CodeGen/GlobalISel/GISelChangeObserver.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/LegalizerHelper.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::TargetOpcode;
using namespace mvtkit;

namespace {

/// Builds a recipe from generic instructions, which are legalized in turn.
class Translator {
public:
  Translator(const TableLegalizerInfo &Rules, MachineIRBuilder &B,
             LostDebugLocObserver &Locations)
      : Rules(Rules), B(B), MRI(*B.getMRI()), DL(B.getDataLayout()),
        Locations(Locations) {}

  /// Makes \p Recipe compute the results of \p MI from \p Operands.
  bool run(const Function &Recipe, MachineInstr &MI,
           ArrayRef<Register> Operands);

private:
  /// One register for each field.
  using Fields = SmallVector<Register, 2>;
  Fields create(Type *Ty);
  Fields get(const Value *V);
  /// \p V in the function's own context, for a call of a routine.
  CallLowering::ArgInfo describe(const Value *V, unsigned Position);
  bool translate(const Instruction &I, ArrayRef<Register> Out,
                 SmallVectorImpl<Register> &In);
  bool translateMemory(const Instruction &I, ArrayRef<Register> Out,
                       ArrayRef<Register> In);

  const TableLegalizerInfo &Rules;
  MachineIRBuilder &B;
  MachineRegisterInfo &MRI;
  const DataLayout &DL;
  LostDebugLocObserver &Locations;
  SmallDenseMap<const Value *, Fields, 16> Values;
};

} // namespace

Translator::Fields Translator::create(Type *Ty) {
  SmallVector<LLT, 2> Types;
  computeValueLLTs(DL, *Ty, Types);
  return Fields(map_range(
      Types, [&](LLT Type) { return MRI.createGenericVirtualRegister(Type); }));
}

Translator::Fields Translator::get(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  if (!C)
    return Values.lookup(V);
  Fields New = create(V->getType());
  const auto *Vector = dyn_cast<FixedVectorType>(V->getType());
  if (isa<UndefValue>(C)) {
    for (Register R : New)
      B.buildUndef(R);
  } else if (Vector && Vector->getNumElements() > 1) {
    SmallVector<Register> Lanes;
    for (unsigned I = 0; I != Vector->getNumElements(); ++I)
      append_range(Lanes, get(C->getAggregateElement(I)));
    B.buildBuildVector(New[0], Lanes);
  } else if (C = V->getType()->isVectorTy() ? C->getSplatValue() : C;
             const auto *Float = dyn_cast<ConstantFP>(C)) {
    B.buildFConstant(New[0], Float->getValue());
  } else {
    B.buildConstant(New[0], C->getUniqueInteger());
  }
  return New;
}

CallLowering::ArgInfo Translator::describe(const Value *V, unsigned Position) {
  Type *Ty = TypeMap(B.getContext()).getType(TypeMap::getVT(V->getType()));
  return {get(V), Ty, Position};
}

bool Translator::translateMemory(const Instruction &I, ArrayRef<Register> Out,
                                 ArrayRef<Register> In) {
  if (const auto *Slot = dyn_cast<AllocaInst>(&I)) {
    B.buildFrameIndex(Out[0], B.getMF().getFrameInfo().CreateStackObject(
                                  Slot->getAllocationSize(DL)->getFixedValue(),
                                  Slot->getAlign(), /*isSpillSlot=*/false));
  } else if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    LLT Index = LLT::scalar(DL.getIndexSizeInBits(GEP->getAddressSpace()));
    if (In.size() != 2)
      return false;
    Register Offset = B.buildSExtOrTrunc(Index, In[1]).getReg(0);
    if (uint64_t Stride = DL.getTypeAllocSize(GEP->getSourceElementType());
        Stride != 1)
      Offset =
          B.buildMul(Index, Offset, B.buildConstant(Index, Stride)).getReg(0);
    B.buildPtrAdd(Out[0], In[0], Offset);
  } else if (isa<LoadInst>(I)) {
    B.buildLoad(Out[0], In[0], MachinePointerInfo(), getLoadStoreAlignment(&I));
  } else {
    B.buildStore(In[0], In[1], MachinePointerInfo(), getLoadStoreAlignment(&I));
  }
  return true;
}

bool Translator::translate(const Instruction &I, ArrayRef<Register> Out,
                           SmallVectorImpl<Register> &In) {
  const OpInfo &Info = getInfo(getOp(I));
  const auto *Call = dyn_cast<CallInst>(&I);
  if (isa<AllocaInst, GetElementPtrInst, LoadInst, StoreInst>(I))
    return translateMemory(I, Out, In);
  if (Op O = getCalledOperation(Call); O != Op::none) {
    Rules.buildOperation(O, Out, In, B);
  } else if (Call && !isa<IntrinsicInst>(I)) {
    SmallVector<CallLowering::ArgInfo> Args;
    for (const Use &U : Call->args())
      Args.push_back(describe(U, U.getOperandNo()));
    return !I.getType()->isStructTy() &&
           createLibcall(B,
                         B.getMF().createExternalSymbolName(
                             Call->getCalledOperand()->getName()),
                         describe(&I, 0), Args, Call->getCallingConv(),
                         Locations) == LegalizerHelper::Legalized;
  } else if (const auto *Compare = dyn_cast<CmpInst>(&I)) {
    B.buildInstr(Info.GISelOpcode, {Out[0]},
                 {Compare->getPredicate(), In[0], In[1]});
  } else if (isa<BitCastInst>(I) && MRI.getType(Out[0]) == MRI.getType(In[0])) {
    B.buildCopy(Out[0], In[0]);
  } else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    B.buildShuffleVector(Out[0], In[0], In[1], Shuffle->getShuffleMask());
  } else if (Info.GISelOpcode &&
             (!Call || (Info.LaneWise && getOp(I) != Op::is_fpclass &&
                        !is_contained(Info.operands(), OperandRole::Scale)))) {
    if (is_contained(Info.operands(), OperandRole::Flag))
      In.pop_back();
    if (isa<ExtractElementInst, InsertElementInst>(I))
      In.back() =
          B.buildZExtOrTrunc(
               B.getMF().getSubtarget().getTargetLowering()->getVectorIdxLLT(
                   DL),
               In.back())
              .getReg(0);
    B.buildInstr(Info.GISelOpcode, SmallVector<DstOp, 2>(Out),
                 SmallVector<SrcOp, 3>(In.begin(), In.end()));
  } else {
    return false;
  }
  return true;
}

bool Translator::run(const Function &Recipe, MachineInstr &MI,
                     ArrayRef<Register> Operands) {
  // An amount or a count may have another size than in IR.
  auto Fit = [&](LLT Type, Register R) {
    return MRI.getType(R) == Type ? R : B.buildZExtOrTrunc(Type, R).getReg(0);
  };
  for (auto [Arg, R] : zip(Recipe.args(), Operands))
    Values[&Arg] = {Fit(getLLTForType(*Arg.getType(), DL), R)};
  for (const Instruction &I : drop_end(Recipe.front())) {
    if (const auto *Field = dyn_cast<ExtractValueInst>(&I)) {
      Register R = get(I.getOperand(0))[Field->getIndices()[0]];
      Values[&I] = {R};
    } else if (const auto *Field = dyn_cast<InsertValueInst>(&I)) {
      Fields All = get(I.getOperand(0));
      All[Field->getIndices()[0]] = get(I.getOperand(1))[0];
      Values[&I] = All;
    } else {
      SmallVector<Register, 3> In;
      for (const Value *V : drop_end(I.operand_values(), isa<CallBase>(I)))
        append_range(In, get(V));
      Fields Out = Values[&I] = create(I.getType());
      if (!translate(I, Out, In))
        return false;
    }
  }
  for (auto [Def, R] :
       zip(MI.defs(), get(Recipe.front().back().getOperand(0)))) {
    LLT Type = MRI.getType(Def.getReg());
    // A condition in a lane, and an exponent, have a sign.
    bool Signed = MRI.getType(R).getScalarSizeInBits() == 1
                      ? Type.isVector()
                      : MI.getOpcode() == G_FFREXP || isa<GSUCmp>(MI);
    B.buildExtOrTrunc(Signed ? G_SEXT : G_ZEXT, Def.getReg(), R);
  }
  MI.eraseFromParent();
  return true;
}

void TableLegalizerInfo::buildOperation(Op O, ArrayRef<Register> Results,
                                        ArrayRef<Register> Operands,
                                        MachineIRBuilder &B) const {
  const OpInfo &Info = getInfo(O);
  LLT Type = B.getMRI()->getType(Results[0]);
  SmallVector<SrcOp, 3> In(Operands);
  if (O == Op::splat) {
    Type.isScalable() ? B.buildSplatVector(Results[0], In[0])
    : Type.isVector() ? B.buildSplatBuildVector(Results[0], In[0])
                      : B.buildCopy(Results[0], In[0]);
  } else if (O == Op::umul_lohi || O == Op::smul_lohi) {
    B.buildMul(Results[0], In[0], In[1]);
    B.buildInstr(Info.GISelOpcode, {Results[1]}, In);
  } else if (Info.GISelOpcode) {
    B.buildInstr(Info.GISelOpcode, SmallVector<DstOp, 2>(Results), In);
  } else if (Info.TwoTypes) {
    unsigned Extend = Info.Extension == Extension::Sign ? G_SEXT : G_ZEXT;
    auto First = B.buildInstr(Extend, {Type}, In[0]);
    B.buildMul(Results[0], First, B.buildInstr(Extend, {Type}, In[1]));
  } else {
    // Read as unsigned, a negative first factor is 2^N too large.
    auto Sign = B.buildAShr(
        Type, In[0], B.buildConstant(Type, Type.getScalarSizeInBits() - 1));
    auto Excess = B.buildAnd(Type, Sign, In[1]);
    B.buildSub(Results[0], B.buildUMulH(Type, In[0], In[1]), Excess);
  }
}

static bool expandJump(MachineInstr &MI, MachineIRBuilder &B) {
  MachineFunction &MF = B.getMF();
  const MachineJumpTableInfo &Tables = *MF.getJumpTableInfo();
  Register Table = MI.getOperand(0).getReg();
  LLT Pointer = B.getMRI()->getType(Table);
  LLT Index = LLT::scalar(Pointer.getSizeInBits());
  unsigned Size = Tables.getEntrySize(MF.getDataLayout());
  bool Absolute =
      Tables.getEntryKind() == MachineJumpTableInfo::EK_BlockAddress;
  auto Number = B.buildZExtOrTrunc(Index, MI.getOperand(2).getReg());
  auto Offset =
      B.buildShl(Index, Number, B.buildConstant(Index, Log2_32(Size)));
  auto Entry = B.buildLoad(Absolute ? Pointer : LLT::scalar(8 * Size),
                           B.buildPtrAdd(Pointer, Table, Offset),
                           MachinePointerInfo::getJumpTable(MF),
                           Align(Tables.getEntryAlignment(MF.getDataLayout())));
  if (!Absolute)
    Entry = B.buildPtrAdd(Pointer, Table, B.buildSExtOrTrunc(Index, Entry));
  B.buildBrIndirect(Entry.getReg(0));
  MI.eraseFromParent();
  return true;
}

/// Loads or stores a mask through the integer that has its bits.
static bool expandMask(GLoadStore &MI, MachineIRBuilder &B) {
  Register Whole = MI.getReg(0);
  LLT Type = B.getMRI()->getType(Whole), Lane = Type.getElementType();
  unsigned Count = Type.getNumElements();
  LLT Bytes = LLT::scalar(alignTo(Count, 8));
  MachineMemOperand &Memory =
      *B.getMF().getMachineMemOperand(&MI.getMMO(), 0, Bytes);
  auto Bits = isa<GStore>(MI) ? B.buildConstant(Bytes, 0)
                              : B.buildLoad(Bytes, MI.getPointerReg(), Memory);
  SmallVector<Register> Lanes;
  for (unsigned I = 0; I != Count; ++I) {
    auto Place = B.buildConstant(
        Bytes, B.getDataLayout().isBigEndian() ? Count - 1 - I : I);
    auto Bit = B.buildTrunc(
        LLT::scalar(1),
        isa<GStore>(MI) ? B.buildExtractVectorElementConstant(Lane, Whole, I)
                        : B.buildLShr(Bytes, Bits, Place));
    if (isa<GStore>(MI))
      Bits = B.buildOr(Bytes, Bits,
                       B.buildShl(Bytes, B.buildZExt(Bytes, Bit), Place));
    else
      Lanes.push_back(
          B.buildExtOrTrunc(MI.getOpcode() == G_ZEXTLOAD ? G_ZEXT : G_SEXT,
                            Lane, Bit)
              .getReg(0));
  }
  isa<GStore>(MI) ? B.buildStore(Bits, MI.getPointerReg(), Memory)
                  : B.buildBuildVector(Whole, Lanes);
  MI.eraseFromParent();
  return true;
}

/// Loads or stores lanes that are narrower in memory, one at a time.
static bool expandNarrowLanes(GLoadStore &MI, MachineIRBuilder &B) {
  MachineRegisterInfo &MRI = *B.getMRI();
  Register Whole = MI.getReg(0);
  LLT Type = MRI.getType(Whole), Pointer = MRI.getType(MI.getPointerReg());
  LLT Narrow = MI.getMMO().getMemoryType().getScalarType();
  if (!Narrow.isByteSized())
    return Narrow == LLT::scalar(1) && expandMask(MI, B);
  SmallVector<Register> Lanes;
  for (unsigned I = 0; I != Type.getNumElements(); ++I) {
    uint64_t Offset = I * Narrow.getSizeInBytes();
    Register Address;
    B.materializeObjectPtrOffset(Address, MI.getPointerReg(),
                                 LLT::scalar(Pointer.getSizeInBits()), Offset);
    MachineMemOperand &Part =
        *B.getMF().getMachineMemOperand(&MI.getMMO(), Offset, Narrow);
    if (isa<GStore>(MI))
      B.buildStore(
          B.buildExtractVectorElementConstant(Type.getElementType(), Whole, I),
          Address, Part);
    else
      Lanes.push_back(
          B.buildLoadInstr(MI.getOpcode(), Type.getElementType(), Address, Part)
              .getReg(0));
  }
  if (!Lanes.empty())
    B.buildBuildVector(Whole, Lanes);
  MI.eraseFromParent();
  return true;
}

static bool expandShuffle(GShuffleVector &MI, MachineIRBuilder &B) {
  LLT Source = B.getMRI()->getType(MI.getSrc1Reg()),
      Lane = Source.getScalarType();
  SmallVector<Register> Lanes;
  for (int Number : MI.getMask())
    Lanes.push_back(
        (Number < 0 ? B.buildUndef(Lane)
                    : B.buildExtractVectorElementConstant(
                          Lane, MI.getReg(1 + Number / Source.getNumElements()),
                          Number % Source.getNumElements()))
            .getReg(0));
  B.buildBuildVector(MI.getReg(0), Lanes);
  MI.eraseFromParent();
  return true;
}

/// Does \p MI on integers in place of its pointers.
static bool expandOnIntegers(MachineInstr &MI, LegalizerHelper &Helper) {
  MachineIRBuilder &B = Helper.MIRBuilder;
  MachineRegisterInfo &MRI = *B.getMRI();
  Helper.Observer.changingInstr(MI);
  if (MI.getOpcode() == G_PTR_ADD) {
    MI.setDesc(B.getTII().get(G_ADD));
    MI.setFlags(0);
  }
  for (MachineOperand &Operand : reverse(MI.explicit_operands())) {
    LLT Type = Operand.isReg() ? MRI.getType(Operand.getReg()) : LLT();
    if (!Type.isPointerOrPointerVector())
      continue;
    Register Pointer = Operand.getReg();
    Operand.setReg(MRI.createGenericVirtualRegister(getIntegerLike(Type)));
    if (Operand.isUse()) {
      B.buildPtrToInt(Operand.getReg(), Pointer);
    } else {
      B.setInsertPt(B.getMBB(), std::next(MI.getIterator()));
      B.buildIntToPtr(Pointer, Operand.getReg());
    }
  }
  Helper.Observer.changedInstr(MI);
  return true;
}

/// Whether \p MI is what buildOperation() made of a widening product.
static bool isWideProduct(const MachineInstr &MI, const mvtkit::Target &T,
                          VT Type) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  return MI.getOpcode() == G_MUL &&
         any_of(MI.explicit_uses(), [&](const MachineOperand &Factor) {
           const MachineInstr &Def = *MRI.getVRegDef(Factor.getReg());
           if (Def.getOpcode() != G_SEXT && Def.getOpcode() != G_ZEXT)
             return false;
           Op O = Def.getOpcode() == G_SEXT ? Op::smul_wide : Op::umul_wide;
           VT From = fromLLT(MRI.getType(Def.getOperand(1).getReg()));
           return T.getAction(O, Type, From) <= Action::Custom &&
                  all_of(MI.explicit_uses(), [&](const MachineOperand &Each) {
                    const MachineInstr &Its = *MRI.getVRegDef(Each.getReg());
                    if (Its.getOpcode() == Def.getOpcode())
                      return fromLLT(MRI.getType(Its.getOperand(1).getReg())) ==
                             From;
                    std::optional<APInt> C =
                        getIConstantVRegVal(Each.getReg(), MRI);
                    unsigned Bits = From.getScalarSizeInBits();
                    return C && (O == Op::smul_wide ? C->isSignedIntN(Bits)
                                                    : C->isIntN(Bits));
                  });
         });
}

bool TableLegalizerInfo::legalizeCustom(LegalizerHelper &Helper,
                                        MachineInstr &MI,
                                        LostDebugLocObserver &Locations) const {
  MachineIRBuilder &B = Helper.MIRBuilder;
  const MachineRegisterInfo &MRI = *B.getMRI();
  if (MI.getOpcode() == G_BRJT)
    return expandJump(MI, B);
  if (auto *Access = dyn_cast<GLoadStore>(&MI))
    if (LLT Type = MRI.getType(Access->getReg(0));
        Type.isFixedVector() && Access->getMMO().getMemoryType() != Type)
      return expandNarrowLanes(*Access, B);
  std::optional<GenericOpcode> Generic = GenericOpcode::find(MI.getOpcode());
  if (!Generic || Generic->O == Op::none)
    return lowerCustom(Helper, MI);

  SmallVector<Register, 3> Operands;
  SmallVector<VT, 3> Types(3);
  for (auto [Operand, Kind] : zip(MI.operands(), MI.getDesc().operands()))
    if (Kind.isGenericType() && Operand.isReg()) {
      unsigned Index = Kind.getGenericTypeIndex();
      Types[Index] = Generic->getType(T, MRI.getType(Operand.getReg()), Index);
      if (Operand.isUse())
        Operands.push_back(Operand.getReg());
    }
  OpUse Use{Generic->O, Types[Generic->getKeyIndex()]};
  if (Use.Type.isPointer() && T.getAction(Use) != Action::Custom)
    return expandOnIntegers(MI, Helper);
  if (const auto *Compare = dyn_cast<GAnyCmp>(&MI))
    Use.Operation = getOp(Compare->getCond());
  std::optional<APInt> Constant;
  if (getInfo(Use.Operation).TwoTypes)
    Use.From = Types[1];
  else if (Operands.size() > 1 && Use.Operation != Op::select)
    Constant = isConstantOrConstantSplatVector(
        *getDefIgnoringCopies(Operands.back(), MRI), MRI);
  Use.Constant = Constant ? &*Constant : nullptr;

  Action Act = T.getAction(Use);
  if (Act == Action::Custom || any_of(Types, [&](VT Type) {
        return Type.isValid() && !T.isRegisterType(Type) &&
               T.getAction(Use.Operation, Type) == Action::Custom;
      }))
    return lowerCustom(Helper, MI);
  if ((T.isInRegisters(Use) && T.findInstruction(Use) != Op::none) ||
      isWideProduct(MI, T, Use.Type))
    return true;
  if (auto *Shuffle = dyn_cast<GShuffleVector>(&MI))
    return expandShuffle(*Shuffle, B);
  // A rotation is a pattern, whose instance has no last operand to set.
  if (Use.Operation == Op::rotl || Use.Operation == Op::rotr) {
    Use.Operation = Use.Operation == Op::rotl ? Op::fshl : Op::fshr;
    Operands.insert(Operands.begin(), Operands[0]);
  }
  if (!Book)
    Book = std::make_unique<detail::Recipes>(T, /*InCarriers=*/false);
  const Function *Recipe = Book->getCode(Use, B.getDataLayout());
  return Recipe && Translator(*this, B, Locations).run(*Recipe, MI, Operands);
}

bool TableLegalizerInfo::legalizeIntrinsic(LegalizerHelper &Helper,
                                           MachineInstr &MI) const {
  Intrinsic::ID ID = cast<GIntrinsic>(MI).getIntrinsicID();
  if (ID != Intrinsic::frameaddress && ID != Intrinsic::returnaddress)
    return true;
  MachineIRBuilder &B = Helper.MIRBuilder;
  MachineFunction &MF = B.getMF();
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  Register Result = MI.getOperand(0).getReg();
  bool IsOwn = MI.getOperand(2).getImm() == 0;
  if (IsOwn && ID == Intrinsic::frameaddress) {
    MF.getFrameInfo().setFrameAddressIsTaken(true);
    B.buildCopy(Result, TRI.getFrameRegister(MF));
  } else if (MCRegister Link = TRI.getRARegister(); IsOwn && Link) {
    MF.getFrameInfo().setReturnAddressIsTaken(true);
    MF.front().addLiveIn(Link);
    B.setInsertPt(MF.front(), MF.front().begin());
    B.buildCopy(Result, Register(Link));
  } else {
    B.buildConstant(Result, 0);
  }
  MI.eraseFromParent();
  return true;
}
