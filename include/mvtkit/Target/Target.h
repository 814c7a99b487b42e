//===- Target.h - A table with its features resolved ----------------------===//

#ifndef MVTKIT_TARGET_TARGET_H
#define MVTKIT_TARGET_TARGET_H

#include "mvtkit/Target/Formula.h"
#include "mvtkit/Target/Layout.h"
#include "mvtkit/Target/Table.h"
#include "llvm/ADT/SmallVector.h"
#include <atomic>
#include <memory>
#include <vector>

namespace mvtkit {

/// Answers questions about one table under one set of features. Threads may
/// share it.
class Target {
public:
  /// Loads a built-in table by its name, or a JSON table by its path.
  /// \p Features is a list like "+a,-b". The TableGen layer reads .td files.
  static llvm::Expected<Target> load(llvm::StringRef NameOrJSONPath,
                                     llvm::StringRef Features = "");

  /// Resolves a table that has passed Table::verify().
  static llvm::Expected<Target> create(std::shared_ptr<const Table> Source,
                                       llvm::StringRef Features = "");
  /// Likewise for a table that outlives the target, as a generated one does.
  static llvm::Expected<Target> create(const Table &Source,
                                       llvm::StringRef Features = "");

  /// The same table with a function's "+a,-b" on top. Names that the table
  /// lacks are ignored.
  Target withFeatures(llvm::StringRef Features) const;
  /// The same table with just these features, and those that they imply.
  Target withFeatureSet(FeatureSet On) const { return Target(Source, On); }

  const Table &getTable() const { return *Source; }
  /// Whether load() finds the table by its name alone.
  bool isBuiltin() const;
  FeatureSet getFeatures() const { return Features; }
  llvm::StringRef getName() const { return Source->Name; }

  /// The types that registers hold, each once, in the table's order.
  llvm::ArrayRef<VT> getRegisterTypes() const { return RegisterTypes; }

  /// The position of \p Type in getRegisterTypes(), or -1.
  int getRegisterIndex(VT Type) const {
    for (unsigned I = hash(Type) >> SlotShift;; ++I)
      if (Slots[I].Type == Type || Slots[I].Index < 0)
        return Slots[I].Index;
  }
  bool isRegisterType(VT Type) const { return getRegisterIndex(Type) >= 0; }
  /// Whether registers hold both types of \p U.
  bool isInRegisters(const OpUse &U) const {
    return isRegisterType(U.Type) &&
           (!U.From.isValid() || isRegisterType(U.From));
  }
  /// Whether only files with `only` hold \p Type.
  bool isPartial(VT Type) const { return llvm::is_contained(Partial, Type); }
  bool hasPartialRegisters() const { return !Partial.empty(); }
  /// The register types that other values lie in. That leaves out partial
  /// integers, and partial vectors that cannot be loaded and stored.
  llvm::ArrayRef<VT> getWorkingTypes() const {
    return Partial.empty() ? RegisterTypes : WorkingTypes;
  }

  /// The first register file that holds \p Type, or null.
  const RegisterFile *getRegisterFile(VT Type) const;

  Action getAction(Op O, unsigned RegisterIndex) const {
    return Actions[RegisterIndex * NumOps + unsigned(O)];
  }

  /// On a type that no register holds, the action is Expand unless a LibCall
  /// rule says otherwise, or a rule that names no register type.
  Action getAction(Op O, VT Type) const {
    int Index = getRegisterIndex(Type);
    if (Index >= 0)
      return getAction(O, Index);
    return OpTraits[unsigned(O)] & (HasLibCallRule | HasRuleBeyondRegisters)
               ? getActionOutsideRegisters(findRule(O, Type))
               : Action::Expand;
  }

  /// Keeps an enumerator from being taken for a register index.
  template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
  Action getAction(Op O, Enum Type) const {
    return getAction(O, VT(Type));
  }

  /// The action of a conversion. A rule with one list of types applies when
  /// either side is in it.
  Action getAction(Op O, VT To, VT From) const;

  /// The action of any use. This alone heeds `constant` and `flags`.
  Action getAction(const OpUse &U) const;

  /// The last rule without `constant` that names \p O on \p Type, or null.
  const Rule *findRule(Op O, VT Type) const;
  /// The last rule that applies to a conversion, or null.
  const Rule *findRule(Op O, VT To, VT From) const;
  /// The last rule that applies to \p U, or null.
  const Rule *findRule(const OpUse &U) const;
  /// The last rule with `flags` that is in force for \p O on \p Type, or null.
  const Rule *findRuleWithFlags(Op O, VT Type) const;

