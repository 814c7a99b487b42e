//===- Complete.cpp - What a table must have ------------------------------===//
//
// A table that passes, under each set of features, can be legalized for: every
// expansion ends in the base operations, each byte of memory can be reached,
// and each value can leave its register.
//
//===----------------------------------------------------------------------===//

#include "Mistakes.h"
#include "mvtkit/Target/Target.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;
using namespace mvtkit;

static bool isWideInteger(VT Type) {
  return Type.isScalarInteger() && Type != VT::i1;
}

/// Each integer register type needs one operation of each of these groups: an
/// operation or its stand-in, and some compare that orders.
static ArrayRef<SmallVector<Op>> getBaseGroups() {
  static const auto Groups = [] {
    SmallVector<SmallVector<Op>> All;
    for (Op O : allOps())
      if (Op Other = getInfo(O).StandIn;
          Other != Op::none && (O < Other || getInfo(Other).StandIn != O))
        All.push_back({std::min(O, Other), std::max(O, Other)});
    All.emplace_back(make_filter_range(getVariants(Op::icmp), [](Op O) {
      return O != Op::icmp_eq && O != Op::icmp_ne;
    }));
    return All;
  }();
  return Groups;
}

namespace {

class Completeness {
public:
  explicit Completeness(const Target &T)
      : T(T), Source(T.getTable()),
        Integers(make_filter_range(T.getWorkingTypes(), isWideInteger)),
        Stack(cantFail(DataLayout::parse(Source.DataLayout))
                  .getAllocaAddrSpace()) {
    if (!Source.Features.empty())
      Under = T.getFeatures()
                  ? " with features +" +
                        join(Source.getFeatureNames(T.getFeatures()), ",+")
                  : " with all features off";
    for (VT Type : Integers)
      WordBits = std::max(WordBits, Type.getScalarSizeInBits());
  }

  Error run();

private:
  bool has(const OpUse &U) const { return T.getAction(U) <= Action::Custom; }
  bool hasOrPromotes(Op O, VT Type) const {
    while (T.getAction(O, Type) == Action::Promote)
      Type = T.getPromotedType(O, Type);
    return has({O, Type}) && !T.isPartial(Type);
  }
  /// The last line that has a say in one of \p Uses.
  const SourceLocation &blame(ArrayRef<OpUse> Uses) const;
  bool accessesRegister(Op O, VT Type) const;
  bool reachesBytes(Op O, unsigned Space) const;
  bool reachesLanes(VT Type) const;

  void checkPromotions();
  void checkBase(VT Type);
  void checkMemory(unsigned Space, const SourceLocation &Where);
  void checkMoves(VT Type);
  void checkPointerCasts();
  void checkCycles(const Formula &F);

  const Target &T;
  const Table &Source;
  SmallVector<VT> Integers;
  /// The address space of stack slots.
  unsigned Stack;
  unsigned WordBits = 0;
  std::string Under;
  Mistakes Found;
  /// The rewrites that have been looked at, and those among them that lead to
  /// the one at hand.
  DenseSet<const Formula *> Seen;
  SmallVector<const Formula *> Path;
};

} // namespace

const SourceLocation &Completeness::blame(ArrayRef<OpUse> Uses) const {
  const Rule *Last = nullptr;
  for (const OpUse &U : Uses)
    Last = std::max(Last, T.findRule(U), std::less<>());
  if (Last)
    return Last->Location;
  for (const OpUse &U : Uses)
    if (const Formula *F = T.findRewrite(U))
      return F->Source->Location;
  return T.getRegisterFile(Uses[0].Type)->Location;
}

