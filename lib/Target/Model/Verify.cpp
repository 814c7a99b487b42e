//===- Verify.cpp - Finds the mistakes in a table's entries ---------------===//
//
// Each message says what is wrong and what to write instead. What a table must
// have under each set of features is in Complete.cpp.
//
//===----------------------------------------------------------------------===//

#include "Mistakes.h"
#include "mvtkit/Target/Formula.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace mvtkit;

namespace {

constexpr unsigned MaxRegisterTypes = 2048;
constexpr unsigned MaxRegisterBits = 1 << 16;
constexpr unsigned MaxInlineStores = 1024;

/// A name can stand in a feature list, a pass parameter and a file name.
bool isPlainName(StringRef Name) {
  return !Name.empty() && (isAlnum(Name[0]) || Name[0] == '_') &&
         all_of(Name, [](char C) {
           return isAlnum(C) || StringRef("_-.").contains(C);
         });
}

bool isMask(VT Type) {
  return Type.isVector() && Type.getScalarType() == VT::i1;
}

/// Whether a rule for \p O can go by the value of its last operand.
bool takesConstant(Op O) {
  const OpInfo &Info = getInfo(O);
  if (Info.isPattern())
    return O == Op::rotl || O == Op::rotr;
  return (Info.Kind == OpKind::Integer && Info.operands().size() > 1) ||
         (Info.Kind == OpKind::Compare && Info.Opcode == Instruction::ICmp) ||
         O == Op::extractelement || O == Op::insertelement;
}

std::string listNames(ArrayRef<VT> Types) {
  std::string Names = join(
      map_range(Types.take_front(12), [](VT T) { return T.getName(); }), ", ");
  return Types.size() > 12 ? Names + ", ..." : Names;
}

/// The checks that do not depend on which features are on.
class TableChecker {
public:
  explicit TableChecker(const Table &T) : T(T) {}

  Error run() {
    checkFields();
    checkFeatures();
    checkRegisters();
    if (!Held.empty())
      for (const Rule &R : T.Rules)
        checkRule(R);
    for (const RewriteRule &R : T.Rewrites) {
      checkCondition(R.If, R.Location);
      if (Error E = Formula::compile(R).takeError())
        Found.add(R.Location, "{0}", toString(std::move(E)));
    }
    for (const SpaceWidths &Space : T.AddressSpaces)
      checkAddressSpace(Space);
    checkPlatform();
    for (const NamedRoutine &R : T.Routines)
      checkRoutine(R);
    for (const Preference &P : T.Preferences) {
      checkCondition(P.If, P.Location);
      for (VT Type : P.Types)
        if (!Type.isVector())
          Found.add(P.Location, "a preference is for vectors; remove {0}",
                    Type);
    }
    return Found.take();
  }

private:
  void checkName(StringRef Name, StringRef What, const SourceLocation &Where) {
    if (!isPlainName(Name))
      Found.add(Where,
                "'{0}' cannot name a {1}; start with a letter or digit, and "
                "use only those, '_', '-' and '.'",
                join(map_range(Name,
                               [](char C) {
                                 return std::string(1,
                                                    uint8_t(C) < ' ' ? '?' : C);
                               }),
                     ""),
                What);
  }

  void checkFields() {
    checkName(T.Name, "target", T.Location);
    if (Expected<DataLayout> DL = DataLayout::parse(T.DataLayout); !DL)
      Found.add(T.Location, "DataLayout is malformed: {0}",
                toString(DL.takeError()));
    if (T.AssumedVScale == 0 || T.AssumedVScale > 1024 ||
        !isPowerOf2_32(T.AssumedVScale))
      Found.add(T.Location,
                "AssumedVScale is {0}; make it a power of two from 1 to 1024",
                T.AssumedVScale);
    if (T.AccessWidths && T.AccessWidths->empty())
      Found.add(T.Location, "AccessWidths is empty, so nothing could be "
                            "loaded; list a width, or leave the field unset");
    for (unsigned Bits : T.AccessWidths.value_or(ArrayRef<unsigned>()))
      if (Bits == 0 || Bits > MaxRegisterBits)
        Found.add(T.Location,
                  "AccessWidths has {0}; a width is from 1 to {1} bits", Bits,
                  MaxRegisterBits);
    checkAtomicWidths(T.AtomicWidths, "AtomicWidths", T.Location);
  }

