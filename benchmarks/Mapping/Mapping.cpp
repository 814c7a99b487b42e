//===- Mapping.cpp - Types and table queries, beside LLVM's ---------------===//
//
// Each row is a pair of benchmarks, ROW/llvm and ROW/mvtkit, that answer the
// same queries. The queries come in a random order that is too long to learn,
// so neither constant folding nor the branch predictor helps either side.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/CodeGen/Import.h"
#include "mvtkit/Target/Target.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <benchmark/benchmark.h>
#include <random>

using namespace llvm;
using namespace mvtkit;

static constexpr size_t NumQueries = 1 << 16;

/// Times \p Answer on a shuffle of \p Pool, each entry first passed through
/// \p Prepare. Equal pools give equal shuffles.
template <class Entry, class Preparer, class Answerer>
static void addSide(const std::string &Name, const std::vector<Entry> &Pool,
                    Preparer Prepare, Answerer Answer) {
  std::mt19937 Random(1);
  std::vector<decltype(Prepare(Pool[0]))> Queries;
  for (size_t I = 0; I < NumQueries; ++I)
    Queries.push_back(Prepare(Pool[Random() % Pool.size()]));
  benchmark::RegisterBenchmark(Name.c_str(), [=](benchmark::State &State) {
    while (State.KeepRunningBatch(NumQueries))
      for (const auto &Query : Queries) {
        auto Result = Answer(Query);
        benchmark::DoNotOptimize(Result);
      }
  });
}

static std::vector<VT> getTypes(function_ref<bool(VT)> Wanted) {
  std::vector<VT> Types = {
#define MVTKIT_VALUE_TYPE(NAME, BITS) VT::NAME,
#include "mvtkit/ValueTypes/ValueTypes.inc"
  };
  erase_if(Types,
           [&](VT T) { return T.isOpaque() || T.isPointer() || !Wanted(T); });
  return Types;
}

static bool hasMVT(VT T) { return toMVT(T) != MVT(); }
static VT asVT(VT T) { return T; }

static void addTypeRows(const TypeMap &Map) {
  LLVMContext &C = Map.getContext();
  auto AsEVT = [&](VT T) { return toEVT(T, C); };
  auto AsIR = [&](VT T) { return Map.getType(T); };
  std::vector<VT> Common = {VT::i1,    VT::i8,    VT::i16,   VT::i32,
                            VT::i64,   VT::f32,   VT::f64,   VT::v16i8,
                            VT::v8i16, VT::v4i32, VT::v2i64, VT::v4f32};
  for (const auto &[Mix, Pool] :
       {std::pair("common", Common), std::pair("all", getTypes(hasMVT))}) {
    std::string Suffix = std::string("_") + Mix;
    addSide("to_ir_type" + Suffix + "/llvm", Pool, AsEVT,
            [&C](EVT T) { return T.getTypeForEVT(C); });
    addSide("to_ir_type" + Suffix + "/mvtkit", Pool, asVT,
            [&Map](VT T) { return Map.getType(T); });
    addSide("from_ir_type" + Suffix + "/llvm", Pool, AsIR,
            [](Type *T) { return EVT::getEVT(T); });
    addSide("from_ir_type" + Suffix + "/mvtkit", Pool, AsIR,
            [](Type *T) { return TypeMap::getVT(T); });
  }

  std::vector<VT> Vectors =
      getTypes([](VT T) { return T.isVector() && hasMVT(T); });
  addSide(
      "vector_type/llvm", Vectors,
      [&](VT T) {
        return std::pair(AsEVT(T.getScalarType()), T.getVectorElementCount());
      },
      [&C](auto Q) { return EVT::getVectorVT(C, Q.first, Q.second); });
  addSide(
      "vector_type/mvtkit", Vectors,
      [](VT T) {
        return std::pair(T.getScalarType(), T.getVectorElementCount());
      },
      [](auto Q) { return VT::getVectorVT(Q.first, Q.second); });
}