  /// Whether some Defer rule names \p O. The functions above pass over those
  /// rules, and so say what becomes of \p O as a step of something else.
  bool mayDefer(Op O) const { return OpTraits[unsigned(O)] & HasDeferral; }
  /// The Defer rule that covers \p U and that no later rule overrides, or null.
  const Rule *findDeferral(const OpUse &U) const;
  /// The action of \p U where a program has it. Only this can be Defer.
  Action getOutcome(const OpUse &U) const;

  /// Whether some rule, or some file's `only`, makes \p O Legal or Custom.
  bool mayHave(Op O) const { return OpTraits[unsigned(O)] & IsGranted; }
  /// Whether the action of \p O can depend on its last operand, or its flags.
  bool dependsOnConstant(Op O) const {
    return OpTraits[unsigned(O)] & HasConstantRule;
  }
  /// The constants that rules and rewrites name for \p O on \p Type, each once,
  /// the least first.
  llvm::SmallVector<int64_t> getConstants(Op O, VT Type) const;
  /// Whether Table::isBeyondRegisters() holds for some rule for \p O.
  bool goesBeyondRegisters(Op O) const {
    return OpTraits[unsigned(O)] & HasRuleBeyondRegisters;
  }

  /// The operation whose instruction does \p U: its own, one that it is a part
  /// of, or Op::none.
  Op findInstruction(const OpUse &U) const;
  /// The rewrite that is used for \p U, or null.
  const Formula *findRewrite(const OpUse &U) const {
    return OpTraits[unsigned(U.Operation)] & HasRewrite &&
                   getAction(U) == Action::Expand
               ? findFormula(U)
               : nullptr;
  }
  /// The rewrites in force, one for each of their types, in the table's order.
  llvm::ArrayRef<Formula> getRewrites() const { return Formulas; }

  /// Whether some rule gives \p O a price.
  bool hasCosts(Op O) const { return OpTraits[unsigned(O)] & HasCostRule; }
  /// The price of the instruction or routine for \p U, which is 1 unless its
  /// rule says otherwise.
  unsigned getCost(const OpUse &U) const {
    return hasCosts(U.Operation) ? findCost(U) : 1;
  }
  unsigned getCost(Op O, VT Type, VT From = {}) const {
    return getCost({O, Type, From});
  }

  /// Where the action is Promote, the type to work in, which has wider lanes
  /// and as many of them. Otherwise invalid.
  VT getPromotedType(const OpUse &U) const;
  VT getPromotedType(Op O, VT Type) const { return getPromotedType({O, Type}); }

  /// How \p Type lies in registers. The answer lives as long as the target.
  const Layout &getLayout(VT Type) const {
    for (const CachedLayout *L =
             getBucket(Type).load(std::memory_order_acquire);
         L; L = L->Next)
      if (LLVM_LIKELY(L->Type == Type))
        return L->Value;
    return computeLayout(Type);
  }

  bool hasRuntimeLibrary() const { return Source->HasRuntimeLibrary; }
  bool hasCLibrary() const { return Source->HasCLibrary; }
  bool splitsSignatures() const { return Source->SplitSignatures; }
  bool hasUnalignedAccess() const { return Source->HasUnalignedAccess; }
  bool hasAtomicLoadStore() const { return Source->HasAtomicLoadStore; }
  /// May be empty.
  llvm::StringRef getDataLayout() const { return Source->DataLayout; }
  unsigned getAssumedVScale() const { return Source->AssumedVScale; }
  /// Zero means no limit.
  unsigned getMaxArgumentRegisters() const {
    return Source->MaxArgumentRegisters;
  }
  /// Zero means no limit.
  unsigned getMaxReturnRegisters() const { return Source->MaxReturnRegisters; }
  /// Zero means no limit.
  unsigned getMaxInlineLanes() const { return Source->MaxInlineLanes; }

  /// The widths of scalar loads and stores, in bits, narrowest first.
  llvm::ArrayRef<unsigned> getAccessWidths() const { return AccessWidths; }
  /// The widths of atomic accesses, in bits, narrowest first.
  llvm::ArrayRef<unsigned> getAtomicWidths() const { return AtomicWidths; }
  bool hasAccessWidth(unsigned Bits) const {
    return llvm::is_contained(AccessWidths, Bits);
  }
  bool hasAtomicWidth(unsigned Bits) const {
    return llvm::is_contained(AtomicWidths, Bits);
  }