  void checkAtomicWidths(std::optional<ArrayRef<unsigned>> Widths,
                         StringRef Field, const SourceLocation &Where) {
    for (unsigned Bits : Widths.value_or(ArrayRef<unsigned>()))
      if (Bits < 8 || !isPowerOf2_32(Bits))
        Found.add(Where,
                  "{0} has {1}; an atomic access is 8, 16, 32, 64 or more "
                  "bits, in powers of two",
                  Field, Bits);
  }

  void checkAddressSpace(const SpaceWidths &Space) {
    checkCondition(Space.If, Space.Location);
    if (!isUInt<24>(Space.Number))
      Found.add(Space.Location, "{0} is no address space; they have 24 bits",
                Space.Number);
    for (auto [Field, Widths] : {std::pair("'loads'", Space.Loads),
                                 std::pair("'stores'", Space.Stores),
                                 std::pair("'atomics'", Space.Atomics)})
      for (unsigned Bits : Widths.value_or(ArrayRef<unsigned>()))
        if (!Bits || Bits % 8 || Bits > MaxRegisterBits)
          return Found.add(
              Space.Location,
              "{0} has {1}; give whole bytes, in bits from 8 to {2}", Field,
              Bits, MaxRegisterBits);
    checkAtomicWidths(Space.Atomics, "'atomics'", Space.Location);
  }

  void checkPlatform() {
    if (T.StackAlignment &&
        (!isPowerOf2_32(T.StackAlignment) || T.StackAlignment > 4096))
      Found.add(T.Location,
                "StackAlignment is {0}; make it a power of two, in bytes, up "
                "to 4096",
                T.StackAlignment);
    for (auto [Field, Bits] : {std::pair("IntBits", T.IntBits),
                               std::pair("CompareBits", T.CompareBits)})
      if (Bits && (Bits < 8 || Bits > 256))
        Found.add(T.Location, "{0} is {1}; make it from 8 to 256", Field, Bits);
    if (T.MaxInlineStores > MaxInlineStores)
      Found.add(T.Location, "MaxInlineStores is {0}; the limit is {1}",
                T.MaxInlineStores, MaxInlineStores);
    for (VT Type : T.ExcessPrecision.value_or(ArrayRef<VT>()))
      if (!Type.isFloatingPoint())
        Found.add(T.Location, "ExcessPrecision is for floats; remove {0}",
                  Type);
    for (StringRef Glob : T.Triples)
      if (Error E = GlobPattern::create(Glob).takeError())
        Found.add(T.Location, "Triples has the malformed glob '{0}': {1}", Glob,
                  toString(std::move(E)));
  }

  void checkRoutine(const NamedRoutine &R) {
    checkCondition(R.If, R.Location);
    const OpInfo &Info = getInfo(R.Operation);
    if (R.Name.empty() || R.Name.starts_with("llvm.") ||
        !all_of(R.Name, [](char C) { return isPrint(C) && C != ' '; }))
      Found.add(R.Location, "a routine's name is a symbol: printable, with no "
                            "spaces, and not an intrinsic's");
    if (R.Convention > CallingConv::MaxID)
      Found.add(R.Location, "{0} is not one of LLVM's calling conventions",
                R.Convention);
    if (Info.LibCall.empty() || Info.Kind == OpKind::Memory ||
        Info.Kind == OpKind::Constrained || R.Operation == Op::sincos ||
        R.Operation == Op::sincospi)
      return Found.add(R.Location,
                       "no routine is called for '{0}' itself; name one for "
                       "the operations that it is built from",
                       Info.Name);
    if (Info.TwoTypes != R.From.isValid())
      return Found.add(R.Location,
                       Info.TwoTypes
                           ? "'{0}' is a conversion; give its source as 'from'"
                           : "'{0}' is not a conversion; remove 'from'",
                       Info.Name);
    bool ToFloat =
        Info.TwoTypes
            ? is_contained({Op::sitofp, Op::uitofp, Op::fpext, Op::fptrunc},
                           R.Operation)
            : Info.Kind != OpKind::Integer;
    bool FromFloat = R.Operation != Op::sitofp && R.Operation != Op::uitofp;
    for (auto [Type, IsFloat] :
         {std::pair(R.Type, ToFloat), std::pair(R.From, FromFloat)})
      if (Type.isValid() &&
          (Type.isVector() ||
           !(IsFloat ? Type.isFloatingPoint() : Type.isInteger())))
        Found.add(R.Location,
                  "a routine for '{0}' has a scalar {1} there, not {2}",
                  Info.Name, IsFloat ? "float" : "integer", Type);
  }