void Completeness::checkPromotions() {
  for (const Rule &R : Source.Rules) {
    if (R.Act != Action::Promote || !R.If.holds(T.getFeatures()))
      continue;
    for (VT Type : make_filter_range(
             R.Types, [&](VT Type) { return T.isRegisterType(Type); })) {
      const Op *InForce = find_if(R.Ops, [&](Op O) {
        return (!R.Constants.empty() || T.findRule(O, Type) == &R) &&
               (!T.isRegisterType(R.PromoteTo) ||
                (T.isPartial(R.PromoteTo) && !has({O, R.PromoteTo})));
      });
      if (InForce == R.Ops.end())
        continue;
      if (T.isPartial(R.PromoteTo))
        Found.add(R.Location,
                  "cannot promote {0} to {1}, a partial register that has no "
                  "'{2}'{3}; add it to 'only', or use Expand",
                  Type, R.PromoteTo, getInfo(*InForce).Name, Under);
      else
        Found.add(R.Location,
                  "cannot promote {0} to {1}, which no register holds{2}; "
                  "give the rule the register file's 'when'",
                  Type, R.PromoteTo, Under);
    }
  }
}

void Completeness::checkBase(VT Type) {
  for (ArrayRef<Op> Group : getBaseGroups()) {
    if (any_of(Group, [&](Op O) { return hasOrPromotes(O, Type); }))
      continue;
    SmallVector<OpUse> Uses(
        map_range(Group, [&](Op O) { return OpUse{O, Type}; }));
    Found.add(blame(Uses),
              "missing base operation: {0} has {1}{2}, whose expansions "
              "would form a cycle; make one of them Legal or Custom",
              Type,
              Group.size() > 2
                  ? "no ordered icmp, such as icmp_ult"
                  : formatv("neither '{0}' nor '{1}'", getInfo(Group[0]).Name,
                            getInfo(Group[1]).Name)
                        .str(),
              Under);
    break;
  }
  for (VT Wider : Integers)
    for (OpUse U : {OpUse{Op::zext, Wider, Type}, {Op::trunc, Type, Wider}})
      if (Type.bitsLT(Wider) && !has(U))
        Found.add(blame(U),
                  "missing base operation: nothing can stand in for '{0}' "
                  "from {1} to {2}{3}; make it Legal or Custom",
                  getInfo(U.Operation).Name, U.From, U.Type, Under);
}

bool Completeness::reachesBytes(Op O, unsigned Space) const {
  unsigned Bits = T.getNarrowestWord(O, Space);
  // To store a part of a word is to load the rest.
  return Bits == 8 || (Bits && T.getNarrowestWord(Op::load, Space));
}

void Completeness::checkMemory(unsigned Space, const SourceLocation &Where) {
  for (Op O : {Op::load, Op::store}) {
    std::optional<ArrayRef<unsigned>> Listed = T.getListedWidths(O, Space);
    if (reachesBytes(O, Space) || (Listed && Listed->empty() && Space != Stack))
      continue;
    if (none_of(Integers, [&](VT Type) { return has({O, Type}); }))
      Found.add(blame(OpUse{O, Integers[0]}),
                "missing base operation: no integer register has '{0}'{1}; "
                "make it Legal or Custom on one",
                getInfo(O).Name, Under);
    else
      Found.add(Where,
                "no '{0}' can reach a byte{1}{2}; give {3} a power of two "
                "from 8 up, which a register can {0}",
                getInfo(O).Name,
                T.findAddressSpace(Space)
                    ? formatv(" of address space {0}", Space).str()
                    : "",
                Under,
                Listed ? ("'" + getInfo(O).Name + "s'").str() : "AccessWidths");
    return;
  }
}

bool Completeness::accessesRegister(Op O, VT Type) const {
  return has({O, Type}) &&
         ((Type.isVector() && !T.getListedWidths(O, Stack)) ||
          is_contained(T.getWidths(O, Stack), Type.getMinSizeInBits()));
}

bool Completeness::reachesLanes(VT Type) const {
  return has({Op::extractelement, Type}) && has({Op::insertelement, Type}) &&
         (Type.isPointer() || Type.getScalarSizeInBits() <= WordBits ||
          (Type.isFloatingPoint() && T.isRegisterType(Type.getScalarType())));
}

