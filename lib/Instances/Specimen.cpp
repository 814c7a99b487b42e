//===- Specimen.cpp - The named instances that a sweep covers -------------===//

#include "mvtkit/Fuzz/Specimen.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

static void useDefaultEnvironment(ConstrainedFPIntrinsic &Call) {
  auto Set = [&, &C = Call.getContext()](unsigned FromEnd, StringRef Text) {
    Call.setArgOperand(Call.arg_size() - FromEnd,
                       MetadataAsValue::get(C, MDString::get(C, Text)));
  };
  Set(1, "fpexcept.ignore");
  if (Intrinsic::hasConstrainedFPRoundingModeOperand(Call.getIntrinsicID()))
    Set(2, "round.tonearest");
}

void Specimen::finish(Function &Draft) const {
  for (Instruction &I : make_early_inc_range(instructions(Draft))) {
    if (auto *Swap = dyn_cast<AtomicRMWInst>(&I); Swap && IsAtomic) {
      IRBuilder<> B(Swap);
      Value *Result = Swap->getValOperand(), *At = Swap->getPointerOperand();
      if (Operation == Op::load) {
        auto *Load = B.CreateAlignedLoad(I.getType(), At, Swap->getAlign());
        Load->setAtomic(Swap->getOrdering());
        Result = Load;
      } else {
        B.CreateAlignedStore(Result, At, Swap->getAlign())
            ->setAtomic(Swap->getOrdering());
      }
      Swap->replaceAllUsesWith(Result);
      Swap->eraseFromParent();
    } else if (auto *Call = dyn_cast<ConstrainedFPIntrinsic>(&I)) {
      if (!IsStrict)
        useDefaultEnvironment(*Call);
    } else if (IsAtomic || I.getOpcode() != getInfo(Operation).Opcode) {
      continue;
    } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
      Load->setVolatile(true);
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
      Store->setVolatile(true);
    }
  }
}

std::vector<StringRef> mvtkit::fuzz::getSpecimenOperations() {
  std::vector<StringRef> Names{"atomic_load", "atomic_store"};
  for (Op O : allOps())
    if (getVariants(O).empty())
      Names.push_back(getInfo(O).Name);
  return Names;
}

/// Where rules name another type than that of an operation's lanes, makes \p S
/// work on the lanes of its type all the same.
static void adaptToLanes(Specimen &S) {
  VT Lanes = S.Type;
  auto Reshape = [&](VT Element, unsigned Factor) {
    S.Type = VT::getVectorVT(Element, Lanes.getVectorMinNumElements() * Factor,
                             Lanes.isScalableVector());
  };
  const OpInfo &Info = getInfo(S.Operation);
  if (unsigned Factor = getInterleaveIntrinsicFactor(Info.IntrinsicID) +
                        getDeinterleaveIntrinsicFactor(Info.IntrinsicID)) {
    // Higher factors are left to the types that have the lanes for them.
    if (Factor <= 3)
      Reshape(Lanes.getScalarType(), Factor);
    return;
  }
  switch (S.Operation) {
  case Op::partial_reduce_add:
  case Op::partial_reduce_fadd:
  case Op::matrix_transpose:
    return Reshape(Lanes.getScalarType(), 2);
  case Op::get_active_lane_mask:
  case Op::vp_load_ff:
    if (Lanes.getScalarType() != VT::i1)
      S.Other = Lanes.getScalarType();
    [[fallthrough]];
  case Op::loop_dependence_raw_mask:
  case Op::loop_dependence_war_mask:
    return Reshape(VT::i1, 1);
  case Op::vector_histogram_add:
  case Op::vector_histogram_uadd_sat:
  case Op::vector_histogram_umax:
  case Op::vector_histogram_umin:
    S.Type = Lanes.getScalarType();
    S.Other = Lanes;
    return;
  default:
    return;
  }
}

/// The types with which \p O converts \p Type.
static SmallVector<VT> findPartners(Op O, VT Type, unsigned AddressSpace) {
  VT Element = Type.getScalarType();
  if (O == Op::bitcast) {
    if (Type.isScalableVector() || Type.isScalarInteger())
      return {};
    return {VT::getIntegerVT(
        Type.getScalarSizeInBits() *
        (Type.isVector() ? Type.getVectorMinNumElements() : 1))};
  }
  SmallSetVector<VT, 16> Partners;
  Partners.insert_range(ArrayRef<VT>{VT::i8, VT::i32, VT::i64, VT::f16,
                                     VT::bf16, VT::f32, VT::f64, VT::f128,
                                     VT::getPointerVT(AddressSpace)});
  if (Element.isInteger())
    Partners.insert(VT::getIntegerVT(2 * Element.getScalarSizeInBits()));

  LLVMContext Context;
  Module M("", Context);
  Partners.remove_if([&](VT Other) {
    Function *F =
        Other.isValid() ? createInstance(M, "", O, Type, Other) : nullptr;
    if (!F)
      return true;
    // Between two integers or two floats, one direction is enough.
    llvm::Type *From = F->getArg(0)->getType(), *To = F->getReturnType();
    return TypeMap::getVT(From) != Type &&
           From->isIntOrIntVectorTy() == To->isIntOrIntVectorTy();
  });
  return SmallVector<VT>(Partners.getArrayRef());
}

Expected<std::vector<Specimen>>
mvtkit::fuzz::getSpecimens(StringRef Operation, VT Type,
                           unsigned AddressSpace) {
  Specimen S{(Operation + "." + Type.getName()).str(), Op::none, Type, {}};
  S.IsAtomic = Operation == "atomic_load" || Operation == "atomic_store";
  if (Error E = parseOp(S.IsAtomic ? Operation.split('_').second : Operation)
                    .moveInto(S.Operation))
    return std::move(E);

  std::vector<Specimen> All;
  if (getInfo(S.Operation).TwoTypes) {
    for (VT Other : findPartners(S.Operation, Type, AddressSpace))
      if (Other.isValid())
        All.push_back(
            {S.Name + "." + Other.getName(), S.Operation, Type, Other});
    if (All.empty() || S.Operation == Op::bitcast)
      All.push_back(S);
    return All;
  }
  if (S.Operation == Op::memset_pattern && !Type.isScalableVector())
    S.Other = std::exchange(S.Type, VT::i32);
  else if (Type.isVector())
    adaptToLanes(S);
  All.push_back(S);
  return All;
}
