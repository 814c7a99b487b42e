//===- Operation.cpp - The catalogue of operations ------------------------===//

#include "mvtkit/Target/Operation.h"
#include "mvtkit/Target/IROperation.h"
#include "mvtkit/Target/Suggest.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/CodeGen/ISDOpcodes.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;
using namespace mvtkit;

static constexpr OpInfo getRowOfNone() {
  OpInfo Row{};
  Row.Name = "none";
  Row.Predicate = Row.CondCode = Row.Bitcode = Row.KeyOperand = -1;
  Row.Kind = OpKind::Other;
  Row.LegalByDefault = Row.Structural = true;
  return Row;
}

constexpr OpInfo mvtkit::detail::OpInfos[NumOps] = {
    getRowOfNone(),
#define GET_OPERATION_ROWS
#include "mvtkit/Target/Operations.inc"
};

constexpr mvtkit::detail::IROpTables mvtkit::detail::IROps = [] {
  IROpTables Tables = {};
  for (unsigned I = 1; I != NumOps; ++I) {
    const OpInfo &Row = OpInfos[I];
    if (Row.IntrinsicID)
      Tables.ByIntrinsic[Row.IntrinsicID] = Op(I);
    else if (Row.Base == Op::atomicrmw)
      Tables.ByUpdate[Row.Predicate] = Op(I);
    else if (Row.isVariant())
      Tables.ByPredicate[Row.Predicate] = Op(I);
    else if (Row.Opcode)
      Tables.ByOpcode[Row.Opcode] = Op(I);
  }
  return Tables;
}();

namespace {

constexpr std::array<Op, NumOps> Ops = [] {
  std::array<Op, NumOps> All = {};
  for (unsigned I = 0; I != NumOps; ++I)
    All[I] = Op(I);
  return All;
}();

/// The variants of one instruction are neighbours in the catalogue.
constexpr ArrayRef<Op> findVariants(Op Base) {
  unsigned First = 0, Count = 0;
  for (unsigned I = NumOps; I--;)
    if (mvtkit::detail::OpInfos[I].isVariant() &&
        mvtkit::detail::OpInfos[I].Base == Base) {
      First = I;
      ++Count;
    }
  return {&Ops[First], Count};
}

template <class Predicate> Op findOp(Predicate Matches) {
  for (Op O : allOps())
    if (Matches(getInfo(O)))
      return O;
  return Op::none;
}

} // namespace

ArrayRef<Op> mvtkit::allOps() { return ArrayRef(Ops).drop_front(); }

ArrayRef<Op> mvtkit::getVariants(Op O) {
  static constexpr ArrayRef<Op> Integer = findVariants(Op::icmp),
                                Float = findVariants(Op::fcmp),
                                Updates = findVariants(Op::atomicrmw);
  switch (O) {
  case Op::icmp:
    return Integer;
  case Op::fcmp:
    return Float;
  case Op::atomicrmw:
    return Updates;
  default:
    return {};
  }
}

StringRef mvtkit::getName(OpKind Kind) {
  static constexpr StringLiteral Names[] = {
      "integer",    "float",      "transcendental", "compare",
      "conversion", "reduction",  "vector",         "memory",
      "atomic",     "predicated", "constrained",    "other"};
  return Names[unsigned(Kind)];
}

StringRef mvtkit::getName(Extension E) {
  static constexpr StringLiteral Names[] = {"any", "zero", "sign"};
  return Names[unsigned(E)];
}

StringRef mvtkit::getName(Neutral N) {
  static constexpr StringLiteral Names[] = {
      "",     "0",   "1",    "-1",  "signed minimum", "signed maximum",
      "-0.0", "nan", "+inf", "-inf"};
  return Names[unsigned(N)];
}

Op mvtkit::getOpForName(StringRef Name) {
  static const StringMap<Op> ByName = [] {
    StringMap<Op> Map(NumOps);
    for (Op O : allOps())
      Map[getInfo(O).Name] = O;
    return Map;
  }();
  return ByName.lookup(Name);
}

Expected<Op> mvtkit::parseOp(StringRef Name) {
  if (Op O = getOpForName(Name); O != Op::none)
    return O;
  std::string Prefixed = ("llvm." + Name).str();
  StringRef Node = Name;
  Node.consume_front("ISD::");
  Op O = Name.empty() ? Op::none : findOp([&](const OpInfo &Row) {
    return Row.IRName == Name || Row.IRName == Prefixed ||
           Row.GISelName == Name ||
           (!Node.empty() && (Row.ISDName == Node || Row.CondCodeName == Node));
  });
  if (O != Op::none)
    return O;

  // "popcount" and "fmod" are what a C programmer would try.
  O = findOp(
      [&](const OpInfo &Row) { return !Name.empty() && Row.LibCall == Name; });
  if (O != Op::none)
    return createStringError("unknown operation '" + Name +
                             "'; did you mean '" + getInfo(O).Name + "'?");
  SmallVector<StringRef> Names;
  for (Op Known : allOps()) {
    const OpInfo &Row = getInfo(Known);
    Names.append({Row.Name, Row.IRName, Row.GISelName});
  }
  return createStringError("unknown operation '" + Name + "'" +
                           suggest(Name, Names));
}

Op mvtkit::getOpForISD(unsigned ISDOpcode) {
  return findOp([&](const OpInfo &Row) {
    return ISDOpcode && Row.ISDOpcode == ISDOpcode;
  });
}

Op mvtkit::getOpForCondCode(unsigned CondCode, bool IsFloat) {
  return findOp([&](const OpInfo &Row) {
    return Row.CondCode >= 0 && unsigned(Row.CondCode) == CondCode &&
           Row.Base == (IsFloat ? Op::fcmp : Op::icmp);
  });
}

Op mvtkit::getOpForGISel(unsigned GISelOpcode) {
  return findOp([&](const OpInfo &Row) {
    return GISelOpcode && Row.GISelOpcode == GISelOpcode;
  });
}

Op mvtkit::getOpForBitcode(unsigned Record, int Code, bool IsFloat) {
  if (Record == bitc::FUNC_CODE_INST_LOADATOMIC)
    return Op::load;
  if (Record == bitc::FUNC_CODE_INST_STOREATOMIC)
    return Op::store;
  bool ByType = Record == bitc::FUNC_CODE_INST_BINOP ||
                (Record == bitc::FUNC_CODE_INST_CMP2 && Code < 0);
  return findOp([&](const OpInfo &Row) {
    bool OnFloats =
        Row.Kind == OpKind::Float || Row.Opcode == Instruction::FCmp;
    return Record && Row.BitcodeRecord == Record && Row.Bitcode == Code &&
           (!ByType || OnFloats == IsFloat);
  });
}
