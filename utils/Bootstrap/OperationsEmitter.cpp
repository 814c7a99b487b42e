//===- OperationsEmitter.cpp - The catalogue as C++ -----------------------===//

#include "llvm/ADT/STLExtras.h"
#include "llvm/TableGen/Record.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;

static std::string getEnumerator(const Record *Row) {
  if (!Row)
    return "none";
  StringRef Name = Row->getName();
  bool IsKeyword = is_contained({"and", "or", "xor", "switch"}, Name);
  return (Name + (IsKeyword ? "_" : "")).str();
}

/// Prints the fields of OpInfo, in order.
static void emitRow(const Record &Row, raw_ostream &OS) {
  auto Text = [&](StringRef Field) { return Row.getValueAsString(Field); };
  auto Number = [&](StringRef Prefix, StringRef Name, StringRef Otherwise) {
    OS << (Name.empty() ? Otherwise : Prefix) << Name << ", ";
  };

  OS << "{\"" << Row.getName() << "\", ";
  for (StringRef Field : {"IRName", "ISD", "CondCode", "GISel"})
    OS << '"' << Text(Field) << "\", ";
  StringRef Record = Text("BitcodeRecord");
  OS << '"' << (Record.empty() ? "" : "FUNC_CODE_INST_") << Record << "\", \""
     << Text("LibCall") << "\",\n ";

  std::string Intrinsic;
  if (StringRef Name = Text("IRName"); Name.consume_front("llvm."))
    Intrinsic = Name;
  replace(Intrinsic, '.', '_');
  Number("Instruction::", Text("Opcode"), "0");
  Number("Intrinsic::", Intrinsic, "0");
  Number("ISD::", Text("ISD"), "0");
  Number("TargetOpcode::", Text("GISel"), "0");
  Number("", Text("Predicate"), "-1");
  Number("ISD::", Text("CondCode"), "-1");
  Number("bitc::FUNC_CODE_INST_", Record, "0");
  // Bitcode stores a compare's predicate as IR numbers it.
  if (Text("CondCode").empty())
    Number("bitc::", Text("Bitcode"), "-1");
  else
    Number("", Text("Predicate"), "");

  OS << "\n Op::" << getEnumerator(Row.getValueAsOptionalDef("Base"))
     << ", Op::" << Text("StandIn") << ", Op::" << Text("PartOf")
     << ", OpKind::" << Text("Kind") << ", Extension::" << Text("Extension")
     << ", Neutral::" << Text("Padding") << ", Neutral::" << Text("Identity")
     << ", " << Row.getValueAsInt("KeyOperand") << ", "
     << Row.getValueAsInt("FuzzWeight");
  OS << ", {";
  for (StringRef Role : Row.getValueAsListOfStrings("Operands"))
    OS << "OperandRole::" << Role << ", ";
  OS << "}";
  for (StringRef Field :
       {"LaneWise", "TwoTypes", "LegalByDefault", "Structural", "InCLibrary",
        "TrapsOnOverflow", "ReportsOverflow", "TwoResults"})
    OS << (Row.getValueAsBit(Field) ? ", true" : ", false");
  OS << "},\n";
}

static void emitOperations(const RecordKeeper &Records, raw_ostream &OS) {
  std::vector<const Record *> Rows =
      Records.getAllDerivedDefinitions("Operation");
  sort(Rows, LessRecordByID());
  emitSourceFileHeader("The catalogue of operations", OS, Records);
  OS << "#ifdef GET_OPERATION_ENUM\n#undef GET_OPERATION_ENUM\n";
  for (const Record *Row : Rows)
    OS << getEnumerator(Row) << ",\n";
  OS << "#endif\n\n#ifdef GET_OPERATION_ROWS\n#undef GET_OPERATION_ROWS\n";
  for (const Record *Row : Rows)
    emitRow(*Row, OS);
  OS << "#endif\n\n#ifdef GET_LIBCALL_ROWS\n#undef GET_LIBCALL_ROWS\n";
  for (const Record *Row : Rows)
    for (auto [Field, Paired] :
         {std::pair("Libcalls", "false"), std::pair("PairedLibcalls", "true")})
      for (StringRef Call : Row->getValueAsListOfStrings(Field))
        OS << "{Op::" << getEnumerator(Row)
           << ", VT::" << Call.rsplit('_').second.lower() << ", RTLIB::" << Call
           << ", " << Paired << "},\n";
  OS << "#endif\n";
}

static TableGen::Emitter::Opt Option("gen-operations", emitOperations,
                                     "The catalogue of operations, as C++");
