//===- Table.cpp - Names, features and errors of a table ------------------===//

#include "mvtkit/Target/Table.h"
#include "mvtkit/Target/Suggest.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace mvtkit;

static constexpr StringLiteral ActionNames[] = {"Legal",  "Custom",  "Promote",
                                                "Expand", "LibCall", "Defer"};
static constexpr StringLiteral PreferenceNames[] = {
    "Cheapest", "Widen", "PromoteLanes", "Split", "Scalarize"};

template <class Enum>
static std::optional<Enum> parseName(ArrayRef<StringLiteral> Names,
                                     StringRef Name) {
  const auto *Found = find(Names, Name);
  if (Found == Names.end())
    return std::nullopt;
  return Enum(Found - Names.begin());
}

StringRef mvtkit::getName(Action A) { return ActionNames[unsigned(A)]; }

StringRef mvtkit::getName(VectorPreference P) {
  return PreferenceNames[unsigned(P)];
}

std::optional<Action> mvtkit::parseAction(StringRef Name) {
  return parseName<Action>(ActionNames, Name);
}

std::optional<VectorPreference> mvtkit::parseVectorPreference(StringRef Name) {
  return parseName<VectorPreference>(PreferenceNames, Name);
}

std::string SourceLocation::str() const {
  if (!Line)
    return File.str();
  return (File + ":" + Twine(Line) + ":" + Twine(Column)).str();
}

char TableError::ID;

void TableError::log(raw_ostream &OS) const {
  OS << (Location.empty() ? "<table>" : StringRef(Location))
     << ": error: " << Message;
}

FeatureSet Table::withImplied(FeatureSet On) const {
  for (FeatureSet Before = 0; Before != On;) {
    Before = On;
    for (auto [I, F] : enumerate(Features))
      if (On >> I & 1)
        On |= F.Implies;
  }
  return On;
}

Expected<FeatureSet> Table::applyFeatures(FeatureSet On, StringRef List,
                                          bool IgnoreUnknown) const {
  for (StringRef Item : split(List, ',')) {
    Item = Item.trim();
    if (Item.empty())
      continue;
    bool Off = Item.consume_front("-");
    if (!Off)
      Item.consume_front("+");
    const Feature *F =
        find_if(Features, [&](const Feature &F) { return F.Name == Item; });
    if (F == Features.end()) {
      if (IgnoreUnknown)
        continue;
      return createStringError(
          "'" + Name + "' has no feature '" + Item + "'" +
          (Features.empty() ? ", nor any other"
                            : suggest(Item, getFeatureNames(~FeatureSet(0)))));
    }
    FeatureSet Bit = FeatureSet(1) << (F - Features.begin());
    if (!Off) {
      On |= withImplied(Bit);
      continue;
    }
    for (unsigned I = 0; I != Features.size(); ++I)
      if (withImplied(FeatureSet(1) << I) & Bit)
        On &= ~(FeatureSet(1) << I);
  }
  return On;
}

SmallVector<StringRef> Table::getFeatureNames(FeatureSet Set) const {
  SmallVector<StringRef> Names;
  for (auto [I, F] : enumerate(Features))
    if (Set >> I & 1)
      Names.push_back(F.Name);
  return Names;
}

std::string mvtkit::spellInTableGen(VT Type) {
  VT Lane = Type.getScalarType();
  if (!Type.isVector())
    return Type.isPointer() ? "Ptr<" + utostr(Type.getAddressSpace()) + ">"
           : Type.getScalarSizeInBits() > 128
               ? "Int<" + utostr(Type.getScalarSizeInBits()) + ">"
               : Type.getName();
  unsigned Lanes = Type.getVectorMinNumElements();
  if (Lanes <= 64 &&
      is_contained(ArrayRef<VT>{VT::i1, VT::i8, VT::i16, VT::i32, VT::i64,
                                VT::f16, VT::bf16, VT::f32, VT::f64},
                   Lane))
    return Type.getName();
  return (Type.isScalableVector() ? "ScalableVec<" : "Vec<") + utostr(Lanes) +
         ", " + spellInTableGen(Lane) + ">";
}

bool Table::isBeyondRegisters(const Rule &R) const {
  auto HoldsNone = [&](ArrayRef<VT> Types) {
    return !Types.empty() && none_of(Types, [&](VT Type) {
      return any_of(Registers, [&](const RegisterFile &File) {
        return is_contained(File.Types, Type);
      });
    });
  };
  return R.Act <= Action::Custom && (HoldsNone(R.Types) || HoldsNone(R.From));
}
