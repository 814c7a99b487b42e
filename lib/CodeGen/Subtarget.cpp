//===- Subtarget.cpp - A table as one backend subtarget sees it -----------===//

#include "mvtkit/CodeGen/Subtarget.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/LibcallLoweringInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;
using namespace mvtkit;

std::string mvtkit::getFeatureList(const Table &T, const MCSubtargetInfo &STI) {
  ArrayRef<SubtargetFeatureKV> Known = STI.getAllProcessorFeatures();
  SmallVector<std::string> List;
  for (const Feature &F : T.Features) {
    const SubtargetFeatureKV *Entry = lower_bound(Known, F.Name);
    if (Entry != Known.end() && Entry->Key == F.Name)
      List.push_back(
          ((STI.hasFeature(Entry->Value) ? "+" : "-") + F.Name).str());
  }
  // Turning a feature off also turns off those that imply it, so do that first.
  sort(List, std::greater<>());
  return join(List, ",");
}

mvtkit::Target mvtkit::resolveFeatures(const Table &T,
                                       const MCSubtargetInfo &STI) {
  return cantFail(Target::create(T)).withFeatures(getFeatureList(T, STI));
}

MVT mvtkit::getRegisterMVT(const Table &T, VT Register) {
  MVT Carrier = getCarrierMVT(Register);
  auto Rank = [](VT Type) { return std::pair(Type.getMinSizeInBits(), Type); };
  for (const RegisterFile &File : T.Registers)
    for (VT Rival : File.Types)
      if (Rank(Rival) > Rank(Register) && getCarrierMVT(Rival) == Carrier)
        return MVT();
  return Carrier;
}

void mvtkit::addLibcalls(const Table &T, LibcallLoweringInfo &Info) {
  using RTLIB::RuntimeLibcallsInfo;
  auto Add = [&](const Twine &Name) {
    for (RTLIB::LibcallImpl Impl :
         RuntimeLibcallsInfo::lookupLibcallImplName(Name.str()))
      Info.setLibcallImpl(RuntimeLibcallsInfo::getLibcallFromImpl(Impl), Impl);
  };
  for (Op O : allOps()) {
    const OpInfo &Row = getInfo(O);
    if (Row.LibCall.empty() || Row.Kind == OpKind::Constrained)
      continue;
    if (Row.InCLibrary && T.HasCLibrary) {
      // On AVR, `sin` is for floats too. `sinf` then takes that back.
      Add(Row.LibCall);
      Add(Row.LibCall + "f");
    }
    if (Row.InCLibrary || !T.HasRuntimeLibrary)
      continue;
    // compiler-rt puts the operands' modes, and then their count, after a stem.
    for (StringRef Mode : {"si", "di", "sf", "df"})
      for (StringRef Rest : {"2", "3", "si", "di", "sf", "df", "sf2", "df2"})
        Add("__" + Row.LibCall + Mode + Rest);
  }
}
