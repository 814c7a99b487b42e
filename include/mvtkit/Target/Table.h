//===- Table.h - What a target's .td file says ----------------------------===//
//
// One model serves generated C++, JSON and a .td file that is read at run time.
// A Table owns nothing, so a generated one is constant data. Target answers
// questions about it for one set of features.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_TARGET_TABLE_H
#define MVTKIT_TARGET_TABLE_H

#include "mvtkit/Target/Operation.h"
#include "mvtkit/ValueTypes/VT.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <optional>
#include <string>

namespace mvtkit {

enum class Action : uint8_t { Legal, Custom, Promote, Expand, LibCall, Defer };

/// What to try first for a vector that no register holds.
enum class VectorPreference : uint8_t {
  Cheapest,
  Widen,
  PromoteLanes,
  Split,
  Scalarize,
};

llvm::StringRef getName(Action A);
llvm::StringRef getName(VectorPreference P);
std::optional<Action> parseAction(llvm::StringRef Name);
std::optional<VectorPreference> parseVectorPreference(llvm::StringRef Name);

/// A place in a .td file. Line is zero where the place is not known.
struct SourceLocation {
  llvm::StringRef File;
  unsigned Line = 0;
  unsigned Column = 0;

  /// "file:line:col", or just the file.
  std::string str() const;
};

/// Bit N stands for Table::Features[N].
using FeatureSet = uint64_t;
constexpr unsigned MaxFeatures = 64;

/// The feature sets in which something applies.
struct Condition {
  /// All of these are on.
  FeatureSet When = 0;
  /// All of these are off.
  FeatureSet Unless = 0;

  constexpr bool holds(FeatureSet On) const {
    return (On & When) == When && !(On & Unless);
  }
};

struct Feature {
  llvm::StringRef Name;
  llvm::StringRef Description;
  FeatureSet Implies = 0;
  SourceLocation Location = {};
};

struct RegisterFile {
  llvm::StringRef Name;
  llvm::ArrayRef<VT> Types;
  Condition If = {};
  SourceLocation Location = {};
  /// If not empty, the operations that its types have by default.
  llvm::ArrayRef<Op> Only = {};
};

/// Gives each of Ops an action on each of Types.
struct Rule {
  Action Act = Action::Legal;
  llvm::ArrayRef<Op> Ops;
  llvm::ArrayRef<VT> Types;
  /// Valid only for Action::Promote.
  VT PromoteTo = {};
  /// If not empty, the rule is about conversions from these types to Types.
  llvm::ArrayRef<VT> From = {};
  Condition If = {};
  SourceLocation Location = {};
  /// The price of the instruction or, for Action::LibCall, of the routine.
  std::optional<unsigned> Cost = {};
  /// If not empty, the rule holds only where the last operand is one of these.
  llvm::ArrayRef<int64_t> Constants = {};
  /// For Action::Defer: each type stands for the smaller ones of its kind too.
  bool UpTo = false;
  /// For Action::Defer: the rule holds only where the table has its libraries.
  bool Calls = false;
  /// The rule holds only for an instruction with all these: "afn" or "arcp".
  llvm::ArrayRef<llvm::StringRef> Flags = {};

