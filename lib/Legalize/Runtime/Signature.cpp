//===- Signature.cpp - Signatures in legal parts --------------------------===//

#include "Legalize/Runtime/Signature.h"
#include "Legalize/Core/Lanes.h"
#include "Legalize/Core/Limbs.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static Extension getExtension(AttributeSet Attrs) {
  return Attrs.hasAttribute(Attribute::ZExt)   ? Extension::Zero
         : Attrs.hasAttribute(Attribute::SExt) ? Extension::Sign
                                               : Extension::Any;
}

static void addPartTypes(const Shape &S, SmallVectorImpl<Type *> &To) {
  if (S.isLeaf())
    To.push_back(S.IR);
  else if (S.K == Shape::Memory)
    To.push_back(S.B.slotPointer().IR);
  for (const Shape::Member &M : S.Members)
    addPartTypes(*M.S, To);
}

/// Appends the parts of \p V in the shape \p As. That belongs to another
/// builder where the function has features of its own, and so other registers.
/// \p Room, unless it is empty, has a place for each copy at its position in \p
/// To.
static void pack(Val V, const Shape &As, Extension Kind,
                 SmallVectorImpl<Value *> &To, ArrayRef<Value *> Room = {}) {
  Builder &B = V.builder();
  bool Same = V.shape() == As;
  if (As.isLeaf())
    return To.push_back(glue(V, As.IR));
  if (As.K == Shape::Memory) {
    Access Copy = Room.empty() ? temporary(V.shape())
                               : Access(B.leaf(Room[To.size()]),
                                        slotAlignment(V.shape()));
    store(V, Copy);
    return To.push_back(Copy.Base.value());
  }
  if (As.K == Shape::Limbs && (!Same || Kind != Extension::Any))
    V = resize(V, V.shape().withBits(As.numLimbs() * As.limb().Bits), Kind);
  for (auto [I, M] : enumerate(As.Members)) {
    Val Part;
    if (Same || As.K == Shape::Aggregate)
      Part = V.isLeaf() ? V : V[I];
    else if (As.K == Shape::Softened)
      Part = bitcast(V, B.shape(M.S->Type));
    else if (As.K == Shape::Limbs)
      Part = resize(V >> unsigned(I * M.S->Bits), B.shape(M.S->Type));
    else
      Part = subvector(V, M.First, M.Lanes, B.shape(M.S->Type));
    pack(Part, *M.S, Extension::Any, To, Room);
  }
}

/// The reverse of pack(): takes the parts of a value of \p S from \p From.
static Val unpack(const Shape &S, const Shape &As, Extension Kind,
                  ArrayRef<Value *> &From) {
  Builder &B = S.B;
  if (As.isLeaf())
    return unglue(S, From.consume_front());
  if (As.K == Shape::Memory)
    return load(S, Access(B.leaf(From.consume_front()), slotAlignment(S)));
  SmallVector<Val, 8> Parts;
  for (auto [I, M] : enumerate(As.Members))
    Parts.push_back(unpack(
        S == As || As.K == Shape::Aggregate ? S.member(I) : B.shape(M.S->Type),
        *M.S, Extension::Any, From));
  if (S == As && As.K == Shape::Limbs && Kind != Extension::Any) {
    unsigned Used = S.Bits - (S.numLimbs() - 1) * S.limb().Bits;
    Facts &Known = Parts.back()->Known;
    if (Kind == Extension::Zero)
      Known.Active = Used;
    Known.Significant =
        std::min(Known.Significant, Used + (Kind == Extension::Zero));
  }
  if (S == As || As.K == Shape::Aggregate)
    return B.compose(S, Parts);
  if (As.K == Shape::Softened)
    return bitcast(Parts[0], S);
  if (As.K == Shape::Limbs) {
    Val Whole = B.constant(S, 0);
    for (auto [I, Part] : enumerate(Parts))
      Whole = Whole | zext(Part, S) << unsigned(I * Part.bits());
    return Whole;
  }
  for (auto [Part, M] : zip(Parts, As.Members))
    if (M.S->isVector())
      Part = subvector(Part, 0, M.Lanes, S.withLanes(M.Lanes));
  return concatenate(S, Parts);
}

