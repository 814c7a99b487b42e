//===- Finish.cpp - Expand what SelectionDAG has made up ------------------===//
//
// The combiner and LLVM's own expansions take some nodes for granted. Expanding
// one earlier would only have the combiner form it again.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Domains.h"
#include "CodeGen/OperationCalls.h"
#include "CodeGen/Recipes.h"
#include "mvtkit/CodeGen/TableLowering.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace mvtkit;
using mvtkit::detail::Recipes;

/// Each round expands the steps that the one before made of conditions.
static constexpr unsigned MaxRounds = 8;

namespace {

/// Builds a recipe from nodes of legal types. A condition is held as a compare
/// gives it: 0 or 1 in a scalar, and 0 or -1 in a lane.
class Translator {
public:
  Translator(SelectionDAG &DAG, const SDLoc &DL, EVT Key,
             mvtkit::detail::OperationBuilder Build)
      : DAG(DAG), TLI(DAG.getTargetLoweringInfo()), DL(DL), Build(Build),
        Condition(TLI.getSetCCResultType(DAG.getDataLayout(), *DAG.getContext(),
                                         Key)) {}

  /// Returns null if some step has no node of a legal type.
  SDValue run(const Function &Recipe, ArrayRef<SDValue> Operands);

private:
  EVT getType(Type *Ty) const;
  SDValue get(const Value *V);
  SDValue translate(const Instruction &I, ArrayRef<SDValue> In);
  SDValue cast(const Instruction &I, SDValue V);

  SelectionDAG &DAG;
  const TargetLowering &TLI;
  const SDLoc &DL;
  mvtkit::detail::OperationBuilder Build;
  EVT Condition;
  SmallDenseMap<const Value *, SDValue, 16> Values;
};

} // namespace

EVT Translator::getType(Type *Ty) const {
  if (Ty->isIntOrIntVectorTy(1))
    return Ty->isVectorTy() == Condition.isVector()
               ? Condition
               : EVT(TLI.getRegisterType(MVT::i1));
  return toEVT(TypeMap::getVT(Ty), *DAG.getContext());
}

SDValue Translator::get(const Value *V) {
  using namespace PatternMatch;
  if (!isa<Constant>(V))
    return Values.lookup(V);
  EVT Type = getType(V->getType());
  const APInt *Number;
  if (!TLI.isTypeLegal(Type) || Type.isVector() || !match(V, m_APInt(Number)))
    return SDValue();
  return DAG.getConstant(Number->zext(Type.getScalarSizeInBits()), DL, Type);
}

SDValue Translator::cast(const Instruction &I, SDValue V) {
  EVT To = getType(I.getType());
  if (I.getType()->isIntegerTy(1))
    return DAG.getNode(ISD::AND, DL, To, DAG.getZExtOrTrunc(V, DL, To),
                       DAG.getConstant(1, DL, To));
  if (!I.getOperand(0)->getType()->isIntOrIntVectorTy(1))
    return DAG.getNode(getInfo(getOp(I)).ISDOpcode, DL, To, V);
  if (To.isVector())
    return isa<SExtInst>(I) && V.getValueType() == To ? V : SDValue();
  V = DAG.getZExtOrTrunc(V, DL, To);
  return isa<SExtInst>(I) ? DAG.getNegative(V, DL, To) : V;
}

SDValue Translator::translate(const Instruction &I, ArrayRef<SDValue> In) {
  if (const auto *Field = dyn_cast<ExtractValueInst>(&I))
    return In[0].getValue(Field->getIndices()[0]);
  SmallVector<EVT, 2> Types;
  for (Type *Ty :
       I.getType()->isStructTy() ? I.getType()->subtypes() : ArrayRef<Type *>())
    Types.push_back(getType(Ty));
  if (Types.empty())
    Types.push_back(getType(I.getType()));
  if (!all_of(Types, [&](EVT Type) { return TLI.isTypeLegal(Type); }))
    return SDValue();
  if (Op O = getCalledOperation(dyn_cast<CallBase>(&I)); O != Op::none)
    return Build(O, In, DAG.getVTList(Types), DL, DAG);
  const OpInfo &Info = getInfo(getOp(I));
  if (isa<FreezeInst>(I))
    return In[0];
  if (isa<TruncInst, ZExtInst, SExtInst>(I))
    return cast(I, In[0]);
  if (isa<CmpInst>(I))
    return DAG.getSetCC(DL, Types[0], In[0], In[1],
                        ISD::CondCode(Info.CondCode));
  if (isa<SelectInst>(I))
    return DAG.getSelect(DL, Types[0], In[0], In[1], In[2]);
  if (I.isShift())
    return DAG.getNode(Info.ISDOpcode, DL, Types[0], In[0],
                       DAG.getShiftAmountOperand(Types[0], In[1]));
  if (!Info.ISDOpcode || !(Info.LaneWise || isa<BitCastInst>(I)))
    return SDValue();
  if (is_contained(Info.operands(), OperandRole::Flag))
    In = In.drop_back();
  return DAG.getNode(Info.ISDOpcode, DL, DAG.getVTList(Types), In);
}

