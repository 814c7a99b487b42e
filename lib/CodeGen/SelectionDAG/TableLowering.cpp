//===- TableLowering.cpp - A TargetLowering that is set up from a table ---===//

#include "mvtkit/CodeGen/TableLowering.h"
#include "CodeGen/Domains.h"
#include "CodeGen/Places.h"
#include "CodeGen/Recipes.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace mvtkit;

namespace {

using Lowering = TargetLoweringBase;

/// Names TargetLowering's protected setters, so that one compiled function can
/// serve TableLowering over every base.
struct Setters : Lowering {
  using Lowering::AddPromotedToType;
  using Lowering::addRegisterClass;
  using Lowering::computeRegisterProperties;
  using Lowering::setBooleanVectorContents;
  using Lowering::setMaxAtomicSizeInBitsSupported;
  using Lowering::setMaxDivRemBitWidthSupported;
  using Lowering::setMaxLargeFPConvertBitWidthSupported;
  using Lowering::setMinCmpXchgSizeInBits;
  using Lowering::setMinimumBitTestCmps;
  using Lowering::setStackPointerRegisterToSaveRestore;
  using Lowering::setTargetDAGCombine;
  using Lowering::setTruncStoreAction;
  static constexpr void (Lowering::*Booleans)(BooleanContent) =
      &Setters::setBooleanContents;
  static constexpr void (Lowering::*Operation)(unsigned, MVT, LegalizeAction) =
      &Setters::setOperationAction;
  static constexpr void (Lowering::*Load)(unsigned, MVT, MVT, LegalizeAction) =
      &Setters::setLoadExtAction;
  static constexpr void (Lowering::*PartialSum)(
      unsigned, MVT, MVT, LegalizeAction) = &Setters::setPartialReduceMLAAction;
  static constexpr void (Lowering::*Condition)(ArrayRef<ISD::CondCode>, MVT,
                                               LegalizeAction) =
      &Setters::setCondCodeAction;
};

/// What to do with one node on one type.
struct Handling {
  Action Act = Action::Expand;
  VT PromoteTo;

  /// Several operations can share a node. The IR legalizer has removed those
  /// that the target lacks, so the node follows the one that it has.
  void merge(const Handling &Other) {
    auto Rank = [](Action A) {
      constexpr Action Order[] = {Action::Expand, Action::LibCall,
                                  Action::Promote, Action::Legal,
                                  Action::Custom};
      return find(Order, A) - Order;
    };
    if (Rank(Other.Act) > Rank(Act))
      *this = Other;
  }
};

class Configurer {
public:
  Configurer(Lowering &TLI, const mvtkit::Target &T) : TLI(TLI), T(T) {}
  Error run(const TargetRegisterInfo &TRI, Register StackPointer);

private:
  Handling choose(Op O, VT Type) const;
  void set(unsigned Node, MVT Type, Lowering::LegalizeAction A) {
    (TLI.*Setters::Operation)(Node, Type, A);
  }
  void set(unsigned Node, MVT Type, Handling C);
  void setOperations(VT Type, MVT Carrier);
  void setConditions(VT Type, MVT Carrier);
  void setMemoryActions(MVT Carrier);
  void setPartialReductions(VT Type, MVT Carrier);
  void setWholeOperations();

  Lowering &TLI;
  const mvtkit::Target &T;
};

} // namespace

/// The nodes that SelectionDAG makes for itself and takes for legal, although
/// IR has no such operation and so a table has no word on them.
static constexpr unsigned DerivedNodes[] = {ISD::SHL_PARTS,
                                            ISD::SRA_PARTS,
                                            ISD::SRL_PARTS,
                                            ISD::SELECT_CC,
                                            ISD::BR_CC,
                                            ISD::CTLZ_ZERO_UNDEF,
                                            ISD::CTTZ_ZERO_UNDEF,
                                            ISD::FSINCOS,
                                            ISD::FCBRT,
                                            ISD::BF16_TO_FP,
                                            ISD::FP_TO_BF16,
                                            ISD::SCALAR_TO_VECTOR,
                                            ISD::CONCAT_VECTORS,
                                            ISD::DYNAMIC_STACKALLOC,
                                            ISD::VAARG};

Handling Configurer::choose(Op O, VT Type) const {
  if (!getInfo(O).TwoTypes)
    return {getBestAction(T, O, Type), T.getPromotedType(O, Type)};
  // SelectionDAG knows a conversion by one of its two types.
  std::optional<Handling> Best;
  for (VT Other : T.getRegisterTypes()) {
    auto [To, From] =
        isKeyedOnSource(O) ? std::pair(Other, Type) : std::pair(Type, Other);
    if (!converts(O, To, From))
      continue;
    const Rule *R = T.findRule(O, To, From);
    if (!Best)
      Best.emplace();
    Best->merge({T.getAction(O, To, From), R ? R->PromoteTo : VT()});
  }
  return Best.value_or(
      Handling{T.getAction(O, Type), T.getPromotedType(O, Type)});
}