  void checkFeatures() {
    StringMap<const Feature *> Seen;
    for (const Feature &F : T.Features) {
      checkName(F.Name, "feature", F.Location);
      if (auto [It, New] = Seen.try_emplace(F.Name, &F); !New)
        Found.add(F.Location,
                  "duplicate feature name '{0}', first used at {1}; rename one",
                  F.Name, It->second->Location.str());
    }
  }

  void checkCondition(Condition If, const SourceLocation &Where) {
    if (FeatureSet Both = T.withImplied(If.When) & If.Unless)
      Found.add(Where,
                "this never applies: it needs feature '{0}' both on and off; "
                "change 'when' or 'unless'",
                T.getFeatureNames(Both).front());
  }

  void checkRegisters() {
    if (T.Registers.empty())
      Found.add(T.Location,
                "'{0}' has no registers; add some, as in: let Registers = "
                "[RegisterFile<\"GPR\", [i32]>];",
                T.Name);
    DenseMap<std::tuple<StringRef, FeatureSet, FeatureSet>,
             const RegisterFile *>
        Seen;
    for (const RegisterFile &File : T.Registers) {
      checkName(File.Name, "register file", File.Location);
      checkCondition(File.If, File.Location);
      if (auto [It, New] = Seen.try_emplace(
              {File.Name, File.If.When, File.If.Unless}, &File);
          !New)
        Found.add(File.Location,
                  "duplicate register file name '{0}', first used at {1}; "
                  "rename one, or join their types in one list",
                  File.Name, It->second->Location.str());
      if (File.Types.empty())
        Found.add(File.Location,
                  "register file '{0}' holds no types; list some, as in [i32]",
                  File.Name);
      for (Op O : File.Only)
        if (getInfo(O).TwoTypes && getInfo(O).isPattern())
          Found.add(File.Location,
                    "'{0}' needs the type of its operands; take it out of "
                    "'only', and give it a rule with 'from'",
                    getInfo(O).Name);
      for (VT Type : File.Types) {
        if (!Type.isValid() || Type.isOpaque())
          Found.add(File.Location,
                    "{0} is not an integer, float, pointer or vector; remove "
                    "it, as such types pass through unchanged",
                    Type);
        else if (Type.getMinSizeInBits() > MaxRegisterBits)
          Found.add(File.Location,
                    "{0} is too large; a register has at most {1} bits", Type,
                    MaxRegisterBits);
        if (Held.insert(Type).second)
          HeldInOrder.push_back(Type);
      }
    }
    if (Held.size() > MaxRegisterTypes)
      Found.add(T.Location, "there are {0} register types; the limit is {1}",
                Held.size(), MaxRegisterTypes);
  }

  bool holdsAny(ArrayRef<VT> Types) const {
    return any_of(Types, [&](VT Type) { return Held.contains(Type); });
  }

  /// Masks are legal in no register file, and may be cast to any integer.
  bool mayGoBeyondRegisters(const Rule &R) const {
    // Expand takes back an earlier Defer, or the select of a pointer.
    if (R.Act == Action::Expand)
      return (R.Ops == ArrayRef(Op::select) && R.Types[0].isPointer()) ||
             any_of(ArrayRef(T.Rules.begin(), &R), [](const Rule &Earlier) {
               return Earlier.Act == Action::Defer;
             });
    if (R.Act != Action::Legal)
      return R.Act != Action::Promote;
    return all_of(R.Types, isMask) ||
           (!R.From.empty() && all_of(R.From, isMask));
  }

