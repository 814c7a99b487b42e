//===- Target.td - The table language ----------------------*- tablegen -*-===//
//
// A table says which types and operations a target has. It is its own TableGen
// root: never include it beside LLVM's Target.td, whose names it shares.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_TARGET_TD
#define MVTKIT_TARGET_TD

include "mvtkit/ValueTypes.td"
include "mvtkit/Operations.td"

// Something that `--features +name` turns on, along with what it implies.
class Feature<string name, string description = "", list<Feature> implies = []> {
  string Name = name;
  string Description = description;
  list<Feature> Implies = implies;
}

// Applies when all of `when` are on and all of `unless` are off, as in
// Legal<[mul], [i32], when = [HasMul]>.
class Conditional<list<Feature> when, list<Feature> unless> {
  list<Feature> When = when;
  list<Feature> Unless = unless;
}

// With `only`, the types have just those operations, and what rules add. The
// rest is done in other registers.
class RegisterFile<string name, list<ValueType> types, list<Feature> when = [],
                   list<Feature> unless = [], list<Operation> only = []>
    : Conditional<when, unless> {
  string Name = name;
  list<ValueType> Types = types;
  list<Operation> Only = only;
}

// Gives each of `ops` an action on each of `types`. For a conversion, `types`
// matches either side; with `from`, it is the result and `from` the source, as
// in Expand<[uitofp], [f32], from = [i64]>.
//
// `cost` is the price of the instruction, 1 by default, or of the routine, which
// is guessed where it is 0. It steers the choice among expansions; what is legal
// stays as it is.
//
// With `constant`, the rule holds only where the last operand is one of those
// numbers, as in Legal<[shl], [i8], constant = [1]>. With `flags`, it holds only
// for an instruction that has them all, as in Legal<[sin], [f32], flags = [afn]>.
class MathFlag;
def afn : MathFlag;
def arcp : MathFlag;
class Rule<string action, list<Operation> ops, list<ValueType> types,
           list<ValueType> from, list<Feature> when, list<Feature> unless>
    : Conditional<when, unless> {
  string Action = action;
  list<Operation> Ops = ops;
  list<ValueType> Types = types;
  list<ValueType> From = from;
  ValueType To = ?;
  int Cost = !ne(action, "LibCall");
  list<int> Constant = [];
  list<MathFlag> Flags = [];
  bit UpTo = false;
  bit Calls = false;
}

// The target has an instruction for it.
class Legal<list<Operation> ops, list<ValueType> types, list<ValueType> from = [],
            list<Feature> when = [], list<Feature> unless = [], int cost = 1,
            list<int> constant = [], list<MathFlag> flags = []>
    : Rule<"Legal", ops, types, from, when, unless> {
  let Flags = flags;
  let Cost = cost;
  let Constant = constant;
}

// The backend lowers it itself. A rule that names no register type is about the
// types that it does name, which then stay whole for these operations.
class Custom<list<Operation> ops, list<ValueType> types, list<ValueType> from = [],
             list<Feature> when = [], list<Feature> unless = [], int cost = 1,
             list<int> constant = [], list<MathFlag> flags = []>
    : Rule<"Custom", ops, types, from, when, unless> {
  let Flags = flags;
  let Cost = cost;
  let Constant = constant;
}

// Build it from other operations.
class Expand<list<Operation> ops, list<ValueType> types, list<ValueType> from = [],
             list<Feature> when = [], list<Feature> unless = [],
             list<int> constant = []>
    : Rule<"Expand", ops, types, from, when, unless> {
  let Constant = constant;
}

// Call the library's routine. The types need not be register types.
class LibCall<list<Operation> ops, list<ValueType> types, list<ValueType> from = [],
              list<Feature> when = [], list<Feature> unless = [], int cost = 0,
              list<int> constant = []>
    : Rule<"LibCall", ops, types, from, when, unless> {
  let Cost = cost;
  let Constant = constant;
}

// Do it in `to`, a register type with wider lanes.
class Promote<list<Operation> ops, list<ValueType> types, ValueType to,
              list<ValueType> from = [], list<Feature> when = [],
              list<Feature> unless = [], list<int> constant = []>
    : Rule<"Promote", ops, types, from, when, unless> {
  let To = to;
  let Constant = constant;
}

