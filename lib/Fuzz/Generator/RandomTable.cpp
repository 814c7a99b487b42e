//===- RandomTable.cpp - Tables that no one has written yet ---------------===//

#include "TableBuilder.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

Rule *TableBuilder::addRule(Action Act, ArrayRef<Op> Ops, VT Type, VT To) {
  if (Ops.empty())
    return nullptr;
  Rules.push_back({Act, T->saveAll(Ops), T->saveAll(ArrayRef(Type)), To});
  return &Rules.back();
}

void TableBuilder::addScalars() {
  // Soft float on very narrow registers takes long to try.
  int Least = Options.has(Floats) && !Rng.oneIn(8) ? 16 : 8;
  WordBits = Rng.oneIn(3) ? Rng.between(Least, 72)
                          : Rng.pick({Least, 16, 24, 32, 32, 32, 64, 64});
  if (Rng.oneIn(40))
    WordBits = 128;
  if (Rng.oneIn(Options.has(Floats) ? 100 : 20))
    WordBits = Rng.between(2, 7);
  Types.insert(VT::getIntegerVT(WordBits));
  while (Rng.oneIn(2)) {
    unsigned Width = Rng.oneIn(3) ? Rng.between(1, WordBits)
                                  : Rng.pick({1, 8, 16, 32, 32, 64});
    Types.insert(VT::getIntegerVT(std::min(Width, WordBits)));
  }
  if (Options.has(Pointers) && Rng.oneIn(8))
    Types.insert(VT::p0);
  if (!Options.has(Floats) || Rng.oneIn(4))
    return;
  for (auto [Type, Odds] : {std::pair<VT, int>{VT::f16, 4},
                            {VT::bf16, 8},
                            {VT::f32, 2},
                            {VT::f32, 2},
                            {VT::f64, 2},
                            {VT::f80, 8},
                            {VT::f128, 8}})
    if (Rng.oneIn(Odds))
      Types.insert(Type);
}

void TableBuilder::addVectors(bool Scalable) {
  SmallVector<VT> Elements{VT::i8, VT::i16, VT::i32, VT::i64};
  for (VT Type : Types)
    if (!Type.isVector() && Type.isFloatingPoint())
      Elements.push_back(Type);
  auto Add = [&](VT Element, unsigned Lanes) {
    VT Type = VT::getVectorVT(Element, ElementCount::get(Lanes, Scalable));
    if (Lanes && Types.insert(Type) && Rng.oneIn(8))
      Types.insert(Type.changeElementType(VT::i1));
  };
  // Registers of one size, like most that exist.
  for (bool More = !Rng.oneIn(3); More; More = Rng.oneIn(4)) {
    unsigned Bits = Rng.pick({32, 64, 128, 128, 256});
    for (VT Element : Elements)
      if (!Rng.oneIn(4))
        Add(Element, Bits / Element.getScalarSizeInBits());
  }
  while (Rng.oneIn(2)) {
    VT Element = Rng.pick(
        {Rng.pick(Elements), Types[0], VT::getIntegerVT(Rng.between(2, 70))});
    Add(Element, Rng.pick({1, 2, 2, 3, 4, 4, 5, 6, 8}));
  }
}

/// Whether a rule for \p O on \p Type could ever apply.
static bool isRelevant(Op O, VT Type) {
  const OpInfo &Info = getInfo(O);
  switch (Info.Kind) {
  case OpKind::Integer:
    return Type.isInteger() && !Info.TwoTypes;
  case OpKind::Float:
  case OpKind::Transcendental:
    return Type.isFloatingPoint();
  case OpKind::Compare:
    return (Info.Opcode == Instruction::FCmp) == Type.isFloatingPoint();
  case OpKind::Reduction:
  case OpKind::Predicated:
    return Type.isVector() && isRelevant(Info.Base, Type);
  case OpKind::Vector:
    return Type.isVector() || O == Op::vscale;
  case OpKind::Memory:
    return !Info.Opcode && Type.isVector() == Info.Name.starts_with("masked");
  case OpKind::Atomic:
    return !Type.isVector();
  case OpKind::Conversion:
    return Type.isVector() || !Type.isInteger() ||
           (O != Op::zext && O != Op::trunc);
  default:
    return !Info.Structural;
  }
}