  void checkFlags(const Rule &R, Op O) {
    const OpInfo &Info = getInfo(O);
    for (StringRef Flag : R.Flags)
      if (Flag != "afn" && Flag != "arcp")
        return Found.add(R.Location,
                         "unknown flag '{0}'; there are afn and arcp", Flag);
    if (R.Act > Action::Custom || !R.Constants.empty() ||
        T.isBeyondRegisters(R))
      Found.add(R.Location, "'flags' is for a Legal or Custom rule on register "
                            "types, with no 'constant'");
    else if (Info.Kind != OpKind::Transcendental &&
             !is_contained({Op::fdiv, Op::frem, Op::sqrt, Op::powi}, O))
      Found.add(R.Location,
                "no flag lets '{0}' be approximate; give it a rule of its own",
                Info.Name);
  }

  void checkConstants(const Rule &R, Op O) {
    const OpInfo &Info = getInfo(O);
    if (!takesConstant(O))
      return Found.add(R.Location,
                       "'{0}' has no last operand that 'constant' can name; "
                       "give it a rule of its own",
                       Info.Name);
    for (int64_t Number : R.Constants) {
      auto Fits = [&](VT Type) {
        unsigned Bits = Type.getScalarSizeInBits();
        if (Info.Kind == OpKind::Vector)
          return Number >= 0;
        switch (Info.Kind == OpKind::Compare ? OperandRole::Value
                                             : Info.operands().back()) {
        case OperandRole::Flag:
          return isUInt<1>(Number);
        case OperandRole::Amount:
          return uint64_t(Number) < Bits;
        case OperandRole::Scale:
          return uint64_t(Number) < Bits + (Info.Extension == Extension::Zero);
        default:
          return !Bits || isIntN(Bits, Number) || isUIntN(Bits, Number);
        }
      };
      if (none_of(R.Types, Fits))
        return Found.add(R.Location,
                         "the last operand of '{0}' on {1} cannot be {2}; "
                         "remove it from 'constant'",
                         Info.Name, listNames(R.Types), Number);
    }
  }

  void checkWhole(const Rule &R, Op O) {
    const OpInfo &Info = getInfo(O);
    bool CastsMask =
        all_of(R.Types, isMask) || (!R.From.empty() && all_of(R.From, isMask));
    if (Info.Kind == OpKind::Atomic)
      Found.add(R.Location,
                "'{0}' stays whole on any type whose width is in AtomicWidths; "
                "remove it from this rule",
                Info.Name);
    else if (Info.Structural || Info.isPattern() ||
             (O == Op::bitcast && !CastsMask) ||
             is_contained({Op::zext, Op::sext, Op::trunc, Op::extractelement,
                           Op::insertelement, Op::shufflevector},
                          O))
      Found.add(R.Location,
                "'{0}' can be {1} only on a register type, since on others it "
                "is no one instruction; remove it from this rule",
                Info.Name, getName(R.Act));
  }

  void checkDeferral(const Rule &R, Op O) {
    const OpInfo &Info = getInfo(O);
    if (Info.Kind == OpKind::Atomic)
      checkWhole(R, O);
    else if (Info.isPattern())
      Found.add(R.Location,
                "no program has '{0}'; defer the instructions that it is "
                "written in",
                Info.Name);
  }

  void checkWidening(const Rule &R, Op O) {
    if (none_of(R.From, [&](VT From) {
          return any_of(R.Types, [&](VT To) {
            return To.isInteger() && From.isInteger() &&
                   To.changeElementType(From.getScalarType()) == From &&
                   From.getScalarSizeInBits() < To.getScalarSizeInBits();
          });
        }))
      Found.add(R.Location,
                "'{0}' needs the narrower type of its operands, as in "
                "Legal<[{0}], [i32], from = [i16]>",
                getInfo(O).Name);
  }