// The backend's own legalizer does this well, so it stays as the program has it.
// The types need not be register types. With `up_to`, each stands for the
// smaller ones of its kind too. With `calls`, the backend may call a library for
// it, and the rule holds only in a table that has both libraries.
class Defer<list<Operation> ops, list<ValueType> types, list<ValueType> from = [],
            list<Feature> when = [], list<Feature> unless = [], bit up_to = false,
            bit calls = false>
    : Rule<"Defer", ops, types, from, when, unless> {
  let UpTo = up_to;
  let Calls = calls;
}

// The table's own expansion of one operation on each of `types`, as in
// Rewrite<(abs $x), (smax $x, (sub 0, $x)), [i32]>. It is used unless a rule
// gives the operation another action than Expand. For a conversion, `types` is
// the result and `from` the source.
class Rewrite<dag match, dag result, list<ValueType> types,
              list<ValueType> from = [], list<Feature> when = [],
              list<Feature> unless = []> : Conditional<when, unless> {
  dag Match = match;
  dag Result = result;
  list<ValueType> Types = types;
  list<ValueType> From = from;
}

// The bits in each load, store and atomic access of one address space, be it of
// a scalar, a pointer or a vector. They may be more than any register has. For
// a list that is left out, the table's own widths serve.
class AddressSpace<int number, list<int> loads = [-1], list<int> stores = [-1],
                   list<int> atomics = [-1], list<Feature> when = [],
                   list<Feature> unless = []> : Conditional<when, unless> {
  int Number = number;
  list<int> Loads = !if(!eq(!interleave(loads, ","), "-1"), ?, loads);
  list<int> Stores = !if(!eq(!interleave(stores, ","), "-1"), ?, stores);
  list<int> Atomics = !if(!eq(!interleave(atomics, ","), "-1"), ?, atomics);
}

// The target's own routine for `op` on `type`, which is called wherever the
// table lacks the operation. It takes and returns what the standard routine
// does. For a conversion, `type` is the result and `from` holds the source.
// `convention` is LLVM's number for a calling convention. With `if_linked`, it
// counts only where the module or a library of bitcode defines it.
class Routine<Operation op, ValueType type, string name,
              list<ValueType> from = [], int convention = 0,
              list<Feature> when = [], list<Feature> unless = [],
              bit if_linked = false> : Conditional<when, unless> {
  bit IfLinked = if_linked;
  Operation Op = op;
  ValueType Type = type;
  string Name = name;
  list<ValueType> From = from;
  int Convention = convention;
}

// What to try first for a vector that no register holds.
class VectorPreference;
def Cheapest     : VectorPreference; // Whatever takes the fewest registers.
def Widen        : VectorPreference; // Add padding lanes.
def PromoteLanes : VectorPreference; // Make each lane wider.
def Split        : VectorPreference; // Use several shorter vectors.
def Scalarize    : VectorPreference; // Use a scalar register for each lane.

class Prefer<VectorPreference kind, list<ValueType> types, list<Feature> when = [],
             list<Feature> unless = []> : Conditional<when, unless> {
  VectorPreference Kind = kind;
  list<ValueType> Types = types;
}

class Target<string name> {
  string Name = name;
  string Description = "";

  list<RegisterFile> Registers = [];
  // A later rule overrides an earlier one. With no rule, an IR instruction on a
  // register type is legal; frem, intrinsics and what IR lacks are not.
  list<Rule> Rules = [];
  // A later rewrite overrides an earlier one.
  list<Rewrite> Rewrites = [];

  // Features that nothing else in the table names.
  list<Feature> Features = [];
  // Features that are on until `--features -name` turns them off.
  list<Feature> DefaultFeatures = [];

  // Calls to compiler-rt's standard routines are allowed.
  bit HasRuntimeLibrary = true;
  // Calls to the C library (sinf, memcpy) are allowed.
  bit HasCLibrary = true;
  // The target's own routines. A later one overrides an earlier one.
  list<Routine> Routines = [];
  // The bits in C's int, and in the result of a routine that compares floats.
  // Zero: as the module's platform has them.
  int IntBits = 0;
  int CompareBits = 0;
  // Without a C library, the backend itself copies a constant length that takes
  // up to this many stores.
  int MaxInlineStores = 0;

