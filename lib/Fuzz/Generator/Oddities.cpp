//===- Oddities.cpp - What real machines have, for random tables ----------===//

#include "TableBuilder.h"
#include "mvtkit/Target/Formula.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

void TableBuilder::addPartialRegisters() {
  for (StringRef Name : {"P", "Q"}) {
    int Word = WordBits;
    VT Type = VT::getIntegerVT(Rng.pick(
        {2 * Word, 2 * Word, 2 * Word + 8, Rng.between(2, 3 * Word + 1)}));
    if (Options.has(Vectors) && Rng.oneIn(4))
      Type = VT::getVectorVT(Rng.pick<VT>({VT::i16, VT::i32, Types[0]}),
                             Rng.pick({2, 4}));
    else if (Options.has(Floats) && Rng.oneIn(6))
      Type = Rng.pick({VT::f32, VT::f64});
    if (Types.contains(Type) || !Partial.insert(Type))
      continue;
    SmallVector<Op> Only = pickOperations(Type, Rng.pick({2, 4, 16}));
    if (!Type.isScalarInteger())
      Only.append({Op::load, Op::store});
    if (Type.isInteger() && !Rng.oneIn(4))
      Only.append({Op::add, Op::select});
    if (!Only.empty())
      Files.push_back(
          {Name, T->saveAll(ArrayRef(Type)), {}, {}, T->saveAll(Only)});
    else
      Partial.pop_back();
    if (!Rng.oneIn(3))
      return;
  }
}

void TableBuilder::addShifter(VT Type) {
  int Bits = Type.getScalarSizeInBits();
  constexpr Op All[] = {Op::shl,  Op::lshr, Op::ashr, Op::fshl,
                        Op::fshr, Op::rotl, Op::rotr};
  if (Bits < 2)
    return;
  if (!Rng.oneIn(4))
    addRule(Action::Expand, All, Type);
  do {
    SmallVector<Op> Ops;
    copy_if(All, std::back_inserter(Ops), [&](Op) { return Rng.oneIn(2); });
    SmallVector<int64_t> Amounts{Rng.pick({1, 1, 1, Bits / 2, Bits - 1})};
    while (Rng.oneIn(3))
      Amounts.push_back(Rng.between(1, Bits - 1));
    if (Rng.oneIn(10))
      Amounts = to_vector(seq<int64_t>(1, Bits));
    if (Rule *R = addRule(Action::Legal, Ops, Type))
      R->Constants = T->saveAll(Amounts);
  } while (Rng.oneIn(3));
  if (Rng.oneIn(2))
    addRule(Action::Legal,
            ArrayRef{Op::uadd_carry, Op::usub_carry}.drop_front(Rng.oneIn(4)),
            Type);
}

void TableBuilder::addConstants(VT Type) {
  int Bits = Type.getScalarSizeInBits();
  for (Op O : pickOperations(Type, 8)) {
    const OpInfo &Info = getInfo(O);
    bool IsLane = O == Op::extractelement || O == Op::insertelement;
    if (!IsLane && Info.Base != Op::icmp &&
        (Info.Kind != OpKind::Integer || Info.isPattern() ||
         Info.operands().size() < 2))
      continue;
    if (Info.Kind == OpKind::Predicated)
      continue;
    SmallVector<int64_t> Numbers{Rng.below(2)};
    if (!is_contained(Info.operands(), OperandRole::Flag) && Bits > 1)
      while (!Rng.oneIn(3))
        Numbers.push_back(Rng.below(std::min(Bits, 12)));
    if (Bits == 1)
      Numbers = {0};
    addRule(Rng.oneIn(3) ? Action::Expand : Action::Legal, O, Type)->Constants =
        T->saveAll(Numbers);
  }
}