const Shape *Signature::shapeOf(Type *Ty) const {
  return Keep || Parts.Rules.allows(Ty) ? nullptr : &Parts.shape(Ty);
}

void Signature::addParts(Type *Ty, SmallVectorImpl<Type *> &To) const {
  if (const Shape *S = shapeOf(Ty))
    addPartTypes(*S, To);
  else if (!Ty->isVoidTy())
    To.push_back(Ty);
}

Signature::Signature(Builder &Parts, FunctionType *Old, bool Keep)
    : Old(Old), Parts(Parts), Keep(Keep) {
  LLVMContext &Context = Old->getContext();
  auto HasSlots = [&](Type *Ty) {
    const Shape *S = shapeOf(Ty);
    return S && S->hasSlots();
  };
  addParts(Old->getReturnType(), ResultParts);
  unsigned Limit = Parts.T.getMaxReturnRegisters();
  ReturnsInMemory =
      HasSlots(Old->getReturnType()) || (Limit && ResultParts.size() > Limit);

  SmallVector<Type *, 8> Params;
  if (ReturnsInMemory) {
    Params.push_back(Parts.slotPointer().IR);
    ResultParts.clear();
  }
  for (Type *Param : Old->params()) {
    Starts.push_back(Params.size());
    addParts(Param, Params);
  }
  Starts.push_back(NumDirect = Params.size());
  Limit = Parts.T.getMaxArgumentRegisters();
  if (!Keep && Limit && Params.size() > Limit) {
    NumDirect = Limit - 1;
    // A struct cannot mix fixed and scalable fields, so those go by address.
    Spilled.assign(Params.begin() + NumDirect, Params.end());
    for (Type *&Param : drop_begin(Params, NumDirect))
      if (Param->isScalableTy())
        Param = Parts.slotPointer().IR;
    Overflow = StructType::get(Context, ArrayRef(Params).drop_front(NumDirect));
    Params.resize(NumDirect);
    Params.push_back(Parts.slotPointer().IR);
  }
  UsesMemory = ReturnsInMemory || Overflow || any_of(Old->params(), HasSlots);
  Type *Result = ResultParts.empty() ? Type::getVoidTy(Context)
                 : ResultParts.size() == 1
                     ? ResultParts[0]
                     : StructType::get(Context, ResultParts);
  New = FunctionType::get(Result, Params, Old->isVarArg());
}

/// The attributes that each part of a value of \p S can inherit.
static AttributeSet inherit(AttributeSet Attrs, const Shape &S,
                            size_t NumParts) {
  AttrBuilder Kept(S.IR->getContext());
  if (Attrs.hasAttribute(Attribute::InReg))
    Kept.addAttribute(Attribute::InReg);
  if (S.K != Shape::Limbs || S.isVector())
    return AttributeSet::get(S.IR->getContext(), Kept);
  Extension Kind = getExtension(Attrs);
  if (NumParts == 1 && Kind != Extension::Any)
    Kept.addAttribute(Kind == Extension::Zero ? Attribute::ZExt
                                              : Attribute::SExt);
  // Spare bits may be undef.
  if (Attrs.hasAttribute(Attribute::NoUndef) &&
      (Kind != Extension::Any || S.Bits % S.limb().Bits == 0))
    Kept.addAttribute(Attribute::NoUndef);
  return AttributeSet::get(S.IR->getContext(), Kept);
}

