//===- Op.cpp - mvt op: an operation's spellings --------------------------===//

#include "Command.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace mvtkit;

static Expected<int> run();
static Command Sub("op", "Show operations in IR, ISD, GlobalISel and bitcode",
                   run);
static cl::list<std::string> Names(cl::Positional, cl::sub(Sub),
                                   cl::desc("[name...] (default: all)"));
static JSONOption JSON(Sub);

static json::Value nameOrNull(StringRef Name) {
  return Name.empty() ? json::Value(nullptr) : Name;
}

static json::Value numberIf(bool Exists, int Number) {
  return Exists ? json::Value(Number) : nullptr;
}

static json::Value toJSON(const OpInfo &Row) {
  return json::Object{
      {"name", Row.Name},
      {"kind", getName(Row.Kind)},
      {"ir", nameOrNull(Row.IRName)},
      {"opcode", numberIf(Row.Opcode, Row.Opcode)},
      {"predicate", numberIf(Row.isVariant(), Row.Predicate)},
      {"isd", nameOrNull(Row.ISDName)},
      {"cond_code", nameOrNull(Row.CondCodeName)},
      {"gisel", nameOrNull(Row.GISelName)},
      {"bitcode", numberIf(Row.Bitcode >= 0, Row.Bitcode)},
      {"bitcode_record", numberIf(Row.BitcodeRecord, Row.BitcodeRecord)},
      {"base", nameOrNull(Row.Base == Op::none ? "" : getInfo(Row.Base).Name)},
      {"legal_by_default", Row.LegalByDefault},
      {"key_operand", numberIf(Row.KeyOperand >= 0, Row.KeyOperand)},
      {"extension", getName(Row.Extension)},
      {"padding", nameOrNull(getName(Row.Padding))},
      {"identity", nameOrNull(getName(Row.Identity))},
      {"libcall", nameOrNull(Row.LibCall)},
      {"fuzz_weight", Row.FuzzWeight}};
}

static void print(const OpInfo &Row) {
  auto Line = [](StringRef Label, bool Exists, const Twine &Text) {
    outs() << formatv("  {0,-12}{1}\n", Label, Exists ? Text.str() : "none");
  };
  WithColor(outs(), raw_ostream::SAVEDCOLOR, true) << Row.Name;
  outs() << '\n';
  Line("IR", !Row.IRName.empty(),
       Row.IRName +
           (Row.Opcode ? formatv(" (opcode {0})", Row.Opcode).str() : ""));
  Line("ISD", Row.ISDOpcode,
       "ISD::" + Row.ISDName + (Row.CondCode >= 0 ? " with ISD::" : "") +
           Row.CondCodeName);
  Line("GlobalISel", Row.GISelOpcode, Row.GISelName);
  Line("bitcode", Row.BitcodeRecord,
       (Row.Bitcode >= 0 ? formatv("{0} in ", int(Row.Bitcode)).str() : "") +
           Row.BitcodeRecordName + " (record " + Twine(int(Row.BitcodeRecord)) +
           ")");
  Line("rules name", true,
       Row.TwoTypes ? "the types of the result and the source"
       : Row.KeyOperand < 0
           ? "the type of the result"
           : "the type of operand " + Twine(int(Row.KeyOperand)));
  Line("by default", true, Row.LegalByDefault ? "Legal" : "Expand");
}

static Expected<int> run() {
  std::vector<Op> Ops = Names.empty() ? allOps().vec() : std::vector<Op>();
  for (StringRef Name : Names) {
    Expected<Op> O = parseOp(Name);
    if (!O)
      return O.takeError();
    Ops.push_back(*O);
  }

  json::Array Rows;
  for (Op O : Ops) {
    const OpInfo &Row = getInfo(O);
    if (JSON)
      Rows.push_back(toJSON(Row));
    else if (Names.empty())
      outs() << StringRef(formatv("{0,-33} {1,-46} {2}", Row.Name, Row.IRName,
                                  Row.ISDName)
                              .str())
                    .rtrim()
             << '\n';
    else
      print(Row);
  }
  if (JSON)
    printJSON(std::move(Rows));
  return 0;
}