SmallVector<Op> TableBuilder::pickOperations(VT Type, unsigned Odds) {
  SmallVector<Op> Ops;
  for (Op O : getFuzzedOps({Options.Kinds, {}}))
    if ((isRelevant(O, Type) || O == Op::load || O == Op::store) &&
        Rng.oneIn(Odds))
      Ops.push_back(O);
  return Ops;
}

void TableBuilder::addRules(VT Type) {
  // How rich the instruction set is, in hundredths.
  unsigned Missing = Rng.pick({0, 5, 20, 50, 90});
  unsigned Extra = Rng.pick({0, 10, 50, 90});
  VT Wider;
  for (VT Other : Types)
    if (Other.isInteger() == Type.isInteger() && !Type.isPointer() &&
        Other.getScalarSizeInBits() > Type.getScalarSizeInBits() &&
        Type.changeElementType(Other.getScalarType()) == Other)
      Wider = Other;

  // One operation of each group is the least that a scalar register can have.
  SmallVector<Op> Base;
  if (Type.isScalarInteger())
    Base = {Rng.pick({Op::add, Op::sub}), Rng.pick({Op::and_, Op::or_}),
            Rng.pick({Op::sub, Op::xor_}),
            Rng.pick({Op::lshr, Op::ashr, Op::none}),
            getVariants(Op::icmp)[Rng.between(2, 9)]};

  SmallVector<Op> Chosen[5];
  for (Op O : getFuzzedOps({Options.Kinds, {}})) {
    const OpInfo &Info = getInfo(O);
    if (!isRelevant(O, Type))
      continue;
    bool Computes = is_contained(
        {OpKind::Integer, OpKind::Float, OpKind::Compare}, Info.Kind);
    if (Wider.isValid() && Computes && Rng.oneIn(12))
      Chosen[unsigned(Action::Promote)].push_back(O);
    else if (!Info.LegalByDefault && Rng.below(100) < Extra)
      Chosen[unsigned(Rng.oneIn(4) ? Action::Custom : Action::Legal)].push_back(
          O);
    else if (Info.LegalByDefault && Rng.below(100) < Missing &&
             !is_contained(Base, O))
      Chosen[unsigned(Action::Expand)].push_back(O);
    else if (Info.LegalByDefault && Rng.oneIn(50))
      Chosen[unsigned(Action::Custom)].push_back(O);
  }
  for (auto [Act, Ops] : enumerate(Chosen))
    addRule(Action(Act), Ops, Type,
            Action(Act) == Action::Promote ? Wider : VT());
}

void TableBuilder::addLibCalls() {
  for (VT Type : {VT::i32, VT::i64, VT::i128, VT::f32, VT::f64, VT::f128}) {
    if (Rng.oneIn(2))
      continue;
    SmallVector<Op> Ops;
    for (Op O : getFuzzedOps({Options.Kinds, {}})) {
      const OpInfo &Info = getInfo(O);
      if (!Info.LibCall.empty() && Info.Kind != OpKind::Memory &&
          (Info.InCLibrary ? T->HasCLibrary : T->HasRuntimeLibrary) &&
          (!Instruction::isShift(Info.Opcode) ||
           Type.getScalarSizeInBits() > WordBits) &&
          isRelevant(O, Type) && Rng.oneIn(3))
        Ops.push_back(O);
    }
    addRule(Action::LibCall, Ops, Type);
  }
}