  /// The entry that is in force for an address space, or null.
  const SpaceWidths *findAddressSpace(unsigned Number) const;
  /// The widths that an address space lists for \p O: load, store, or cmpxchg
  /// for all atomics. They hold for vectors and pointers too.
  std::optional<llvm::ArrayRef<unsigned>>
  getListedWidths(Op O, unsigned Space) const {
    return Source->AddressSpaces.empty() ? std::nullopt
                                         : findListedWidths(O, Space);
  }
  /// Those, or else the table's own. They are in no order.
  llvm::ArrayRef<unsigned> getWidths(Op O, unsigned Space) const {
    return getListedWidths(O, Space).value_or(
        O == Op::cmpxchg ? getAtomicWidths() : getAccessWidths());
  }

  /// Whether \p O moves an integer of \p Bits at once, if that takes several
  /// registers. A byte always does.
  bool accessesInParts(Op O, unsigned Bits, unsigned Space) const {
    return (Bits == 8 || getListedWidths(O, Space)) &&
           llvm::is_contained(getWidths(O, Space), Bits);
  }

  /// The bits in the narrowest aligned word that \p O, a load or a store, moves
  /// by itself; zero if there is none. Where no width is a power of two, that
  /// takes two accesses, which overlap.
  unsigned getNarrowestWord(Op O, unsigned Space) const;

  VectorPreference getVectorPreference(VT Type) const;
  /// The entry that overrides the table's preference for \p Type, or null.
  const Preference *findPreference(VT Type) const;

private:
  friend struct Table;

  /// Table::verify() tries every set of up to this many features.
  static constexpr unsigned ExhaustiveFeatures = 10;

  Target(std::shared_ptr<const Table> Source, FeatureSet On);
  void resolveRegisters();
  void resolveRewrites();
  void resolveDefaults();
  void resolveRules();
  void resolveWidths();
  /// Finds the mistakes that show only under this set of features.
  llvm::Error verifyResolved() const;

  static uint32_t hash(VT Type) {
    return Type.getRawBits() * 0x9E3779B97F4A7C15 >> 32;
  }
  Action getActionOutsideRegisters(const Rule *R) const;
  llvm::ArrayRef<const Rule *> getDeferrals(Op O) const;
  bool covers(const Rule &R, llvm::ArrayRef<VT> Named, VT Type) const;
  const Formula *findFormula(const OpUse &U) const;
  unsigned findCost(const OpUse &U) const;
  std::optional<llvm::ArrayRef<unsigned>>
  findListedWidths(Op O, unsigned Space) const;
  struct RuleIndex;
  struct PreferenceIndex;
  const RuleIndex &getRuleIndex(Op O) const;

  struct Slot {
    VT Type;
    int Index = -1;
  };
  enum OpTrait : uint8_t {
    HasLibCallRule = 1,
    HasTwoTypeRule = 2,
    HasCostRule = 4,
    HasConstantRule = 8,
    HasRuleBeyondRegisters = 16,
    HasRewrite = 32,
    IsGranted = 64,
    HasDeferral = 128,
  };

  /// Layouts are only ever added, at the head of a chain, so readers need no
  /// lock.
  struct CachedLayout {
    VT Type;
    const CachedLayout *Next;
    Layout Value;
  };
  /// What is worked out when it is first asked for.
  struct Caches {
    static constexpr unsigned LayoutBits = 9;
    std::atomic<const CachedLayout *> Layouts[1 << LayoutBits] = {};
    std::atomic<const RuleIndex *> Rules[NumOps] = {};
    std::atomic<const PreferenceIndex *> Preferences = nullptr;
    ~Caches();
  };
  std::atomic<const CachedLayout *> &getBucket(VT Type) const {
    return Cached->Layouts[hash(Type) >> (32 - Caches::LayoutBits)];
  }
  const Layout &computeLayout(VT Type) const;

  std::shared_ptr<const Table> Source;
  FeatureSet Features;
  std::vector<VT> RegisterTypes, Partial, WorkingTypes;
  std::vector<Formula> Formulas;
  /// An open hash table of the register types. It ends in an empty slot.
  std::vector<Slot> Slots;
  unsigned SlotShift = 0;
  /// A row of NumOps actions for each register type.
  std::vector<Action> Actions;
  /// The indices of the rules in force, grouped by operation: those of O start
  /// at RuleStarts[O].
  std::vector<unsigned> RulesByOp;
  std::vector<unsigned> RuleStarts;
  uint8_t OpTraits[NumOps] = {};
  llvm::SmallVector<unsigned, 6> AccessWidths, AtomicWidths;
  std::unique_ptr<Caches> Cached;
};

} // namespace mvtkit

#endif // MVTKIT_TARGET_TARGET_H
