//===- VScale.cpp - One vscale for a whole program ------------------------===//
//
// Without scalable registers, a scalable vector becomes a fixed one. Functions
// hand those to each other and store them, so all must assume the same length.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Driver/Module.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

void ModuleLegalizer::chooseVScale() {
  unsigned Least = 1, Most = UINT_MAX;
  for (const Function &Fn : M) {
    Attribute Range = Fn.getFnAttribute(Attribute::VScaleRange);
    if (!Range.isValid())
      continue;
    unsigned Low = std::max(Least, Range.getVScaleRangeMin());
    unsigned High =
        std::min(Most, Range.getVScaleRangeMax().value_or(UINT_MAX));
    if (Low > High)
      OutOfRange = Fn.getName();
    else
      std::tie(Least, Most) = {Low, High};
  }
  VScale = std::clamp(T.getAssumedVScale(), Least, Most);
}

void ModuleLegalizer::noteAssumedVScale() {
  AssumesVScale = true;
  if (!OutOfRange.empty())
    fail("a program has one vscale, but the vscale_range of '" + OutOfRange +
         "' excludes the " + Twine(VScale) +
         " that other functions allow; give them ranges that overlap");
}

/// Defines one symbol in a group that is named for the value. The linker merges
/// the groups of files that agree, and finds a duplicate where two do not.
void ModuleLegalizer::recordVScale() {
  constexpr StringLiteral Name = "mvt.vscale.must.be.the.same.in.all.files";
  const Triple &TT = M.getTargetTriple();
  if (!AssumesVScale || !(TT.empty() || On.MergesDefinitions) ||
      !TT.isOSBinFormatELF() || M.getNamedValue(Name))
    return;
  Type *Number = Type::getInt16Ty(M.getContext());
  auto *Marker = new GlobalVariable(
      M, Number, /*isConstant=*/true, GlobalValue::ExternalLinkage,
      ConstantInt::get(Number, VScale, false, /*ImplicitTrunc=*/true), Name);
  Marker->setVisibility(GlobalValue::HiddenVisibility);
  Marker->setComdat(M.getOrInsertComdat("mvt.vscale." + utostr(VScale)));
}