  /// Whether it holds only for some instructions of an operation and a type.
  bool isSelective() const { return !Constants.empty() || !Flags.empty(); }
};

/// The table's own expansion of one operation. Formula.h reads its two dags.
struct RewriteRule {
  /// "(abs $x)".
  llvm::StringRef Match;
  /// "(smax $x, (sub 0, $x))".
  llvm::StringRef Result;
  llvm::ArrayRef<VT> Types;
  /// The sources of a conversion to Types.
  llvm::ArrayRef<VT> From = {};
  Condition If = {};
  SourceLocation Location = {};
};

/// The bits in each access of one address space. Where a list is unset, the
/// table's own widths serve.
struct SpaceWidths {
  unsigned Number = 0;
  std::optional<llvm::ArrayRef<unsigned>> Loads = {}, Stores = {}, Atomics = {};
  Condition If = {};
  SourceLocation Location = {};
};

/// Overrides the table's vector preference for some types.
struct Preference {
  VectorPreference Kind = VectorPreference::Cheapest;
  llvm::ArrayRef<VT> Types;
  Condition If = {};
  SourceLocation Location = {};
};

/// The target's own routine for an operation.
struct NamedRoutine {
  Op Operation = Op::none;
  VT Type = {};
  llvm::StringRef Name;
  /// Valid only for a conversion, whose result Type is.
  VT From = {};
  /// An `llvm::CallingConv::ID`.
  unsigned Convention = 0;
  Condition If = {};
  SourceLocation Location = {};
  /// It counts only where the module or a library of bitcode defines it.
  bool IfLinked = false;
};

/// The fields are those of `Target` in Target.td.
struct Table {
  llvm::StringRef Name;
  llvm::StringRef Description;
  llvm::StringRef DataLayout;
  llvm::ArrayRef<Feature> Features;
  FeatureSet DefaultFeatures = 0;
  llvm::ArrayRef<RegisterFile> Registers;
  llvm::ArrayRef<Rule> Rules;
  llvm::ArrayRef<Preference> Preferences;
  VectorPreference DefaultPreference = VectorPreference::Cheapest;
  /// Unset: they follow from the registers.
  std::optional<llvm::ArrayRef<unsigned>> AccessWidths;
  std::optional<llvm::ArrayRef<unsigned>> AtomicWidths;
  bool HasRuntimeLibrary = true;
  bool HasCLibrary = true;
  bool SplitSignatures = false;
  bool HasUnalignedAccess = true;
  bool HasAtomicLoadStore = true;
  unsigned AssumedVScale = 1;
  unsigned MaxArgumentRegisters = 0;
  unsigned MaxReturnRegisters = 0;
  unsigned MaxInlineLanes = 0;
  SourceLocation Location;
  llvm::ArrayRef<NamedRoutine> Routines = {};
  llvm::ArrayRef<llvm::StringRef> Triples = {};
  /// Unset or zero: they follow from the module's triple and data layout.
  std::optional<llvm::ArrayRef<VT>> ExcessPrecision = {};
  unsigned StackAlignment = 0, IntBits = 0, CompareBits = 0;
  unsigned MaxInlineStores = 0;
  bool HasFence = true;
  bool HasUnalignedAtomics = false;
  llvm::ArrayRef<RewriteRule> Rewrites = {};
  llvm::ArrayRef<SpaceWidths> AddressSpaces = {};
  bool HasByVal = true, HasStructRet = true, HasVarArgs = true;
  bool HasDynamicAlloca = true;
  bool DeclaresMemoryTypes = false;

  /// Adds to \p On everything that it implies.
  FeatureSet withImplied(FeatureSet On) const;

  /// Applies a list like "+a,-b" to \p On. Turning a feature off turns off
  /// those that imply it. A name that the table lacks is an error, unless
  /// \p IgnoreUnknown.
  llvm::Expected<FeatureSet> applyFeatures(FeatureSet On, llvm::StringRef List,
                                           bool IgnoreUnknown = false) const;

  /// The names of the features in \p Set.
  llvm::SmallVector<llvm::StringRef> getFeatureNames(FeatureSet Set) const;

  /// Whether \p R is a Legal or Custom rule for types that no register file
  /// lists. One that names a register type too is about that type alone.
  bool isBeyondRegisters(const Rule &R) const;

  /// Finds the mistakes in the table. Each is a TableError.
  llvm::Error verify() const;
};

/// A table that is made at run time, with the memory that it refers to.
class OwnedTable : public Table {
public:
  /// Returns a copy that lives as long as the table.
  llvm::StringRef save(llvm::StringRef Text) { return Text.copy(Memory); }
  template <class Range, class T = typename Range::value_type>
  llvm::ArrayRef<T> saveAll(const Range &Items) {
    T *Copy = Memory.Allocate<T>(Items.size());
    std::uninitialized_copy(Items.begin(), Items.end(), Copy);
    return {Copy, Items.size()};
  }

private:
  llvm::BumpPtrAllocator Memory;
};

/// A mistake in a table. It reads "file:line:col: error: message".
class TableError : public llvm::ErrorInfo<TableError> {
public:
  static char ID;
  TableError(const SourceLocation &Where, const llvm::Twine &Message)
      : Location(Where.str()), Message(Message.str()) {}
  void log(llvm::raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  std::string Location;
  std::string Message;
};

/// \p Type as a .td file writes it: `i24`, `Vec<3, i24>`.
std::string spellInTableGen(VT Type);

/// The tables that are compiled into the library, by name.
llvm::ArrayRef<const Table *> getBuiltinTables();

/// Writes \p T in the versioned JSON format.
void writeJSON(const Table &T, llvm::raw_ostream &OS);

/// Reads and verifies what writeJSON() wrote. \p FileName is for errors.
llvm::Expected<std::shared_ptr<const Table>> readJSON(llvm::StringRef Text,
                                                      llvm::StringRef FileName);

} // namespace mvtkit

#endif // MVTKIT_TARGET_TABLE_H