AttributeList Signature::lower(AttributeList Attrs, unsigned NumArgs) const {
  if (Keep)
    return Attrs;
  LLVMContext &Context = Old->getContext();
  SmallVector<AttributeSet, 8> Params(New->getNumParams());
  for (auto [I, Param] : enumerate(Old->params())) {
    AttributeSet Own = Attrs.getParamAttrs(I);
    if (const Shape *S = shapeOf(Param))
      Own = inherit(Own, *S, Starts[I + 1] - Starts[I]);
    if (New->getReturnType() != Old->getReturnType())
      Own = Own.removeAttribute(Context, Attribute::Returned);
    // The verifier wants this among the first two.
    if (Starts[I] > 1)
      Own = Own.removeAttribute(Context, Attribute::StructRet);
    for (unsigned Part = Starts[I]; Part < std::min(Starts[I + 1], NumDirect);
         ++Part)
      Params[Part] = Own;
  }
  for (unsigned I = Old->getNumParams(); I < NumArgs; ++I)
    Params.push_back(Attrs.getParamAttrs(I));

  AttributeSet Result = Attrs.getRetAttrs();
  if (const Shape *S = shapeOf(Old->getReturnType()))
    Result = ResultParts.empty() ? AttributeSet()
                                 : inherit(Result, *S, ResultParts.size());
  AttrBuilder Fn(Context, Attrs.getFnAttrs());
  Fn.removeAttribute(Attribute::AllocSize);
  Fn.removeAttribute("vector-function-abi-variant");
  if (UsesMemory) {
    Fn.removeAttribute(Attribute::Speculatable);
    // A pointer that is passed in the block is no longer an argument.
    if (Overflow && any_of(Overflow->elements(),
                           [](Type *Ty) { return Ty->isPtrOrPtrVectorTy(); }))
      Fn.removeAttribute(Attribute::Memory);
    else if (Fn.contains(Attribute::Memory))
      Fn.addMemoryAttr(Attrs.getMemoryEffects() | MemoryEffects::argMemOnly());
  }
  return AttributeList::get(Context, AttributeSet::get(Context, Fn), Result,
                            Params);
}

SmallVector<Value *, 8> Signature::pass(Builder &B, ArrayRef<Val> Args,
                                        AttributeList Attrs, bool Tail) const {
  SmallVector<Value *, 8> Values, Room;
  if (Tail && UsesMemory)
    Room = incoming(B);
  if (ReturnsInMemory)
    Values.push_back(
        Tail ? Room[0] : temporary(B.shape(Old->getReturnType())).Base.value());
  for (auto [I, Param] : enumerate(Old->params())) {
    AttributeSet Own = Attrs.getParamAttrs(I);
    if (const Shape *S = shapeOf(Param)) {
      pack(Args[I], *S, getExtension(Own), Values, Room);
    } else if (Type *Pointee = Own.getByValType(); Pointee && overflows(I)) {
      // No attribute can ask for the copy in the block, so make it here.
      TypeSize Size = B.DL.getTypeAllocSize(Pointee);
      Align Alignment =
          Own.getAlignment().value_or(B.DL.getABITypeAlign(Pointee));
      Access Copy(B.slot(Size, Alignment), Alignment);
      copyBytes(Copy, Access(Args[I], Align(1)), Size.getFixedValue());
      Values.push_back(Copy.Base.value());
    } else {
      Values.push_back(glue(Args[I], Param));
    }
  }
  if (!Overflow)
    return Values;
  const Shape &Block = B.shape(Overflow);
  Access Slot = Tail ? Access(B.leaf(B.function().getArg(NumDirect)),
                              slotAlignment(Block))
                     : temporary(Block);
  for (auto [I, Part] : enumerate(ArrayRef(Values).drop_front(NumDirect))) {
    Val Field = unglue(B.shape(Spilled[I]), Part);
    if (Spilled[I]->isScalableTy()) {
      // The frame dies before a tail call's callee runs.
      Access Copy =
          Tail ? Access(load(B.slotPointer(), fieldAccess(Block, Slot, I)),
                        slotAlignment(Field.shape()))
               : temporary(Field.shape());
      store(std::exchange(Field, Copy.Base), Copy);
    }
    store(Field, fieldAccess(Block, Slot, I));
  }
  Values.resize(NumDirect);
  Values.push_back(Slot.Base.value());
  return Values;
}