void Completeness::checkMoves(VT Type) {
  if (isWideInteger(Type) && T.isPartial(Type) &&
      Type.getScalarSizeInBits() > MaxLimbs * WordBits)
    Found.add(T.getRegisterFile(Type)->Location,
              "{0} is too large for a partial register, which may be as wide "
              "as {1} of the others",
              Type, MaxLimbs);
  if (Type.isScalableVector() && WordBits < 8)
    Found.add(T.getRegisterFile(Type)->Location,
              "no integer register can hold the vscale of {0}{1}; add one of "
              "at least 8 bits",
              Type, Under);
  if (!Type.isVector() && !Type.isFloatingPoint())
    return;
  auto Casts = [&](VT To, VT From) {
    return T.isRegisterType(To) && T.isRegisterType(From) &&
           has({Op::bitcast, To, From});
  };
  bool Loads = accessesRegister(Op::load, Type);
  bool Stores = accessesRegister(Op::store, Type);
  OpUse Uses[] = {{Op::load, Type}, {Op::store, Type}, {Op::bitcast, Type}};
  if (!Type.isVector()) {
    VT Bits = Type.changeTypeToInteger();
    bool InParts = !T.isRegisterType(Bits) && has({Op::bitcast, Type});
    if (!InParts &&
        (!(Loads || Casts(Type, Bits)) || !(Stores || Casts(Bits, Type))))
      Found.add(blame(Uses),
                "nothing moves {0} to or from an integer{1}; give it 'load' "
                "and 'store', with {2} among the access widths, or 'bitcast'",
                Type, Under, Type.getScalarSizeInBits());
    return;
  }
  if ((Loads && Stores) || reachesLanes(Type))
    return;
  // The same register, as integers that a scalar register holds.
  unsigned Bits = std::min(Type.getScalarSizeInBits(), WordBits);
  if (Bits && Type.getScalarSizeInBits() % Bits == 0)
    if (VT View = VT::getVectorVT(VT::getIntegerVT(Bits),
                                  Type.getVectorElementCount() *
                                      (Type.getScalarSizeInBits() / Bits));
        Casts(View, Type) && Casts(Type, View) && reachesLanes(View))
      return;
  Found.add(blame({Uses[0],
                   Uses[1],
                   {Op::extractelement, Type},
                   {Op::insertelement, Type}}),
            "nothing reaches the lanes of {0}{1}; give it 'load' and 'store', "
            "or 'extractelement' and 'insertelement' to scalar registers",
            Type, Under);
}

/// Where a cast is missing, the pointer goes through a stack slot. But to reach
/// into a word of memory takes such a cast.
void Completeness::checkPointerCasts() {
  bool HasSlots = Source.AddressSpaces.empty() &&
                  T.getNarrowestWord(Op::load, Stack) == 8 &&
                  T.getNarrowestWord(Op::store, Stack) == 8;
  SmallVector<VT> Types(Integers);
  for (VT Type : T.getRegisterTypes())
    if (Type.isPointer() && !Type.isVector()) {
      Types.push_back(Type);
      HasSlots &= has({Op::load, Type}) && has({Op::store, Type});
    }
  for (VT Type : Types)
    for (OpUse U : {OpUse{Op::ptrtoint, Type}, {Op::inttoptr, Type}})
      if (!HasSlots && !has(U))
        return Found.add(blame(U),
                         "missing base operation: '{0}' on {1}{2}, since "
                         "memory offers no way between pointers and integers; "
                         "make it Legal or Custom",
                         getInfo(U.Operation).Name, Type, Under);
}

