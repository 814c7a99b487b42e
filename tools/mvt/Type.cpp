//===- Type.cpp - mvt type: a type's spellings and properties -------------===//

#include "Command.h"
#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/Target/Suggest.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace mvtkit;

static Expected<int> run();
static Command Sub("type", "Show value types in both spellings", run);
static cl::list<std::string>
    Texts(cl::Positional, cl::sub(Sub),
          cl::desc("[nxv3i32 | '<7 x i16>'...] (default: all named types)"));
static JSONOption JSON(Sub);

Expected<VT> mvtkit::parseTypeArgument(StringRef Text) {
  Text = Text.trim();
  Expected<VT> Named = parseTypeName(Text);
  if (Named)
    return Named;
  // LLVM's parser recurses on nested types, and no value type is long.
  if (Text.size() > 200) {
    consumeError(Named.takeError());
    return createStringError("'" + Text.take_front(40) +
                             "...' is too long to be a value type");
  }
  LLVMContext Context;
  SMDiagnostic Mistake;
  Type *Ty = Text == "void"
                 ? Type::getVoidTy(Context)
                 : parseType(Text.str(), Mistake, Module("", Context));
  if (!Ty && all_of(Text, [](char C) { return isAlnum(C) || C == '_'; }))
    return Named;
  consumeError(Named.takeError());
  if (!Ty)
    return createStringError("'" + Text +
                             "' is not an IR type: " + Mistake.getMessage());
  if (VT T = TypeMap::getVT(Ty); T.isValid())
    return T;
  return createStringError("'" + Text +
                           "' has no value type; those are integers, floats, "
                           "pointers, their vectors and LLVM's MVTs");
}

/// The properties of \p T in the order shown. One that it lacks is null.
static std::vector<std::pair<StringRef, json::Value>>
describe(VT T, const TypeMap &Map) {
  auto If = [](bool Exists, json::Value Value) {
    return Exists ? std::move(Value) : json::Value(nullptr);
  };
  auto Name = [&](VT Other) { return If(Other.isValid(), Other.getName()); };
  Type *IR = Map.getType(T);
  bool Sized = T.getMinSizeInBits();
  VT Carrier = fromMVT(getCarrierMVT(T));
  return {
      {"name", T.getName()},
      {"ir", If(IR, IR ? to_string(*IR) : "")},
      {"kind", T.isInteger()         ? "integer"
               : T.isFloatingPoint() ? "float"
               : T.isPointer()       ? "pointer"
                                     : "opaque"},
      {"scalable", T.isScalableVT()},
      {"bits", If(Sized, T.getMinSizeInBits())},
      {"store_bytes", If(Sized, T.getStoreSize().getKnownMinValue())},
      {"lanes", If(T.isVector(), T.getVectorMinNumElements())},
      {"element", If(T.isVector(), Name(T.getScalarType()))},
      {"element_bits", If(T.isVector() && Sized, T.getScalarSizeInBits())},
      {"address_space", If(T.isPointer(), T.getAddressSpace())},
      {"half", Name(T.isScalarInteger() && T != VT::i1
                        ? T.getHalfSizedIntegerVT()
                        : T.getHalfNumVectorElementsVT())},
      {"double", Name(T.isScalarInteger() ? T.widenIntegerVectorElementType()
                                          : T.getDoubleNumVectorElementsVT())},
      {"power_of_two", Name(T.isScalarInteger() ? T.getRoundIntegerType()
                                                : T.getPow2VectorType())},
      {"integer_lanes", If(T.isVector(), Name(T.changeTypeToInteger()))},
      {"same_size_integer", Name(T.getSameSizeIntegerVT())},
      {"has_mvt", Carrier == T},
      {"carrier_mvt", If(Carrier != T, Name(Carrier))}};
}

static void print(VT T, const TypeMap &Map) {
  WithColor(outs(), raw_ostream::SAVEDCOLOR, true) << T;
  outs() << '\n';
  for (const auto &[Key, Value] : describe(T, Map)) {
    if (Key == "name" || (Value.getAsNull() && Key != "ir"))
      continue;
    outs() << formatv("  {0,-19}", join(split(Key, '_'), " "));
    if (std::optional<bool> Holds = Value.getAsBoolean())
      outs() << (*Holds ? "yes" : "no");
    else if (std::optional<uint64_t> Number = Value.getAsUINT64())
      outs() << (T.isScalableVT() &&
                         is_contained({"bits", "store_bytes", "lanes"}, Key)
                     ? "vscale x "
                     : "")
             << *Number;
    else
      outs() << Value.getAsString().value_or("none");
    outs() << '\n';
  }
}

static Expected<int> run() {
  static constexpr VT Named[] = {
#define MVTKIT_VALUE_TYPE(NAME, BITS) VT::NAME,
#include "mvtkit/ValueTypes/ValueTypes.inc"
  };
  std::vector<VT> Types;
  if (Texts.empty())
    append_range(Types, Named);
  for (StringRef Text : Texts)
    if (Error E = parseTypeArgument(Text).moveInto(Types.emplace_back()))
      return E;

  LLVMContext Context;
  TypeMap Map(Context);
  json::Array Rows;
  for (VT T : Types) {
    if (JSON) {
      json::Object Row;
      for (auto &[Key, Value] : describe(T, Map))
        Row[Key] = std::move(Value);
      Rows.push_back(std::move(Row));
    } else if (Texts.empty()) {
      Type *IR = Map.getType(T);
      outs() << formatv("{0,-27} {1}\n", T, IR ? to_string(*IR) : "none");
    } else {
      print(T, Map);
    }
  }
  if (JSON)
    printJSON(std::move(Rows));
  return 0;
}