void Configurer::set(unsigned Node, MVT Type, Handling C) {
  switch (C.Act) {
  case Action::Legal:
    return set(Node, Type, Lowering::Legal);
  case Action::Custom:
    return set(Node, Type, Lowering::Custom);
  case Action::LibCall:
    return set(Node, Type,
               Type.isVector() ? Lowering::Expand : Lowering::LibCall);
  case Action::Expand:
  case Action::Defer:
    return set(Node, Type, Lowering::Expand);
  case Action::Promote:
    break;
  }
  MVT Wider = getRegisterMVT(T.getTable(), C.PromoteTo);
  if (Wider == MVT() || Wider.isInteger() != Type.isInteger() ||
      !Wider.bitsGT(Type))
    return set(Node, Type, Lowering::Expand);
  set(Node, Type, Lowering::Promote);
  (TLI.*&Setters::AddPromotedToType)(Node, Type, Wider);
}

void Configurer::setOperations(VT Type, MVT Carrier) {
  SmallDenseMap<unsigned, Handling, 512> Nodes;
  for (unsigned Node : DerivedNodes)
    Nodes[Node];
  for (Op O : allOps()) {
    const OpInfo &Info = getInfo(O);
    if (!Info.ISDOpcode || !getVariants(O).empty())
      continue;
    Handling C = choose(O, Type);
    if (Info.Structural && C.Act != Action::Custom)
      continue;
    // An operation of another domain still gets its entry, as Expand.
    Handling &Entry = Nodes[Info.ISDOpcode];
    if (appliesTo(O, Type))
      Entry.merge(C);
  }

  // Patterns can only match the form of cmpxchg that has one result.
  Handling &CmpXchg = Nodes[ISD::ATOMIC_CMP_SWAP_WITH_SUCCESS];
  if (CmpXchg.Act == Action::Legal)
    CmpXchg = {};
  // A value moves to and from a partial register by these.
  if (T.isPartial(Type) && Type.isScalarInteger())
    for (unsigned Node : {ISD::SHL, ISD::SRL, ISD::OR})
      Nodes[Node].merge({Action::Legal, VT()});
  // LLVM cannot expand these, or folds its expansion back. finishDAG() does it.
  if (Type.isScalarInteger())
    for (unsigned Node : {ISD::SUB, ISD::SHL, ISD::SRL, ISD::SRA})
      if (Handling &C = Nodes[Node]; C.Act == Action::Expand)
        C.Act = Action::Legal;
  // Each of SELECT and SELECT_CC expands into the other.
  Handling Select = Nodes[ISD::SELECT];
  if (Type.isVector())
    Nodes[ISD::VSELECT] = Select;
  else if (Select.Act == Action::Expand)
    Nodes[ISD::SELECT_CC].Act = Action::Legal;
  // A scalable vector can be made in no other way, and a fixed one through
  // the stack.
  if (Type.isScalableVector())
    Nodes[ISD::SPLAT_VECTOR].Act = Action::Legal;
  else if (Type.isVector())
    Nodes[ISD::BUILD_VECTOR] = {
        Nodes[ISD::INSERT_VECTOR_ELT].Act == Action::Custom ? Action::Custom
                                                            : Action::Expand,
        VT()};

  for (const auto &[Node, C] : Nodes)
    set(Node, Carrier, C);
}

void Configurer::setConditions(VT Type, MVT Carrier) {
  bool IsFloat = Type.isFloatingPoint();
  auto ActionOf = [&](ISD::CondCode Code) {
    return getBestAction(T, getPredicate(Code, IsFloat), Type);
  };
  // LLVM can swap a predicate and invert it. From these, it can build any on
  // floats. finishDAG() builds the others.
  auto Reaches = [&](ISD::CondCode Code) {
    return any_of(ArrayRef{Code, ISD::getSetCCInverse(Code, Carrier)},
                  [&](ISD::CondCode Each) {
                    return ActionOf(Each) <= Action::Promote ||
                           ActionOf(ISD::getSetCCSwappedOperands(Each)) <=
                               Action::Promote;
                  });
  };
  bool ReachesAll =
      Type.isVector() ||
      (IsFloat &&
       all_of(ArrayRef{ISD::SETOEQ, ISD::SETOLT, ISD::SETOLE}, Reaches));
  for (auto Code : enum_seq(ISD::SETFALSE, ISD::SETCC_INVALID,
                            force_iteration_on_noniterable_enum)) {
    if (getPredicate(Code, IsFloat) == Op::none)
      continue;
    Action A = ActionOf(Code);
    (TLI.*Setters::Condition)(Code, Carrier,
                              A == Action::Custom ? Lowering::Custom
                              : A > Action::Promote &&
                                      (ReachesAll || Reaches(Code))
                                  ? Lowering::Expand
                                  : Lowering::Legal);
  }
}