void TableBuilder::addMultiplier(VT Type) {
  int Bits = Type.getScalarSizeInBits();
  if (Rng.oneIn(2))
    addRule(Action::Expand,
            {Op::mul, Op::umul_lohi, Op::smul_lohi, Op::umul_high,
             Op::smul_high, Op::sumul_high},
            Type);
  for (VT From : concat<const VT>(Types, Partial))
    if (From.isInteger() && From.bitsLT(Type) &&
        From.getScalarSizeInBits() > 1 &&
        Type.changeElementType(From.getScalarType()) == From && !Rng.oneIn(3))
      addRule(Action::Legal, Rng.pick({Op::umul_wide, Op::smul_wide}), Type)
          ->From = T->saveAll(ArrayRef(From));
  if (Rng.oneIn(2))
    addRule(Action::Legal,
            Rng.pick({Op::smul_fix, Op::smul_fix_sat, Op::umul_fix,
                      Op::umul_fix_sat}),
            Type)
        ->Constants = T->saveAll(ArrayRef<int64_t>(
        Rng.pick<int64_t>({Bits - 1, Bits - 1, Bits / 2, Rng.below(Bits)})));
}

void TableBuilder::addWholeOperations() {
  auto IsHeld = [&](VT Type) {
    return Types.contains(Type) || Partial.contains(Type);
  };
  VT Wide =
      VT::getIntegerVT(Rng.pick({2 * WordBits, 2 * WordBits, 64u, 32u, 17u}));
  VT Type = Rng.pick<VT>({Wide, Wide, VT::f64, VT::f16, VT::v3i8, VT::v8i32});
  SmallVector<Op> Ops = pickOperations(Type, Rng.pick({2, 8}));
  erase_if(Ops, [&](Op O) {
    // Let the table's own check say which of them can be.
    Table Probe;
    Rule R{Action::Custom, O, Type};
    RegisterFile File{"R", Types.getArrayRef().take_front()};
    Probe.Name = "probe";
    Probe.Registers = File;
    Probe.Rules = R;
    return errorToBool(Probe.verify());
  });
  if (!IsHeld(Type))
    addRule(Action::Custom, Ops, Type);

  for (VT Vector : Types) {
    VT Mask = Vector.changeElementType(VT::i1);
    if (!Vector.isFixedLengthVector() || IsHeld(Mask) || Rng.oneIn(3))
      continue;
    VT Bits = VT::getIntegerVT(Mask.getVectorMinNumElements());
    addRule(Action::Legal,
            Rng.pick({Op::reduce_or, Op::reduce_and, Op::reduce_xor, Op::add,
                      Op::get_active_lane_mask}),
            Mask);
    if (!Rng.oneIn(3))
      addRule(Action::Legal, Op::bitcast, Bits)->From =
          T->saveAll(ArrayRef(Mask));
    if (Rng.oneIn(2))
      addRule(Action::Legal, Op::bitcast, Mask)->From =
          T->saveAll(ArrayRef(Bits));
  }
}

void TableBuilder::addDeferrals() {
  do {
    SmallVector<Op> Ops;
    unsigned Odds = Rng.pick({2, 3, 8});
    bool Most = Rng.oneIn(2);
    for (Op O : allOps())
      if (const OpInfo &Info = getInfo(O);
          !Info.isPattern() && !Info.isVariant() &&
          Info.Kind != OpKind::Atomic && Rng.oneIn(Odds) != Most)
        Ops.push_back(O);
    SmallVector<VT> Named;
    const VT Candidates[] = {
        VT::getIntegerVT(Rng.pick({2 * WordBits, 4 * WordBits, 32u})),
        Rng.pick(Types.getArrayRef()),
        VT::f64,
        VT::f16,
        VT::v16i64,
        VT::v16i1,
        VT::v8f32,
        VT::nxv16i32,
        VT::getPointerVT(0)};
    for (VT Type : Candidates)
      if (Named.empty() || Rng.oneIn(2))
        Named.push_back(Type);
    Rule *R = addRule(Action::Defer, Ops, Named[0]);
    R->Types = T->saveAll(Named);
    R->UpTo = !Rng.oneIn(3);
  } while (Rng.oneIn(3));
}

