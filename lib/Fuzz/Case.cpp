//===- Case.cpp - A case as a lit test ------------------------------------===//
//
// The module's metadata `!mvt.inputs` has a node for each input: the vscale,
// the bytes of memory in hexadecimal, and the lanes of the arguments.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/Fuzz/Case.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

static constexpr StringLiteral InputsName = "mvt.inputs";

Function *Case::getEntry() const {
  Function *Main = Program->getFunction("main");
  return Main ? Main : Program->getFunction("test");
}

Case Case::clone() const {
  return {CloneModule(*Program), Inputs, VScale, Operations};
}

static bool readInput(const MDNode &Node, Case &C) {
  if (Node.getNumOperands() < 2)
    return false;
  auto *VScale = mdconst::dyn_extract_or_null<ConstantInt>(Node.getOperand(0));
  auto *Hex = dyn_cast_or_null<MDString>(Node.getOperand(1));
  std::string Bytes;
  if (!VScale || VScale->isZero() || VScale->getValue().ugt(1024) || !Hex ||
      !tryGetFromHex(Hex->getString(), Bytes))
    return false;
  C.VScale = VScale->getZExtValue();
  Input &In = C.Inputs.emplace_back();
  In.Memory.assign(Bytes.begin(), Bytes.end());
  for (const MDOperand &Operand : drop_begin(Node.operands(), 2)) {
    auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
    if (!Value)
      return false;
    In.Arguments.emplace_back(Value->getValue());
  }
  return true;
}

Expected<Case> Case::fromModule(std::unique_ptr<Module> M) {
  Case C{std::move(M), {}, 1, {}};
  if (!C.getEntry())
    return createStringError("there is no function 'test' or 'main' to run");
  if (NamedMDNode *Inputs = C.Program->getNamedMetadata(InputsName)) {
    for (const MDNode *Node : Inputs->operands())
      if (!readInput(*Node, C))
        return createStringError(
            "each node of !mvt.inputs must hold a vscale from 1 to 1024, a "
            "string of hexadecimal bytes and any number of integers");
    Inputs->eraseFromParent();
  }
  if (C.Inputs.empty())
    C.Inputs.emplace_back();
  return C;
}

/// One word for lit's shell. A line of a command ends as at a semicolon.
static std::string quote(StringRef Word) {
  std::string Quoted = " '";
  for (char Letter : Word)
    Quoted += Letter == '\''   ? "'\"'\"'"
              : Letter == '%'  ? "%%"
              : Letter == '\n' ? ";"
                               : std::string(1, Letter);
  return Quoted + "'";
}

void mvtkit::fuzz::writeTest(raw_ostream &OS, const Case &C, const Target *T,
                             StringRef Comment, const Budget &Limits,
                             ArrayRef<std::string> Flags) {
  std::unique_ptr<Module> M = CloneModule(*C.Program);
  LLVMContext &Context = M->getContext();
  auto Number = [&](const APInt &N) {
    return ConstantAsMetadata::get(ConstantInt::get(Context, N));
  };
  for (const Input &In : C.Inputs) {
    SmallVector<Metadata *> Fields{Number(APInt(32, C.VScale)),
                                   MDString::get(Context, toHex(In.Memory))};
    for (const Lane &L : In.Arguments)
      Fields.push_back(Number(L.Bits));
    M->getOrInsertNamedMetadata(InputsName)
        ->addOperand(MDNode::get(Context, Fields));
  }
  M->setModuleIdentifier("");
  M->setSourceFileName("");

  // lit must find no directive but ours, whatever the comment or the table say.
  auto Disarmed = [](StringRef Text, StringRef Colon) {
    std::string Safe;
    for (char Letter : Text)
      Safe += Letter == ':' && !Safe.empty() && isUpper(Safe.back())
                  ? Colon.str()
                  : std::string(1, Letter);
    return Safe;
  };
  for (StringRef Line : split(Comment, '\n'))
    OS << "; " << Disarmed(Line, " :") << '\n';
  if (!T) {
    OS << "; RUN: mvt fuzz --check-evaluator --replay %s" << Limits.getFlags()
       << '\n'
       << *M;
    return;
  }

  // The features that are on become the table's defaults.
  Table Resolved = T->getTable();
  Resolved.DefaultFeatures = T->getFeatures();
  std::string JSON;
  raw_string_ostream Stream(JSON);
  writeJSON(Resolved, Stream);
  OS << "; RUN: split-file %s %t\n"
        "; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll"
     << Limits.getFlags() << join(map_range(Flags, quote), "")
     << "\n\n;--- case.ll\n"
     << *M << "\n;--- table.json\n"
     << Disarmed(JSON, "\\u003a");
}
