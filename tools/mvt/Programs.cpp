//===- Programs.cpp - mvt programs: operations that check themselves ------===//

#include "Machine.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

static Expected<int> run();
static Command Sub("programs", "Write a program that checks operations", run);
static TargetOptions TableFlags(Sub);
static cl::list<std::string>
    Names(cl::Positional, cl::sub(Sub),
          cl::desc("[case...] (as --list names them)"));
static cl::list<std::string> Types("types", cl::sub(Sub), cl::CommaSeparated,
                                   cl::value_desc("a,b"),
                                   cl::desc("Take the cases of these types"));
static cl::list<std::string>
    Operations("ops", cl::sub(Sub), cl::CommaSeparated, cl::value_desc("a,b"),
               cl::desc("With --types, only these operations"));
static MachineOptions Where(Sub);
static cl::opt<bool>
    CompileOnly("compile-only", cl::sub(Sub),
                cl::desc("Write functions that load, operate and store, with "
                         "no values and no main; needs no table"));
static cl::opt<bool> Strict("strict", cl::sub(Sub),
                            cl::desc("Give constrained operations a dynamic "
                                     "rounding mode and strict exceptions"));
static cl::opt<bool> List("list", cl::sub(Sub),
                          cl::desc("Print the names of the cases that exist"));
static cl::opt<std::string> Output("o", cl::sub(Sub), cl::init("-"),
                                   cl::value_desc("file"),
                                   cl::desc("Where to write"));

static Expected<std::vector<Specimen>> findSpecimens(StringRef Operation,
                                                     StringRef TypeName) {
  Expected<VT> Type = parseCaseType(TypeName);
  if (!Type)
    return Type.takeError();
  return getSpecimens(Operation, *Type, Where.AddressSpace);
}

/// The cases that were named, then those that the types may have.
static Expected<std::vector<Specimen>> chooseSpecimens() {
  std::vector<Specimen> Chosen;
  for (StringRef Name : Names) {
    auto [Operation, Rest] = Name.split('.');
    if (Rest.empty())
      return createStringError("'" + Name + "' is not a case, as 'add.i24' is");
    auto Found = findSpecimens(Operation, Rest.split('.').first);
    if (!Found)
      return Found.takeError();
    auto It = find_if(*Found, [&](auto &S) { return S.Name == Name; });
    if (It == Found->end())
      return createStringError("there is no case '" + Name + "'; see --list");
    Chosen.push_back(*It);
  }

  std::vector<StringRef> Wanted(Operations.begin(), Operations.end());
  for (StringRef Operation :
       Wanted.empty() ? getSpecimenOperations() : Wanted) {
    for (StringRef Type : Types) {
      auto Found = findSpecimens(Operation, Type);
      if (!Found)
        return Found.takeError();
      append_range(Chosen, *Found);
    }
  }
  for (Specimen &S : Chosen)
    S.IsStrict = Strict;
  return Chosen;
}

static Error checkOptions() {
  if (Names.empty() && Types.empty())
    return createStringError("name some cases, or give --types");
  if (Types.empty() && !Operations.empty())
    return createStringError("--ops needs --types");
  if (Where.AddressSpace && !CompileOnly)
    return createStringError("--address-space needs --compile-only");
  if (Output != "-" && sys::fs::equivalent(Output, TableFlags.Name))
    return createStringError("'" + Output + "' is the table");
  return Error::success();
}

static Expected<int> run() {
  if (Error E = checkOptions())
    return E;
  std::optional<Target> T;
  if (!CompileOnly || !TableFlags.Name.empty())
    if (Error E = TableFlags.load().moveInto(T))
      return E;
  Triple For = Where.getTriple();
  Expected<CheckOptions> On = Where.get(T ? &*T : nullptr);
  if (!On)
    return On.takeError();
  Expected<std::vector<Specimen>> Chosen = chooseSpecimens();
  if (!Chosen)
    return Chosen.takeError();

  LLVMContext Context;
  CheckedProgram Program(Context, On->DataLayout, For);
  Module Functions("", Context);
  Functions.setTargetTriple(For);
  Functions.setDataLayout(On->DataLayout);
  auto Add = [&](const Specimen &S) -> bool {
    if (CompileOnly)
      return createMemoryFunction(Functions, S, Where.AddressSpace);
    auto C = createCheckedCase(Context, *T, S, *On);
    if (C && !List)
      Program.add(std::move(*C), S.Name);
    return C.has_value();
  };

  StringSet<> Seen;
  std::string Listing;
  for (auto [Index, S] : enumerate(*Chosen)) {
    if (!Seen.insert(S.Name).second)
      continue;
    if (Add(S))
      Listing += S.Name + "\n";
    else if (Index < Names.size() && !List)
      return createStringError("there is no case '" + S.Name + "'; see --list");
  }
  if (Listing.empty() && !List)
    return createStringError("these operations have no case on these types");

  if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
        if (List)
          OS << Listing;
        else if (CompileOnly)
          OS << Functions;
        else
          Program.print(OS);
      }))
    return E;
  return 0;
}