std::shared_ptr<OwnedTable> TableBuilder::build() {
  T->Name = "random";
  T->HasRuntimeLibrary = Rng.oneIn(2);
  T->HasCLibrary = !Rng.oneIn(3);
  T->SplitSignatures = Rng.oneIn(2);
  T->HasUnalignedAccess = !Rng.oneIn(4);
  T->HasAtomicLoadStore = !Rng.oneIn(6);
  T->MaxInlineLanes = Rng.pick({0, 0, 0, 1, 4});
  T->AssumedVScale = Rng.pick({1, 1, 2, 4});
  T->DefaultPreference = VectorPreference(Rng.oneIn(2) ? 0 : Rng.below(5));

  addScalars();
  if (Options.has(Vectors) || Options.has(ScalableVectors))
    addVectors(false);
  if (Options.has(ScalableVectors) && Rng.oneIn(2))
    addVectors(true);
  for (VT Type : Types)
    addRules(Type);
  Files.push_back({"R", T->saveAll(Types)});
  if (Rng.oneIn(3))
    addPartialRegisters();
  for (VT Type : concat<const VT>(Types, Partial)) {
    if (Type.isInteger() && Rng.oneIn(3))
      addShifter(Type);
    if (Type.isInteger() && Rng.oneIn(3))
      addMultiplier(Type);
    if (Rng.oneIn(4))
      addConstants(Type);
    if (Rng.oneIn(30))
      addRule(Action::Expand, Rng.oneIn(2) ? Op::load : Op::store, Type);
  }
  if (Rng.oneIn(4))
    addWholeOperations();
  if (Rng.oneIn(3))
    addRewrites();
  if (Rng.oneIn(4))
    addDeferrals();
  if (Rng.oneIn(3) && WordBits >= 8)
    addAddressSpaces();

  if (WordBits >= 8) {
    addLibCalls();
    T->MaxArgumentRegisters = Rng.pick({0, 0, 0, 3, 8});
    T->MaxReturnRegisters = Rng.pick({0, 0, 1, 2});
    unsigned Widest = bit_floor(WordBits);
    if (Rng.oneIn(5)) {
      SmallVector<unsigned> Widths;
      for (unsigned Width = 8; Width <= Widest; Width *= 2)
        if (Rng.oneIn(2) || (Width == Widest && Widths.empty()))
          Widths.push_back(Width);
      if (WordBits % 8 == 0 && Rng.oneIn(4))
        Widths = {WordBits};
      // A float reaches the integer registers through memory.
      for (VT Type : Types)
        if (unsigned Width = Type.getScalarSizeInBits();
            Type.isFloatingPoint() && !is_contained(Widths, Width))
          Widths.push_back(Width);
      sort(Widths);
      T->AccessWidths = T->saveAll(Widths);
    } else if (Rng.oneIn(4)) {
      T->AtomicWidths = T->saveAll(ArrayRef(Widest).take_front(Rng.below(2)));
    }
  }
  if (Rng.oneIn(12))
    T->DataLayout =
        Rng.pick({"e-p:16:8-i32:8-i64:8", "E-p:24:32", "e-p:64:64:64:32"});
  T->HasFence = !Rng.oneIn(3);
  T->StackAlignment = Rng.pick({0, 0, 0, 1, 2, 4, 32});
  T->MaxInlineStores = Rng.pick({0, 0, 4, 32});
  if (WordBits >= 8 && !T->AtomicWidths && Rng.oneIn(6))
    T->AtomicWidths =
        T->saveAll(ArrayRef{bit_floor(WordBits), 2 * bit_ceil(WordBits)});

  // Exceptions to the preference, on types beside the registers.
  SmallVector<Preference> Preferences;
  for (VT Type : Types) {
    if (!Type.isFixedLengthVector() || !Rng.oneIn(4))
      continue;
    VT Element =
        Rng.pick<VT>({VT::i8, VT::i32, VT::i128, Type.getScalarType()});
    VT Near =
        VT::getVectorVT(Element, Type.getVectorMinNumElements() + Rng.below(2));
    Preferences.push_back(
        {VectorPreference(Rng.below(5)), T->saveAll(ArrayRef(Near))});
  }
  T->Preferences = T->saveAll(Preferences);
  T->Registers = T->saveAll(Files);
  // Odd costs bring out the expansions that are seldom the cheapest.
  if (Rng.oneIn(2))
    for (Rule &R : Rules)
      if (R.Act != Action::Expand && R.Act != Action::Promote && Rng.oneIn(2))
        R.Cost = Rng.pick({2, 5, 40, 1000});
  T->Rules = T->saveAll(Rules);
  return T;
}

std::shared_ptr<const Table>
mvtkit::fuzz::generateTable(uint64_t Seed, const GeneratorOptions &Options) {
  Random Rng(Seed);
  for (;;) {
    std::shared_ptr<OwnedTable> T = TableBuilder(Rng, Options).build();
    if (!errorToBool(T->verify()))
      return T;
  }
}