/// These have a table of their own, by the types of the sum and of its terms.
void Configurer::setPartialReductions(VT Type, MVT Carrier) {
  Op O = Type.isInteger() ? Op::partial_reduce_add : Op::partial_reduce_fadd;
  Action A = T.getAction(O, Type);
  if (!Type.isVector() || A > Action::Custom)
    return;
  for (VT Sum : T.getRegisterTypes())
    if (MVT Held = getRegisterMVT(T.getTable(), Sum);
        Held != MVT() && Sum.isVector() && Sum.isInteger() == Type.isInteger())
      (TLI.*Setters::PartialSum)(getInfo(O).ISDOpcode, Held, Carrier,
                                 A == Action::Legal ? Lowering::Legal
                                                    : Lowering::Custom);
}

/// The widths of \p O in any address space, the narrowest first.
static SmallVector<unsigned> getAllWidths(const mvtkit::Target &T, Op O) {
  // No address space has this number.
  SmallVector<unsigned> All(T.getWidths(O, UINT_MAX));
  for (const SpaceWidths &Space : T.getTable().AddressSpaces)
    append_range(All, T.getWidths(O, Space.Number));
  sort(All);
  return All;
}

/// On a type that no register holds, a Custom node goes to
/// ReplaceNodeResults().
void Configurer::setWholeOperations() {
  for (const Rule &R : T.getTable().Rules)
    if (R.Act == Action::Custom && T.getTable().isBeyondRegisters(R))
      for (VT Type : concat<const VT>(R.Types, R.From))
        for (Op O : R.Ops)
          if (MVT Named = toMVT(Type);
              Named != MVT() && getInfo(O).ISDOpcode &&
              R.If.holds(T.getFeatures()) && !T.isRegisterType(Type) &&
              (!R.From.empty() || getBestAction(T, O, Type) == Action::Custom))
            set(getInfo(O).ISDOpcode, Named, Lowering::Custom);
}

void Configurer::setMemoryActions(MVT Carrier) {
  for (MVT Memory : MVT::all_valuetypes()) {
    if (Memory == Carrier)
      continue;
    bool Scalars = Carrier.isScalarInteger() && Memory.isScalarInteger();
    auto ActionOf = [&](Op O) {
      return Scalars && is_contained(getAllWidths(T, O),
                                     Memory.getFixedSizeInBits())
                 ? Lowering::Legal
                 : Lowering::Expand;
    };
    (TLI.*&Setters::setTruncStoreAction)(Carrier, Memory, ActionOf(Op::store));
    for (unsigned Ext : {ISD::EXTLOAD, ISD::ZEXTLOAD, ISD::SEXTLOAD})
      (TLI.*Setters::Load)(Ext, Carrier, Memory,
                           Scalars && Memory == MVT::i1 ? Lowering::Promote
                                                        : ActionOf(Op::load));
  }
}

Error Configurer::run(const TargetRegisterInfo &TRI, Register StackPointer) {
  for (VT Type : T.getRegisterTypes()) {
    MVT Carrier = getRegisterMVT(T.getTable(), Type);
    if (Carrier == MVT())
      continue;
    const RegisterFile &File = *T.getRegisterFile(Type);
    const TargetRegisterClass *Class = findRegisterClass(File, TRI);
    if (!Class || !TRI.isTypeLegalForClass(*Class, Carrier))
      return make_error<TableError>(
          File.Location, "the backend has no register class '" + File.Name +
                             "' that holds " + EVT(Carrier).getEVTString() +
                             "; define one with the types from "
                             "-gen-register-types");
    (TLI.*&Setters::addRegisterClass)(Carrier, Class);
    setOperations(Type, Carrier);
    setConditions(Type, Carrier);
    setMemoryActions(Carrier);
    setPartialReductions(Type, Carrier);
  }
  if (none_of(MVT::integer_valuetypes(),
              [&](MVT M) { return M != MVT::i1 && TLI.isTypeLegal(M); }))
    return make_error<TableError>(
        T.getTable().Location,
        "no integer register type has a carrier MVT; use GlobalISel");

  setWholeOperations();
  for (MVT Inner : MVT::all_valuetypes())
    set(ISD::SIGN_EXTEND_INREG, Inner, Lowering::Expand);
  for (unsigned Node : {ISD::BR_JT, ISD::STACKSAVE, ISD::STACKRESTORE,
                        ISD::VAARG, ISD::VACOPY, ISD::VAEND})
    set(Node, MVT::Other, Lowering::Expand);
  set(ISD::VASTART, MVT::Other, Lowering::Custom);

  (TLI.*Setters::Booleans)(Lowering::ZeroOrOneBooleanContent);
  (TLI.*&Setters::setBooleanVectorContents)(
      Lowering::ZeroOrNegativeOneBooleanContent);
  (TLI.*&Setters::setStackPointerRegisterToSaveRestore)(StackPointer);
  // A switch that tests bits shifts by a variable, in an MVT.
  if (VT Word = Layout::getLimbs(T, VT::MaxIntegerBits).Part;
      T.getAction(Op::shl, Word) > Action::Promote || toMVT(Word) == MVT())
    (TLI.*&Setters::setMinimumBitTestCmps)(UINT_MAX);
  (TLI.*
   &Setters::setTargetDAGCombine)({ISD::MUL, ISD::FRAMEADDR, ISD::RETURNADDR});
  SmallVector<unsigned> Atomics = getAllWidths(T, Op::cmpxchg);
  (TLI.*&Setters::setMaxAtomicSizeInBitsSupported)(
      Atomics.empty() ? 0 : Atomics.back());
  (TLI.*&Setters::setMinCmpXchgSizeInBits)(Atomics.empty() ? 0 : Atomics[0]);
  // LLVM's own expansions would get to these before the IR legalizer does.
  (TLI.*&Setters::setMaxDivRemBitWidthSupported)(VT::MaxIntegerBits);
  (TLI.*&Setters::setMaxLargeFPConvertBitWidthSupported)(VT::MaxIntegerBits);
  (TLI.*&Setters::computeRegisterProperties)(&TRI);
  return Error::success();
}