SDValue Translator::run(const Function &Recipe, ArrayRef<SDValue> Operands) {
  for (auto [Arg, V] : zip(Recipe.args(), Operands))
    Values[&Arg] = V;
  for (const Instruction &I : Recipe.front()) {
    SmallVector<SDValue, 3> In;
    for (const Value *V : drop_end(I.operand_values(), isa<CallBase>(I)))
      if (!In.emplace_back(get(V)))
        return SDValue();
    if (isa<ReturnInst>(I))
      return In[0];
    if (!(Values[&I] = translate(I, In)))
      break;
  }
  return SDValue();
}

/// The operation of a scalar node that LLVM takes for granted, or Op::none.
static Op getGrantedOperation(const SDNode &N) {
  if (N.isMachineOpcode() || N.getNumValues() != 1 ||
      N.getValueType(0).isVector())
    return Op::none;
  if (N.getOpcode() == ISD::SETCC)
    return getPredicate(cast<CondCodeSDNode>(N.getOperand(2))->get(),
                        N.getOperand(0).getValueType().isFloatingPoint());
  Op O = getOpForISD(N.getOpcode());
  return is_contained({Op::add, Op::sub, Op::and_, Op::or_, Op::xor_, Op::shl,
                       Op::lshr, Op::ashr, Op::rotl, Op::rotr, Op::select},
                      O)
             ? O
             : Op::none;
}

/// What takes the place of \p N: \p N itself if the table has it, and null if
/// it cannot be built.
static SDValue expand(SDNode &N, Recipes &Book, SelectionDAG &DAG,
                      mvtkit::detail::OperationBuilder Build) {
  SDLoc DL(&N);
  SDValue Same(&N, 0);
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  const mvtkit::Target &T = Book.getTarget();
  if (N.getOpcode() == ISD::SELECT_CC &&
      T.getAction(Op::select, fromEVT(N.getValueType(0))) > Action::Custom) {
    EVT Condition = TLI.getSetCCResultType(
        DAG.getDataLayout(), *DAG.getContext(), N.getOperand(0).getValueType());
    SDValue Select =
        DAG.getNode(ISD::SELECT, DL, N.getValueType(0),
                    DAG.getNode(ISD::SETCC, DL, Condition, N.getOperand(0),
                                N.getOperand(1), N.getOperand(4)),
                    N.getOperand(2), N.getOperand(3));
    return Select.getOpcode() == ISD::SELECT
               ? expand(*Select.getNode(), Book, DAG, Build)
               : Select;
  }
  Op O = getGrantedOperation(N);
  if (O == Op::none)
    return Same;
  SmallVector<SDValue, 3> Operands(
      N.ops().drop_back(N.getOpcode() == ISD::SETCC));
  EVT Key = Operands[O == Op::select].getValueType();
  OpUse U{O, fromEVT(Key)};
  if (auto *Number = dyn_cast<ConstantSDNode>(Operands.back());
      Number && O != Op::select && !getInfo(O).isVariant())
    U.Constant = &Number->getAPIntValue();
  // A value moves to and from a partial register by shifts and `or`.
  if (!T.isRegisterType(U.Type) || U.Type == VT::i1 ||
      T.getAction(U) <= Action::Custom ||
      (T.isPartial(U.Type) && is_contained({Op::shl, Op::lshr, Op::or_}, O)))
    return Same;
  if (U.Constant && getInfo(O).isPattern()) {
    U.Operation = O == Op::rotl ? Op::fshl : Op::fshr;
    Operands.insert(Operands.begin(), Operands[0]);
  }
  if (getInfo(O).Operands[1] == OperandRole::Amount || getInfo(O).isPattern())
    Operands.back() = DAG.getZExtOrTrunc(Operands.back(), DL, Key);
  const Function *Recipe = Book.getCode(U, DAG.getDataLayout());
  return Recipe ? Translator(DAG, DL, Key, Build).run(*Recipe, Operands)
                : SDValue();
}

void mvtkit::detail::finishDAG(Recipes &Book, SelectionDAG &DAG,
                               OperationBuilder Build) {
  struct Survivors : SelectionDAG::DAGUpdateListener {
    using DAGUpdateListener::DAGUpdateListener;
    void NodeDeleted(SDNode *N, SDNode *) override { Gone.insert(N); }
    SmallPtrSet<SDNode *, 8> Gone;
  };
  bool Again = true;
  for (unsigned Round = 0; Round != MaxRounds && std::exchange(Again, false);
       ++Round) {
    Survivors Nodes(DAG);
    for (SDNode *N : to_vector(make_pointer_range(DAG.allnodes()))) {
      if (Nodes.Gone.contains(N) || N->use_empty())
        continue;
      // What cannot be built stays, and so is reported as not selected.
      if (SDValue New = expand(*N, Book, DAG, Build);
          New && New.getNode() != N) {
        DAG.ReplaceAllUsesOfValueWith(SDValue(N, 0), New);
        Again = true;
      }
    }
    // A step may be Custom.
    if (Again)
      DAG.Legalize();
  }
}
