//===- Targets.cpp - mvt targets: the built-in tables ---------------------===//

#include "Command.h"
#include "Describe.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace mvtkit;

static Expected<int> run();
static Command Sub("targets", "List the built-in tables", run);
static JSONOption JSON(Sub);

static json::Value toJSON(const Target &T) {
  const Table &Source = T.getTable();
  json::Array Features, Registers;
  for (auto [I, F] : enumerate(Source.Features))
    Features.push_back(
        json::Object{{"name", F.Name},
                     {"description", F.Description},
                     {"default", bool(T.getFeatures() >> I & 1)}});
  for (VT Type : T.getRegisterTypes())
    Registers.push_back(Type.getName());
  return json::Object{{"name", Source.Name},
                      {"description", Source.Description},
                      {"features", std::move(Features)},
                      {"register_types", std::move(Registers)}};
}

static void print(const Target &T) {
  WithColor(outs(), raw_ostream::SAVEDCOLOR, true)
      << formatv("{0,-13}", T.getName());
  constexpr size_t Shown = 8;
  ArrayRef<VT> Types = T.getRegisterTypes();
  outs() << ' ' << report::describe(Types.take_front(Shown));
  if (Types.size() > Shown)
    outs() << " and " << Types.size() - Shown << " more";
  outs() << '\n';
  const Table &Source = T.getTable();
  if (!Source.Description.empty())
    outs().indent(14) << Source.Description << '\n';
  if (!Source.Features.empty())
    outs().indent(14) << "features: "
                      << join(Source.getFeatureNames(~FeatureSet(0)), ", ")
                      << '\n';
}

static Expected<int> run() {
  json::Array All;
  for (const Table *Source : getBuiltinTables()) {
    Target T = cantFail(Target::create(*Source));
    if (JSON)
      All.push_back(toJSON(T));
    else
      print(T);
  }
  if (JSON)
    printJSON(std::move(All));
  return 0;
}
