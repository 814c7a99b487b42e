//===- VTTest.cpp - Queries, names and the mapping to IR ------------------===//

#include "mvtkit/ValueTypes/VT.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;

namespace {

static_assert(sizeof(VT) == 8 && std::is_trivially_copyable_v<VT>);

// Generated tables hold these numbers.
static_assert(VT::i24 == 0x1000018 && VT::nxv3i32 == 0x381000020 &&
              VT::v4f32 == 0x403000020 && VT::p0 == 0x2000000);

constexpr VT I24 = VT::i24, V3F32 = VT::v3f32, NxV6I16 = VT::nxv6i16;
static_assert(I24.isScalarInteger() && !I24.isVector() && !I24.isRound());
static_assert(I24.getStoreSize().getFixedValue() == 3);
static_assert(I24.getRoundIntegerType() == VT::i32);
static_assert(VT(VT::i1).getRoundIntegerType() == VT::i8);
static_assert(VT(VT::i64).getRoundIntegerType() == VT::i64);
static_assert(VT(VT::i33).getHalfSizedIntegerVT() == VT::i17);
static_assert(V3F32.changeTypeToInteger() == VT::v3i32);
static_assert(V3F32.getSameSizeIntegerVT() == VT::i96);
static_assert(V3F32.getPow2VectorType() == VT::v4f32);
static_assert(NxV6I16.getHalfNumVectorElementsVT() == VT::nxv3i16);
static_assert(NxV6I16.getDoubleNumVectorElementsVT() == VT::nxv12i16);
static_assert(NxV6I16.widenIntegerVectorElementType() == VT::nxv6i32);
static_assert(NxV6I16.getSizeInBits() == TypeSize::getScalable(96));
static_assert(V3F32.bitsLE(NxV6I16) && !NxV6I16.bitsLE(VT::v64i64));
static_assert(VT::getVectorVT(VT::getPointerVT(5), 3).getAddressSpace() == 5);

// What cannot exist is invalid.
static_assert(!VT::getIntegerVT(0).isValid());
static_assert(!VT::getIntegerVT(VT::MaxIntegerBits + 1).isValid());
static_assert(!VT::getPointerVT(VT::MaxAddressSpace + 1).isValid());
static_assert(!VT::getVectorVT(I24, 0).isValid());
static_assert(!VT::getVectorVT(V3F32, 2).isValid());
static_assert(!VT::getVectorVT(VT::token, 2).isValid());
static_assert(!VT::getVectorVT(VT(), 2).isValid());
static_assert(!V3F32.getHalfNumVectorElementsVT().isValid());
static_assert(!I24.getPow2VectorType().isValid());
static_assert(!NxV6I16.getSameSizeIntegerVT().isValid());
static_assert(
    !VT::getVectorVT(I24, 1U << 31).getDoubleNumVectorElementsVT().isValid());

const struct {
  const char *Name;
  VT Type;
} Named[] = {
#define MVTKIT_VALUE_TYPE(NAME, BITS) {#NAME, VT::NAME},
#include "mvtkit/ValueTypes/ValueTypes.inc"
};

std::string parseError(StringRef Text) {
  return toString(VT::parse(Text).takeError());
}

TEST(VT, EveryEnumeratorPrintsAndParsesAsItsName) {
  DenseMap<VT, const char *> Seen;
  for (auto [Name, Type] : Named) {
    EXPECT_EQ(Type.getName(), Name);
    EXPECT_EQ(cantFail(VT::parse(Name)), Type) << Name;
    EXPECT_TRUE(Seen.try_emplace(Type, Name).second) << Name;
  }
}

TEST(VT, CommonVectorsHaveEnumerators) {
  StringMap<VT> Types;
  for (auto [Name, Type] : Named)
    Types[Name] = Type;
  for (StringRef Element :
       {"i1", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64"})
    for (unsigned N = 1; N <= 64; ++N) {
      std::string Name = formatv("v{0}{1}", N, Element);
      ASSERT_TRUE(Types.contains(Name) && Types.contains("nx" + Name)) << Name;
      EXPECT_EQ(Types[Name], VT::getVectorVT(Types[Element], N));
      EXPECT_EQ(Types["nx" + Name], VT::getScalableVectorVT(Types[Element], N));
    }
}

TEST(VT, RefusesMalformedNames) {
  for (StringRef Text :
       {"", "i", "v", "v4", "vi8", "nxvi8", "nx4i8", "i08", "v04i8", "i32 ",
        "I32", "i-1", "v2v2i8", "v2token", "bf32", "invalid", "v2x86mmx"})
    EXPECT_NE(parseError(Text).find("write a name such as"), std::string::npos)
        << Text.str();
  for (StringRef Text : {"i0", "i8388609", "i4294967297", "v0i8", "f24",
                         "v4294967296i8", "p16777216", "i99999999999999999999"})
    EXPECT_NE(parseError(Text).find("is not a value type"), std::string::npos)
        << Text.str();
}

struct TypeMapTest : testing::Test {
  LLVMContext Context;
  TypeMap Map{Context};

  Type *parseIR(StringRef Text) {
    SMDiagnostic Error;
    Type *Ty = parseType(Text, Error, Module("", Context));
    EXPECT_TRUE(Ty) << Text.str();
    return Ty;
  }
};

TEST_F(TypeMapTest, MapsBothWays) {
  for (auto [Name, IR] : std::initializer_list<std::pair<StringRef, StringRef>>{
           {"i333", "i333"},
           {"i8388608", "i8388608"},
           {"nxv1000003i24", "<vscale x 1000003 x i24>"},
           {"v4294967295i1", "<4294967295 x i1>"},
           {"v5f80", "<5 x x86_fp80>"},
           {"v1i64", "<1 x i64>"},
           {"f16", "half"},
           {"bf16", "bfloat"},
           {"f128", "fp128"},
           {"ppcf128", "ppc_fp128"},
           {"p0", "ptr"},
           {"nxv2p16777215", "<vscale x 2 x ptr addrspace(16777215)>"},
           {"token", "token"},
           {"Metadata", "metadata"},
           {"x86amx", "x86_amx"},
           {"aarch64svcount", "target(\"aarch64.svcount\")"},
           {"riscv_nxv4i8x3",
            "target(\"riscv.vector.tuple\", <vscale x 4 x i8>, 3)"}}) {
    VT T = cantFail(VT::parse(Name));
    EXPECT_EQ(T.getName(), Name);
    EXPECT_EQ(Map.getType(T), parseIR(IR)) << Name.str();
    EXPECT_EQ(TypeMap::getVT(parseIR(IR)), T) << Name.str();
  }
  EXPECT_EQ(TypeMap::getVT(Map.getType(VT::isVoid)), VT::isVoid);
}

TEST_F(TypeMapTest, OtherIRTypesAreInvalid) {
  for (StringRef IR :
       {"{}", "{i32}", "<{i8, i8}>", "[3 x i32]", "i32 (i8, ...)", "label",
        "target(\"my.type\")", "<2 x target(\"llvm.test.vectorelement\")>",
        "target(\"riscv.vector.tuple\", <vscale x 32 x i8>, 8)",
        "target(\"riscv.vector.tuple\", <vscale x 2 x i8>, 1)"})
    EXPECT_FALSE(TypeMap::getVT(parseIR(IR)).isValid()) << IR.str();
}

TEST_F(TypeMapTest, TypesWithNoIRFormAreNull) {
  for (int Round = 0; Round < 2; ++Round)
    for (VT T : std::initializer_list<VT>{VT(), VT::Other, VT::Glue, VT::c64,
                                          VT::Untyped, VT::exnref, VT::iAny})
      EXPECT_EQ(Map.getType(T), nullptr) << T.getName();
}

TEST_F(TypeMapTest, KeepsItsAnswersAsItGrows) {
  for (int Round = 0; Round < 2; ++Round)
    for (unsigned Bits = 1; Bits <= 100; ++Bits)
      for (unsigned Lanes = 1; Lanes <= 100; ++Lanes) {
        VT T = VT::getVectorVT(VT::getIntegerVT(Bits), Lanes, Lanes % 3 == 0);
        Type *Ty = VectorType::get(IntegerType::get(Context, Bits), Lanes,
                                   Lanes % 3 == 0);
        ASSERT_EQ(Map.getType(T), Ty);
        ASSERT_EQ(TypeMap::getVT(Ty), T);
        ASSERT_EQ(Map.getType(VT()), nullptr);
      }
}

} // namespace
