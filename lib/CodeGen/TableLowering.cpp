//===- TableLowering.cpp - A TargetLowering that is set up from a table ---===//

#include "mvtkit/CodeGen/TableLowering.h"
#include "Domains.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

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
  using Lowering::setStackPointerRegisterToSaveRestore;
  using Lowering::setTargetDAGCombine;
  using Lowering::setTruncStoreAction;
  static constexpr void (Lowering::*Booleans)(BooleanContent) =
      &Setters::setBooleanContents;
  static constexpr void (Lowering::*Operation)(unsigned, MVT, LegalizeAction) =
      &Setters::setOperationAction;
  static constexpr void (Lowering::*Load)(unsigned, MVT, MVT, LegalizeAction) =
      &Setters::setLoadExtAction;
  static constexpr void (Lowering::*Condition)(ArrayRef<ISD::CondCode>, MVT,
                                               LegalizeAction) =
      &Setters::setCondCodeAction;
};

/// What to do with one node on one type.
struct Choice {
  Action Act = Action::Expand;
  VT PromoteTo;

  /// Several operations can share a node. The IR legalizer has removed those
  /// that the target lacks, so the node follows the one that it has.
  void merge(const Choice &Other) {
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
  Choice choose(Op O, VT Type) const;
  void set(unsigned Node, MVT Type, Lowering::LegalizeAction A) {
    (TLI.*Setters::Operation)(Node, Type, A);
  }
  void set(unsigned Node, MVT Type, Choice C);
  void setOperations(VT Type, MVT Carrier);
  void setConditions(VT Type, MVT Carrier);
  void setMemoryActions(MVT Carrier);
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

Choice Configurer::choose(Op O, VT Type) const {
  if (!getInfo(O).TwoTypes)
    return {getBestAction(T, O, Type), T.getPromotedType(O, Type)};
  // SelectionDAG knows a conversion by one of its two types.
  std::optional<Choice> Best;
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
      Choice{T.getAction(O, Type), T.getPromotedType(O, Type)});
}

void Configurer::set(unsigned Node, MVT Type, Choice C) {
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
  SmallDenseMap<unsigned, Choice, 512> Nodes;
  for (unsigned Node : DerivedNodes)
    Nodes[Node];
  for (Op O : allOps()) {
    const OpInfo &Info = getInfo(O);
    if (!Info.ISDOpcode || !getVariants(O).empty())
      continue;
    Choice C = choose(O, Type);
    if (Info.Structural && C.Act != Action::Custom)
      continue;
    // An operation of another domain still gets its entry, as Expand.
    Choice &Entry = Nodes[Info.ISDOpcode];
    if (appliesTo(O, Type))
      Entry.merge(C);
  }

  // Patterns can only match the form of cmpxchg that has one result.
  Choice &CmpXchg = Nodes[ISD::ATOMIC_CMP_SWAP_WITH_SUCCESS];
  if (CmpXchg.Act == Action::Legal)
    CmpXchg = {};
  // A value moves to and from a partial register by these.
  if (T.isPartial(Type) && Type.isScalarInteger())
    for (unsigned Node : {ISD::SHL, ISD::SRL, ISD::OR})
      Nodes[Node].merge({Action::Legal, VT()});
  // Each of SELECT and SELECT_CC expands into the other.
  Choice Select = Nodes[ISD::SELECT];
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
  auto Set = [&](unsigned Code, Action A) {
    (TLI.*Setters::Condition)(ISD::CondCode(Code), Carrier,
                              A == Action::Custom ? Lowering::Custom
                              : A == Action::Legal || A == Action::Promote
                                  ? Lowering::Legal
                                  : Lowering::Expand);
  };
  for (Op Predicate : getVariants(Type.isInteger() ? Op::icmp : Op::fcmp)) {
    unsigned Code = getInfo(Predicate).CondCode;
    Set(Code, getBestAction(T, Predicate, Type));
    // Where NaNs cannot occur, SETLT stands for SETOLT, and so on.
    if (Type.isFloatingPoint() && Code >= ISD::SETOEQ && Code <= ISD::SETONE)
      Set(Code - ISD::SETOEQ + ISD::SETEQ,
          T.getAction(Code == ISD::SETONE ? Op::fcmp_une : Predicate, Type));
  }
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
    auto Class = find_if(TRI.regclasses(), [&](const TargetRegisterClass *C) {
      return TRI.getRegClassName(C) == File.Name;
    });
    if (Class == TRI.regclass_end() ||
        !TRI.isTypeLegalForClass(**Class, Carrier))
      return make_error<TableError>(
          File.Location, "the backend has no register class '" + File.Name +
                             "' that holds " + EVT(Carrier).getEVTString() +
                             "; define one with the types from "
                             "-gen-register-types");
    (TLI.*&Setters::addRegisterClass)(Carrier, *Class);
    setOperations(Type, Carrier);
    setConditions(Type, Carrier);
    setMemoryActions(Carrier);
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
  (TLI.*&Setters::setTargetDAGCombine)(ISD::MUL);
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

void mvtkit::detail::splitShifts(const Target &T, SelectionDAG &DAG) {
  for (SDNode *N : to_vector(make_pointer_range(DAG.allnodes()))) {
    Op O = getOpForISD(N->getOpcode());
    if (!is_contained({Op::shl, Op::lshr, Op::ashr, Op::rotl, Op::rotr}, O) ||
        !T.dependsOnConstant(O) || !isa<ConstantSDNode>(N->getOperand(1)))
      continue;
    EVT Type = N->getValueType(0);
    VT Held = fromEVT(Type);
    auto Has = [&](uint64_t Amount) {
      APInt Number(64, Amount);
      return T.getAction({O, Held, {}, &Number}) <= Action::Custom;
    };
    // The last step on a shortest way to each amount.
    uint64_t Whole = N->getConstantOperandVal(1);
    if (Has(Whole) || Whole >= Type.getScalarSizeInBits())
      continue;
    SmallVector<std::pair<unsigned, unsigned>> Ways(Whole + 1, {UINT_MAX, 0});
    Ways[0].first = 0;
    SmallVector<int64_t> Steps = T.getConstants(O, Held);
    for (uint64_t At = 0; At != Whole; ++At)
      for (int64_t Step : Steps)
        if (Ways[At].first != UINT_MAX && Step > 0 && At + Step <= Whole &&
            Has(Step))
          Ways[At + Step] =
              std::min(Ways[At + Step], {Ways[At].first + 1, unsigned(Step)});
    if (!Ways[Whole].second)
      continue;
    SDLoc DL(N);
    SDValue V = N->getOperand(0);
    for (; Whole; Whole -= Ways[Whole].second)
      V = DAG.getNode(N->getOpcode(), DL, Type, V,
                      DAG.getConstant(Ways[Whole].second, DL,
                                      N->getOperand(1).getValueType()));
    DAG.ReplaceAllUsesOfValueWith(SDValue(N, 0), V);
  }
  DAG.RemoveDeadNodes();
}