  void checkRule(const Rule &R) {
    checkCondition(R.If, R.Location);
    if (R.Ops.empty() || R.Types.empty())
      return Found.add(R.Location,
                       "this rule names no {0}; list some, or remove it",
                       R.Ops.empty() ? "operations" : "types");
    bool IsBeyond =
        !holdsAny(R.Types) || (!R.From.empty() && !holdsAny(R.From));
    for (ArrayRef<VT> Types : {R.Types, R.From})
      if (!mayGoBeyondRegisters(R) && !Types.empty() && !holdsAny(Types))
        return Found.add(
            R.Location,
            "this rule has no effect: no register holds {0}; name a register "
            "type ({1}), add a register file, or remove the rule, since other "
            "types are legalized without one",
            listNames(Types), listNames(HeldInOrder));
    for (Op O : R.Ops) {
      const OpInfo &Info = getInfo(O);
      if (R.Act == Action::Defer)
        checkDeferral(R, O);
      else if (Info.Structural && R.Act > Action::Custom)
        Found.add(R.Location,
                  "nothing can stand in for '{0}', so it can only be Legal or "
                  "Custom; remove it from this rule",
                  Info.Name);
      if (IsBeyond && R.Act <= Action::Custom)
        checkWhole(R, O);
      if (!R.Constants.empty())
        checkConstants(R, O);
      if (!R.Flags.empty())
        checkFlags(R, O);
      if (Info.TwoTypes && Info.isPattern() && R.Act <= Action::Custom)
        checkWidening(R, O);
      if (!R.From.empty() && !Info.TwoTypes)
        Found.add(R.Location,
                  "'{0}' is not a conversion, so it has no 'from' type; give "
                  "it a rule of its own",
                  Info.Name);
    }
    if ((R.UpTo || R.Calls) && R.Act != Action::Defer)
      Found.add(
          R.Location,
          "only Defer takes 'up_to' and 'calls'; remove them from this rule");
    if (R.Cost && R.Act > Action::Custom && R.Act != Action::LibCall)
      Found.add(R.Location, "only an instruction or a routine has a cost; "
                            "remove it from this rule");
    if (R.Act == Action::Promote)
      checkPromotion(R);
  }

  /// Some rule promotes one of R's operations from R's goal back to \p Type.
  bool leadsBack(const Rule &R, VT Type) const {
    return any_of(T.Rules, [&](const Rule &Other) {
      return Other.Act == Action::Promote && Other.PromoteTo == Type &&
             is_contained(Other.Types, R.PromoteTo) &&
             any_of(R.Ops, [&](Op O) { return is_contained(Other.Ops, O); });
    });
  }

  // Each promotion makes lanes wider, so no chain of them is a cycle.
  void checkPromotion(const Rule &R) {
    VT To = R.PromoteTo;
    for (VT Type : R.Types) {
      if (Type == To)
        return Found.add(R.Location,
                         "promoting {0} to itself is a cycle; promote it to a "
                         "wider type, or remove it from the list",
                         Type);
      if (Type.isVector() != To.isVector() ||
          Type.isScalableVT() != To.isScalableVT() ||
          !((Type.isInteger() && To.isInteger()) ||
            (Type.isFloatingPoint() && To.isFloatingPoint())))
        return Found.add(R.Location,
                         "cannot promote {0} to {1}, another kind of type; "
                         "name one like it with wider lanes, or use Expand",
                         Type, To);
      if (To.getScalarSizeInBits() <= Type.getScalarSizeInBits())
        return Found.add(
            R.Location,
            "cannot promote {0} to {1}, which is {2}{3}; promote to a wider "
            "type, or use Expand",
            Type, To,
            To.getScalarSizeInBits() < Type.getScalarSizeInBits() ? "narrower"
                                                                  : "no wider",
            leadsBack(R, Type) ? " and is promoted back, in a cycle" : "");
    }
    if (!Held.contains(To))
      Found.add(R.Location,
                "cannot promote to {0}, which no register holds; name a "
                "register type ({1}), or use Expand",
                To, listNames(HeldInOrder));
  }

  const Table &T;
  Mistakes Found;
  DenseSet<VT> Held;
  SmallVector<VT> HeldInOrder;
};

} // namespace

Error mvtkit::checkEntries(const Table &T) { return TableChecker(T).run(); }