Error mvtkit::detail::configureLowering(Lowering &TLI, const Target &T,
                                        const TargetRegisterInfo &TRI,
                                        Register StackPointer) {
  return Configurer(TLI, T).run(TRI, StackPointer);
}

Lowering::LegalizeTypeAction mvtkit::detail::getVectorAction(const Target &T,
                                                             VT Type) {
  // Only widening can turn other lane counts into ones that LLVM can halve.
  if (!Type.isPow2VectorType())
    return Lowering::TypeWidenVector;
  const Layout &L = T.getLayout(Type);
  if (L.NumParts == 1 && L.Runs[0].Part.isVector())
    return L.isWidened() ? Lowering::TypeWidenVector
                         : Lowering::TypePromoteInteger;
  return Type.getVectorElementCount().isScalar() ? Lowering::TypeScalarizeVector
                                                 : Lowering::TypeSplitVector;
}

SDValue mvtkit::detail::expandConstantMultiply(SDNode *N, SelectionDAG &DAG) {
  if (N->getOpcode() != ISD::MUL)
    return SDValue();
  EVT Type = N->getValueType(0);
  auto *Constant = dyn_cast<ConstantSDNode>(N->getOperand(1));
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  if (!Constant || !TLI.isTypeLegal(Type) ||
      TLI.isOperationLegalOrCustomOrPromote(ISD::MUL, Type))
    return SDValue();

  SDLoc DL(N);
  SDValue X = DAG.getFreeze(N->getOperand(0));
  SDValue Sum = DAG.getConstant(0, DL, Type);
  // A run of ones costs one add and one subtraction: 0b01110 is 16 - 2.
  for (APInt Rest = Constant->getAPIntValue(); !Rest.isZero();) {
    unsigned Bit = Rest.countr_zero();
    bool Subtract = Bit + 1 < Rest.getBitWidth() && Rest[Bit + 1];
    APInt Power = APInt::getOneBitSet(Rest.getBitWidth(), Bit);
    Rest = Subtract ? Rest + Power : Rest - Power;
    Sum = DAG.getNode(Subtract ? ISD::SUB : ISD::ADD, DL, Type, Sum,
                      DAG.getNode(ISD::SHL, DL, Type, X,
                                  DAG.getShiftAmountConstant(Bit, Type, DL)));
  }
  return Sum;
}

bool mvtkit::detail::hasAccess(const Target &T, Op O, EVT Type,
                               unsigned Space) {
  return (Type.isVector() && !T.getListedWidths(O, Space)) ||
         is_contained(T.getWidths(O, Space),
                      Type.getSizeInBits().getKnownMinValue());
}

MVT mvtkit::detail::getPointerCarrier(const DataLayout &DL, unsigned Space) {
  return getCarrierMVT(VT::getIntegerVT(DL.getPointerSizeInBits(Space)));
}

bool mvtkit::detail::isGlobalISel(const Lowering &TLI) {
  return TLI.getTargetMachine().Options.EnableGlobalISel;
}

std::shared_ptr<mvtkit::detail::Recipes>
mvtkit::detail::createCarrierRecipes(const Target &T) {
  return std::make_shared<Recipes>(T, /*InCarriers=*/true);
}