void TableBuilder::addAddressSpaces() {
  auto Widths = [&](bool MayBeOdd) -> std::optional<ArrayRef<unsigned>> {
    if (Rng.oneIn(4))
      return std::nullopt;
    SmallVector<unsigned> List;
    unsigned Odds = Rng.pick({2, 4});
    for (unsigned Bits = 8; Bits <= std::min(4 * WordBits, 256u); Bits *= 2)
      if (Rng.oneIn(Odds))
        List.push_back(Bits);
    if (MayBeOdd && (List.empty() || Rng.oneIn(8)))
      List.push_back(Rng.oneIn(3) ? 8 * Rng.between(1, 12)
                                  : bit_floor(WordBits));
    return T->saveAll(List);
  };
  SmallVector<SpaceWidths> Spaces;
  for (unsigned Number : {0, 1, 3})
    if (Rng.oneIn(Number ? 2 : 4))
      Spaces.push_back({Number, Widths(true), Widths(true), Widths(false)});
  T->AddressSpaces = T->saveAll(Spaces);
}

void TableBuilder::addRewrites() {
  // Each is right at any width at which it is well typed.
  static constexpr std::pair<StringLiteral, StringLiteral> Identities[] = {
      {"(abs $x)", "(smax $x, (sub 0, $x))"},
      {"(smax $a, $b)", "(xor (smin (xor $a, -1), (xor $b, -1)), -1)"},
      {"(smin $a, $b)", "(select (icmp_slt $a, $b), $a, $b)"},
      {"(umin $a, $b)", "(sub $a, (usub_sat $a, $b))"},
      {"(usub_sat $a, $b)", "(sub (umax $a, $b), $b)"},
      {"(sub $a, $b)", "(add $a, (add (xor $b, -1), 1))"},
      {"(xor $a, $b)", "(sub (or $a, $b), (and $a, $b))"},
      {"(urem $a, $b)", "(sub $a, (mul (udiv $a, $b), $b))"},
      {"(mul $x, 3)", "(add $x, (add $x, $x))"},
      {"(shl $x, 2)", "(mul $x, 4)"},
      {"(icmp_eq $a, $b)", "(icmp_ult (xor $a, $b), 1)"},
      {"(icmp_sgt $a, $b)", "(icmp_slt $b, $a)"},
      {"(cttz $x)", "(ctlz (bitreverse $x))"},
      {"(ucmp $a, $b)",
       "(sub (zext (icmp_ugt $a, $b)), (zext (icmp_ult $a, $b)))"},
      {"(rotl $x, $n)", "(fshl $x, $x, $n)"},
      {"(umul_high $a, $b)",
       "(add (sumul_high $a, $b), (select (icmp_slt $a, 0), $b, 0))"},
      {"(mul $a, $b)", "(trunc (i150 (smul_wide $a, $b)))"},
      {"(fsub $a, $b)", "(fadd $a, (fneg $b))"},
      {"(fabs $x)", "(copysign $x, 1)"},
      {"(fcmp_ogt $a, $b)", "(fcmp_olt $b, $a)"},
      {"(ceil $x)", "(fneg (floor (fneg $x)))"}};
  SmallVector<RewriteRule> Chosen;
  for (auto [Match, Result] : Identities) {
    VT Type = Rng.oneIn(4)
                  ? Rng.pick<VT>({VT::i64, VT::i32, VT::f32, VT::v4i32})
                  : Rng.pick(Types.getArrayRef());
    RewriteRule R{Match, Result, T->saveAll(ArrayRef(Type))};
    if (Rng.oneIn(4) && Type.getScalarSizeInBits() > 2 &&
        !errorToBool(Formula::compile(R).takeError()))
      Chosen.push_back(R);
  }
  T->Rewrites = T->saveAll(Chosen);
}