SmallVector<Value *, 8> Signature::incoming(Builder &B) const {
  SmallVector<Value *, 8> Values(make_pointer_range(B.function().args()));
  if (Overflow) {
    const Shape &Block = B.shape(Overflow);
    Access Slot(B.leaf(Values.pop_back_val()), slotAlignment(Block));
    for (auto [I, Part] : enumerate(Spilled)) {
      Val Field = load(fieldShape(Block, I), fieldAccess(Block, Slot, I));
      if (const Shape &S = B.shape(Part); Part->isScalableTy())
        Field = load(S, Access(Field, slotAlignment(S)));
      Values.push_back(glue(Field, Part));
    }
  }
  return Values;
}

SmallVector<Val, 8> Signature::receive(Builder &B, AttributeList Attrs) const {
  SmallVector<Value *, 8> Values = incoming(B);
  ArrayRef<Value *> Rest = ArrayRef(Values).drop_front(ReturnsInMemory);
  SmallVector<Val, 8> Args;
  for (auto [I, Param] : enumerate(Old->params())) {
    const Shape &Own = B.shape(Param), *As = shapeOf(Param);
    Args.push_back(
        As ? unpack(Own, *As, getExtension(Attrs.getParamAttrs(I)), Rest)
           : unglue(Own, Rest.consume_front()));
  }
  return Args;
}

Value *Signature::passResult(Builder &B, Val V, AttributeList Attrs) const {
  if (ReturnsInMemory) {
    store(V, Access(B.leaf(B.function().getArg(0)), slotAlignment(V.shape())));
    return nullptr;
  }
  const Shape *As = shapeOf(Old->getReturnType());
  if (!As)
    return glue(V, Old->getReturnType());
  SmallVector<Value *, 8> Values;
  pack(V, *As, getExtension(Attrs.getRetAttrs()), Values);
  if (Values.size() < 2)
    return Values.empty() ? nullptr : Values[0];
  Value *All = PoisonValue::get(New->getReturnType());
  for (auto [I, Part] : enumerate(Values))
    All = B.insert(InsertValueInst::Create(All, Part, I));
  return All;
}

Val Signature::receiveResult(Builder &B, Value *Returned, Value *First,
                             AttributeList Attrs) const {
  const Shape &S = B.shape(Old->getReturnType());
  if (ReturnsInMemory)
    return load(S, Access(B.leaf(First), slotAlignment(S)));
  const Shape *As = shapeOf(Old->getReturnType());
  if (!As)
    return unglue(S, Returned);
  SmallVector<Value *, 8> Values;
  for (unsigned I = 0; I != ResultParts.size(); ++I)
    Values.push_back(ResultParts.size() == 1
                         ? Returned
                         : B.insert(ExtractValueInst::Create(Returned, I)));
  ArrayRef<Value *> Rest = Values;
  return unpack(S, *As, getExtension(Attrs.getRetAttrs()), Rest);
}

FunctionType *lowering::getType(ArrayRef<Val> Args, const Shape &Result) {
  SmallVector<Type *, 4> Params;
  for (Val V : Args)
    Params.push_back(V.shape().IR);
  return FunctionType::get(Result.IR, Params, /*isVarArg=*/false);
}

Val Signature::call(Builder &B, Value *Callee, ArrayRef<Val> Args,
                    AttributeList Attrs, CallingConv::ID CC) const {
  SmallVector<Value *, 8> Values = pass(B, Args, Attrs);
  // In a funclet, a call without this is taken for unreachable.
  SmallVector<OperandBundleDef, 1> Bundles;
  if (B.Funclet)
    Bundles.emplace_back("funclet", B.Funclet);
  CallInst *Call = B.insert(CallInst::Create(New, Callee, Values, Bundles));
  Call->setCallingConv(CC);
  Call->setAttributes(lower(Attrs, Args.size()));
  if (B.function().hasFnAttribute(Attribute::StrictFP))
    Call->addFnAttr(Attribute::StrictFP);
  locateNowhere(*Call);
  return receiveResult(B, *Call, Attrs);
}

void lowering::locateNowhere(Instruction &I) {
  if (DISubprogram *Scope = I.getFunction()->getSubprogram();
      Scope && !I.getDebugLoc())
    I.setDebugLoc(DILocation::get(I.getContext(), 0, 0, Scope));
}