  // The table defines the ABI of its own architecture, where every signature is
  // rewritten. Otherwise those that other modules can see are kept.
  bit SplitSignatures = false;
  // The triples, as globs such as "bpf*", that are the table's own architecture.
  // One that LLVM does not know always is.
  list<string> Triples = [];
  // Limits on a rewritten signature, beyond which values go through memory.
  // Zero means no limit.
  int MaxArgumentRegisters = 0;
  int MaxReturnRegisters = 0;
  // Where more lanes than this lie in scalar registers, an integer operation
  // that needs expanding is a call for each lane. That is slower, but smaller
  // and needs less stack. Zero means no limit.
  int MaxInlineLanes = 0;

  // For modules that have none of their own.
  string DataLayout = "";
  // The widths of scalar loads and stores, in bits. Unset: the powers of two
  // from 8 up to the widest scalar register, and each scalar register's width.
  list<int> AccessWidths = ?;
  // The widths of atomic accesses. Unset: the access widths that are powers of
  // two.
  list<int> AtomicWidths = ?;
  // The address spaces with widths of their own. A later entry for a number
  // replaces an earlier one.
  list<AddressSpace> AddressSpaces = [];
  // When false, an atomic load is a volatile one with fences, and an atomic
  // store an exchange.
  bit HasAtomicLoadStore = true;
  // When false, a fence is an atomic exchange on the stack.
  bit HasFence = true;
  bit HasUnalignedAccess = true;
  bit HasUnalignedAtomics = false;
  // The call forms that the backend has. The others are lowered, or reported.
  bit HasByVal = true;
  bit HasStructRet = true;
  bit HasVarArgs = true;
  bit HasDynamicAlloca = true;
  // The backend declares the types of variables and addresses, as SPIR-V does,
  // so those must be made of legal types too.
  bit DeclaresMemoryTypes = false;
  // In bytes. Zero: what the data layout says, or else what it gives the
  // register types.
  int StackAlignment = 0;
  // The floats whose registers keep extra precision between operations, as the
  // x87's do. Unset: as the module's platform may have them.
  list<ValueType> ExcessPrecision = ?;

  VectorPreference DefaultPreference = Cheapest;
  list<Prefer> Preferences = [];
  // The vscale of a target that has no scalable registers.
  int AssumedVScale = 1;

  // The table whose lists come before this one's.
  Target Base = ?;
}

// A table that starts as a copy of `base`. Its Rules, Rewrites, Routines,
// AddressSpaces and Preferences are added after those of `base`; setting any
// other field replaces it.
class DerivedTarget<string name, Target base> : Target<name> {
  let Base = base;
  let Description = base.Description;
  let Registers = base.Registers;
  let DefaultFeatures = base.DefaultFeatures;
  let HasRuntimeLibrary = base.HasRuntimeLibrary;
  let HasCLibrary = base.HasCLibrary;
  let SplitSignatures = base.SplitSignatures;
  let MaxArgumentRegisters = base.MaxArgumentRegisters;
  let MaxReturnRegisters = base.MaxReturnRegisters;
  let MaxInlineLanes = base.MaxInlineLanes;
  let DataLayout = base.DataLayout;
  let AccessWidths = base.AccessWidths;
  let AtomicWidths = base.AtomicWidths;
  let HasAtomicLoadStore = base.HasAtomicLoadStore;
  let HasUnalignedAccess = base.HasUnalignedAccess;
  let DefaultPreference = base.DefaultPreference;
  let AssumedVScale = base.AssumedVScale;
  let IntBits = base.IntBits;
  let CompareBits = base.CompareBits;
  let MaxInlineStores = base.MaxInlineStores;
  let Triples = base.Triples;
  let HasFence = base.HasFence;
  let HasUnalignedAtomics = base.HasUnalignedAtomics;
  let HasByVal = base.HasByVal;
  let HasStructRet = base.HasStructRet;
  let HasVarArgs = base.HasVarArgs;
  let HasDynamicAlloca = base.HasDynamicAlloca;
  let DeclaresMemoryTypes = base.DeclaresMemoryTypes;
  let StackAlignment = base.StackAlignment;
  let ExcessPrecision = base.ExcessPrecision;
}

#endif // MVTKIT_TARGET_TD