void Completeness::checkCycles(const Formula &F) {
  if (auto *First = find(Path, &F); First != Path.end()) {
    std::string Steps;
    for (const Formula *Link : make_range(First, Path.end()))
      Steps += (getInfo(Link->Operation).Name + " -> ").str();
    Found.add(
        Path.back()->Source->Location,
        "this rewrite leads back to itself on {0}{1}, in a cycle: {2}{3}; "
        "make one of these Legal, or write it without the others",
        F.Type, Under, Steps, getInfo(F.Operation).Name);
    return;
  }
  if (!Seen.insert(&F).second)
    return;
  Path.push_back(&F);
  APInt Storage;
  for (const Formula::Step &S : F.Steps)
    if (S.Is == Formula::Step::Operation)
      if (const Formula *Next = T.findRewrite(F.getUse(S, Storage)))
        checkCycles(*Next);
  Path.pop_back();
}

Error Completeness::run() {
  if (Integers.empty()) {
    Found.add(Source.Location,
              "'{0}' has no scalar integer register{1}{2}; add one, as in "
              "RegisterFile<\"GPR\", [i32]>",
              T.getName(),
              any_of(T.getRegisterTypes(), isWideInteger) ? " without 'only'"
                                                          : "",
              Under);
    return Found.take();
  }
  for (const Formula &F : T.getRewrites())
    checkCycles(F);
  // No address space has this number, and so it has the table's own widths.
  if (!T.findAddressSpace(Stack) || Source.AccessWidths)
    checkMemory(UINT_MAX, Source.Location);
  for (const SpaceWidths &Space : Source.AddressSpaces)
    if (T.findAddressSpace(Space.Number) == &Space && Found.empty())
      checkMemory(Space.Number, Space.Location);
  checkPromotions();
  for (VT Type : Integers)
    checkBase(Type);
  if (!Found.empty())
    return Found.take();
  checkPointerCasts();
  for (VT Type : T.getRegisterTypes())
    checkMoves(Type);
  return Found.take();
}

Error Target::verifyResolved() const { return Completeness(*this).run(); }

/// Whether \p R can make a table complete, or keep it from being so.
static bool bearsOnCompleteness(const Rule &R, const Table &T) {
  if (R.Act == Action::Promote || !T.Rewrites.empty())
    return true;
  return any_of(R.Ops, [&](Op O) {
    return is_contained({Op::load, Op::store, Op::bitcast, Op::extractelement,
                         Op::insertelement, Op::ptrtoint, Op::inttoptr},
                        O) ||
           (any_of(R.Types, isWideInteger) &&
            (is_contained({Op::icmp, Op::zext, Op::trunc}, O) ||
             any_of(getBaseGroups(),
                    [&](ArrayRef<Op> G) { return is_contained(G, O); })));
  });
}

Error Table::verify() const {
  if (Features.size() > MaxFeatures)
    return make_error<TableError>(
        Location, formatv("there are {0} features; the limit is {1}",
                          Features.size(), MaxFeatures));
  if (Error E = checkEntries(*this))
    return E;

  // Only the features that can make a difference are varied.
  FeatureSet Varied = 0;
  auto Vary = [&](const auto &Entry) {
    Varied |= Entry.If.When | Entry.If.Unless;
  };
  for (const Rule &R : Rules)
    if (bearsOnCompleteness(R, *this))
      Vary(R);
  for_each(Registers, Vary);
  for_each(Rewrites, Vary);
  for_each(AddressSpaces, Vary);

  SmallVector<FeatureSet> Sets = {DefaultFeatures, 0};
  if (unsigned(popcount(Varied)) <= Target::ExhaustiveFeatures) {
    for (FeatureSet Set = 0; Set != Varied;)
      Sets.push_back(Set = (Set - Varied) & Varied);
  } else {
    // Target::create() checks the set that is asked for.
    for (unsigned I = 0; I != Features.size(); ++I)
      Sets.append({FeatureSet(1) << I, Varied & ~(FeatureSet(1) << I)});
    Sets.push_back(Varied);
  }
  for (FeatureSet Set : Sets)
    if (Error E = Target({std::shared_ptr<void>(), this}, Set).verifyResolved())
      return E;
  return Error::success();
}