static void addTableRows(const LiveBackend &Live, const mvtkit::Target &T) {
  LLVMContext &C = Live.getContext();
  const TargetLowering &TLI = *Live.getSubtarget().getTargetLowering();
  auto AsEVT = [&](VT Type) { return toEVT(Type, C); };

  std::vector<VT> Odd =
      getTypes([](VT Type) { return !hasMVT(Type) && !Type.isScalableVT(); });
  addSide("type_action/llvm", Odd, AsEVT,
          [&](EVT Type) { return TLI.getTypeAction(C, Type); });
  addSide("type_action/mvtkit", Odd, asVT,
          [&T](VT Type) { return T.getLayout(Type).Runs[0].Part; });
  addSide("register_count/llvm", Odd, AsEVT,
          [&](EVT Type) { return TLI.getNumRegisters(C, Type); });
  addSide("register_count/mvtkit", Odd, asVT,
          [&T](VT Type) { return T.getLayout(Type).NumParts; });

  std::vector<VT> Vectors =
      getTypes([](VT Type) { return Type.isFixedLengthVector(); });
  addSide("vector_breakdown/llvm", Vectors, AsEVT, [&](EVT Type) {
    EVT Part;
    MVT Register;
    unsigned NumParts;
    return TLI.getVectorTypeBreakdown(C, Type, Part, NumParts, Register) +
           Register.SimpleTy;
  });
  addSide("vector_breakdown/mvtkit", Vectors, asVT, [&T](VT Type) {
    const Layout &L = T.getLayout(Type);
    return L.NumParts + L.Runs[0].Part.getRawBits();
  });

  // Both sides get the index of a register type, as LLVM's MVT is.
  using Pair = std::pair<Op, VT>;
  std::vector<Pair> Pairs;
  for (Op O : allOps())
    for (VT Type : T.getRegisterTypes())
      if (getInfo(O).ISDOpcode)
        Pairs.emplace_back(O, Type);
  addSide(
      "operation_action/llvm", Pairs,
      [](Pair P) {
        return std::pair(getInfo(P.first).ISDOpcode, toMVT(P.second));
      },
      [&TLI](auto Q) { return TLI.getOperationAction(Q.first, Q.second); });
  addSide(
      "operation_action/mvtkit", Pairs,
      [&](Pair P) {
        return std::pair(P.first, uint16_t(T.getRegisterIndex(P.second)));
      },
      [&T](auto Q) { return T.getAction(Q.first, unsigned(Q.second)); });
}

/// The constant data of \p T, apart from strings.
static size_t getSize(const Table &T) {
  size_t Size = sizeof(Table);
  for (const RegisterFile &File : T.Registers)
    Size += sizeof File + File.Types.size() * sizeof(VT);
  for (const Preference &P : T.Preferences)
    Size += sizeof P + P.Types.size() * sizeof(VT);
  for (const Rule &R : T.Rules)
    Size += sizeof R + R.Ops.size() * sizeof(Op) +
            (R.Types.size() + R.From.size()) * sizeof(VT);
  return Size;
}

/// LLVM's side is only the part that every backend shares: the constructor of
/// TargetLowering, before a backend's own adds to it.
static void addSetUpRow(const LiveBackend &Live, const Table &Source) {
  auto Add = [](const char *Name, size_t Constant, auto Make) {
    benchmark::RegisterBenchmark(Name, [=](benchmark::State &State) {
      for (auto _ : State)
        benchmark::DoNotOptimize(Make());
      size_t Before = sys::Process::GetMallocUsage();
      auto Kept = Make();
      State.counters["bytes"] =
          sys::Process::GetMallocUsage() - Before + Constant;
    });
  };
  Add("table_set_up/llvm", 0, [&Live] {
    return std::make_unique<TargetLowering>(Live.getMachine(),
                                            Live.getSubtarget());
  });
  Add("table_set_up/mvtkit", getSize(Source), [&Source] {
    return std::make_unique<mvtkit::Target>(
        cantFail(mvtkit::Target::create(Source)));
  });
}

int main(int Argc, char **Argv) {
  benchmark::Initialize(&Argc, Argv);
  if (benchmark::ReportUnrecognizedArguments(Argc, Argv))
    return 1;
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  ExitOnError Check("error: ");
  auto Live = Check(LiveBackend::create("aarch64", "", "+sve"));
  mvtkit::Target T = Check(mvtkit::Target::load("aarch64-sve"));
  TypeMap Map(Live->getContext());
  addTypeRows(Map);
  addTableRows(*Live, T);
  addSetUpRow(*Live, T.getTable());
  benchmark::RunSpecifiedBenchmarks();
}
