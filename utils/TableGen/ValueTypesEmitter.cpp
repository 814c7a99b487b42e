//===- ValueTypesEmitter.cpp - Enumerators for value types ----------------===//
//
// -gen-value-types writes a header with an enum of the types that a user's file
// adds. Under macros, the same output lists every named type and its IR form.
// -gen-value-type-enumerators writes the body of VT::Name, which has a file of
// its own because every user of VT.h pays for reading it.
//
//===----------------------------------------------------------------------===//

#include "mvtkit/TableGen/TypeRecord.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace mvtkit;

static cl::OptionCategory Category("Options for -gen-value-types");
static cl::opt<std::string>
    EnumName("enum-name", cl::init("mvtkit::UserVT"), cl::cat(Category),
             cl::value_desc("a::b"),
             cl::desc("The qualified name of the struct that holds the enum"));

namespace {
struct NamedType {
  std::string Name;
  VT Type;
  const Record *Def;
  bool BuiltIn;
};
} // namespace

static bool isIdentifier(StringRef Name) {
  static const char Keywords[] =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch"
      " char char8_t char16_t char32_t class co_await co_return co_yield compl"
      " concept const const_cast consteval constexpr constinit continue"
      " decltype default delete do double dynamic_cast else enum explicit"
      " export extern false float for friend goto if inline int long mutable"
      " namespace new noexcept not not_eq nullptr operator or or_eq private"
      " protected public register reinterpret_cast requires return short signed"
      " sizeof static static_assert static_cast struct switch template this"
      " thread_local throw true try typedef typeid typename union unsigned"
      " using virtual void volatile wchar_t while xor xor_eq ";
  return !Name.empty() && !isDigit(Name[0]) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }) &&
         !StringRef(Keywords).contains((" " + Name + " ").str());
}

/// Every type record, in VT's order. `Vec<3, i24>` written in place is named
/// `v3i24`.
static std::vector<NamedType> collectTypes(const RecordKeeper &Records) {
  if (!Records.getClass("ValueType") || !Records.getClass("FixedFormType"))
    PrintFatalError("no value types: include \"mvtkit/ValueTypes.td\"");
  std::vector<NamedType> Types;
  StringSet<> Unnamed;
  for (const Record *R : Records.getAllDerivedDefinitions("ValueType")) {
    VT T = getVT(*R);
    if (!T.isValid())
      continue;
    std::string Name = R->isAnonymous() ? T.getName() : R->getName().str();
    if (R->isAnonymous()) {
      const Record *Named = Records.getDef(Name);
      if ((Named && Named->isSubClassOf("ValueType")) ||
          !Unnamed.insert(Name).second)
        continue;
    }
    bool BuiltIn = R->getValueAsBit("BuiltIn");
    if (!BuiltIn && !isIdentifier(Name))
      PrintError(R, "'" + Name + "' cannot name a C++ enumerator; rename it");
    else if (std::optional<VT> Spelt = expectedToOptional(VT::parse(Name));
             Spelt && *Spelt != T)
      PrintError(R, "'" + Name + "' is the name of another type; this one is " +
                        T.getName());
    Types.push_back({Name, T, R, BuiltIn});
  }
  sort(Types, [](const NamedType &A, const NamedType &B) {
    return std::tie(A.Type, A.Name) < std::tie(B.Type, B.Name);
  });
  return Types;
}

static void emitEnumerator(raw_ostream &OS, const NamedType &T) {
  OS << T.Name << " = 0x" << utohexstr(T.Type.getRawBits(), true) << ",\n";
}

static void emitUserEnum(raw_ostream &OS, ArrayRef<NamedType> Types) {
  SmallVector<StringRef> Scopes;
  StringRef(EnumName).split(Scopes, "::");
  if (!all_of(Scopes, isIdentifier))
    PrintFatalError("--enum-name must be a C++ name, such as my::Types");
  std::string Guard = "MVTKIT_TYPES_" + join(Scopes, "_");
  StringRef Struct = Scopes.pop_back_val();

  OS << formatv("#elif !defined({0})\n#define {0}\n\n", Guard)
     << "#include \"mvtkit/ValueTypes/VT.h\"\n\n";
  if (!Scopes.empty())
    OS << "namespace " << join(Scopes, "::") << " {\n";
  OS << "/// The added types. Each enumerator converts to mvtkit::VT.\n"
     << "struct " << Struct << " {\n  enum : uint64_t {\n";
  for (const NamedType &T : Types) {
    if (T.BuiltIn)
      continue;
    if (T.Name == Struct)
      PrintError(T.Def, "the enum's struct is also named '" + Struct +
                            "'; choose another with --enum-name");
    emitEnumerator(OS.indent(4), T);
  }
  OS << "  };\n";
  const NamedType *First = find_if(Types, [](auto &T) { return !T.BuiltIn; });
  if (First != Types.end())
    OS << "  friend void namesValueTypes(decltype(" << First->Name << "));\n";
  OS << "};\n" << (Scopes.empty() ? "" : "}\n") << '\n';
}

static void emitValueTypes(const RecordKeeper &Records, raw_ostream &OS) {
  std::vector<NamedType> Types = collectTypes(Records);
  emitSourceFileHeader("Value types", OS);

  OS << "#if defined(MVTKIT_VALUE_TYPE) // (name, encoding)\n";
  for (const NamedType &T : Types)
    OS << formatv("MVTKIT_VALUE_TYPE({0}, {1:x})\n", T.Name,
                  T.Type.getRawBits());
  OS << "#undef MVTKIT_VALUE_TYPE\n\n"
     << "#elif defined(MVTKIT_FIXED_FORM_TYPE) // (name, its llvm::Type in "
        "C)\n";
  for (const NamedType &T : Types)
    if (T.BuiltIn && T.Def->isSubClassOf("FixedFormType"))
      OS << formatv("MVTKIT_FIXED_FORM_TYPE({0}, {1})\n", T.Name,
                    T.Def->getValueAsString("MakeIRType"));
  OS << "#undef MVTKIT_FIXED_FORM_TYPE\n\n"
     << "#elif defined(MVTKIT_PRIMITIVE_TYPE) // (name, llvm::Type::TypeID)\n";
  for (const NamedType &T : Types)
    if (T.BuiltIn && T.Def->isSubClassOf("PrimitiveType"))
      OS << formatv("MVTKIT_PRIMITIVE_TYPE({0}, {1})\n", T.Name,
                    T.Def->getValueAsString("TypeID"));
  OS << "#undef MVTKIT_PRIMITIVE_TYPE\n\n";
  emitUserEnum(OS, Types);
  OS << "#endif\n";
}

static TableGen::Emitter::Opt
    ValueTypes("gen-value-types", emitValueTypes,
               "Generate enumerators, names and IR forms of value types");

#ifdef MVTKIT_BOOTSTRAP
static void emitEnumerators(const RecordKeeper &Records, raw_ostream &OS) {
  emitSourceFileHeader("The enumerators of VT::Name", OS);
  for (const NamedType &T : collectTypes(Records))
    emitEnumerator(OS, T);
}

static TableGen::Emitter::Opt Enumerators("gen-value-type-enumerators",
                                          emitEnumerators,
                                          "Generate the body of VT::Name");
#endif
