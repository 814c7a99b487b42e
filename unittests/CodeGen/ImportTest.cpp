//===- ImportTest.cpp - Imported tables against every live backend --------===//

#include "Backends.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/Target/Target.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;

namespace {

struct Machine {
  std::string Triple, Features = "", CPU = "";
};

/// Each registered backend as it comes, and those with optional vector units
/// also with them.
std::vector<Machine> getMachines() {
  registerBackends();
  std::vector<Machine> Machines = {
      {"aarch64", "+sve2,+bf16,+fullfp16"},
      {"amdgcn-amd-amdhsa", "", "gfx1100"},
      {"armv7-linux-gnueabihf", "+neon"},
      {"thumbv8.1m.main-none-eabihf", "+mve.fp"},
      {"hexagon", "+hvxv68,+hvx-length128b", "hexagonv68"},
      {"loongarch64", "+lasx"},
      {"mips64", "+msa", "mips64r5"},
      {"ppc64le", "", "pwr10"},
      {"riscv32", "+m,+zve32x"},
      {"riscv64", "+m,+a,+v"},
      {"s390x", "", "z16"},
      {"ve", "+vpu"},
      {"wasm32", "+simd128"},
      {"x86_64", "", "haswell"},
      {"x86_64", "", "sapphirerapids"}};
  for (const llvm::Target &Backend : TargetRegistry::targets())
    Machines.push_back({Triple::getArchTypeName(
                            Triple::getArchTypeForLLVMName(Backend.getName()))
                            .str()});
  return Machines;
}

std::vector<VT> getTypes() {
  std::vector<VT> Types = {
#define MVTKIT_VALUE_TYPE(NAME, BITS) VT::NAME,
#include "mvtkit/ValueTypes/ValueTypes.inc"
  };
  erase_if(Types, [](VT T) { return T.isOpaque() || T.isPointer(); });
  for (unsigned Bits : {2, 3, 4, 7, 9, 12, 24, 33, 48, 65, 100, 128, 200})
    for (unsigned Lanes = 1; Lanes <= 130; ++Lanes)
      Types.push_back(VT::getVectorVT(VT::getIntegerVT(Bits), Lanes));
  return Types;
}

/// The exceptions are those of docs/import.md.
void compare(const LiveBackend &Live, const mvtkit::Target &T, VT Type) {
  const TargetLowering &TLI = *Live.getSubtarget().getTargetLowering();
  LLVMContext &C = Live.getContext();
  EVT E = toEVT(Type, C);
  bool Exact = E.isSimple() && (!Type.isVector() || Type.isPow2VectorType());
  const Layout &L = T.getLayout(Type);

  // LLVM cannot break up the other scalable vectors: it aborts, or answers with
  // a fixed number of scalar registers, which cannot hold them.
  if (Type.isScalableVT() &&
      !(Exact && TLI.getRegisterType(E.getSimpleVT()).isScalableVector()))
    return;
  VT Register = fromMVT(TLI.getRegisterType(C, E));
  unsigned Count = TLI.getNumRegisters(C, E);

  // A float that no register holds keeps its bits in integer registers. LLVM
  // may hold it in a wider float, or hold ppcf128 in two doubles.
  if (Type.isFloatingPoint() && !T.isRegisterType(Type) &&
      !T.isRegisterType(Type.getScalarType())) {
    if (Type != VT::ppcf128 || Register != VT::f64) {
      EXPECT_LE(L.NumParts, Count) << Type.getName();
    }
    return;
  }
  // Conditions stay i1, and the backend chooses their registers.
  if (Type.getScalarType() == VT::i1 && !T.isRegisterType(Type))
    Exact = false;

  if (!Exact) {
    EXPECT_LE(L.NumParts, Count) << Type.getName();
    return;
  }
  EXPECT_EQ(L.Runs.size(), 1U) << Type.getName();
  EXPECT_EQ(L.Runs[0].Part.getName(), Register.getName()) << Type.getName();
  EXPECT_EQ(L.NumParts, Count) << Type.getName();
}

TEST(Import, LayoutsAgreeWithEveryBackend) {
  std::vector<VT> Types = getTypes();
  for (const Machine &M : getMachines()) {
    SCOPED_TRACE(M.Triple + " " + M.CPU + M.Features);
    auto Live = getBackend(M.Triple, M.Features, M.CPU);
    mvtkit::Target T = cantFail(mvtkit::Target::create(
        ExitOnError()(importTable(*Live, "imported", /*Corrected=*/false))));
    // SPIR-V has only GlobalISel, and so no register counts to compare with.
    if (Triple(M.Triple).isSPIRV()) {
      EXPECT_TRUE(T.isRegisterType(VT::v3f32) && !T.isRegisterType(VT::v5f32));
      continue;
    }
    for (VT Type : Types)
      compare(*Live, T, Type);
  }
}

} // namespace
