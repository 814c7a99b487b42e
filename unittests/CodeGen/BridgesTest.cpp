//===- BridgesTest.cpp - VT against the linked LLVM, type by type ---------===//

#include "mvtkit/CodeGen/Bridges.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;

namespace {

const struct {
  const char *Name;
  MVT Type;
} MVTs[] = {
#define GET_VT_ATTR(NAME, ...) {#NAME, MVT::NAME},
#include "llvm/CodeGen/GenVT.inc"
#undef GET_VT_ATTR
};

const VT Named[] = {
#define MVTKIT_VALUE_TYPE(NAME, BITS) VT::NAME,
#include "mvtkit/ValueTypes/ValueTypes.inc"
};

/// On the others, getTypeForEVT has undefined behaviour.
bool hasIRTypeInLLVM(MVT T) {
  return T.isValid() &&
         !is_contained({MVT::Other, MVT::Glue, MVT::Untyped, MVT::exnref,
                        MVT::spirvbuiltin, MVT::c64, MVT::c128},
                       T.SimpleTy);
}

TEST(Bridges, EveryMVTKeepsItsNameAndProperties) {
  for (auto [Name, M] : MVTs) {
    SCOPED_TRACE(Name);
    VT T = fromMVT(M);
    EXPECT_EQ(T.getName(), Name);
    EXPECT_EQ(toMVT(T), M);
    EXPECT_EQ(T.isInteger(), M.isInteger());
    EXPECT_EQ(T.isScalarInteger(), M.isScalarInteger());
    EXPECT_EQ(T.isFloatingPoint(), M.isFloatingPoint());
    EXPECT_EQ(T.isVector(), M.isVector());
    EXPECT_EQ(T.isScalableVector(), M.isScalableVector());
    EXPECT_EQ(T.isScalableVT(), M.isScalableVT());
    EXPECT_EQ(T.isOverloaded(), M.isOverloaded());
    EXPECT_EQ(T.isCheriCapability(), M.isCheriCapability());
    EXPECT_EQ(T.isRISCVVectorTuple(), M.isRISCVVectorTuple());
    if (M.isValid() && M != MVT::Other) {
      EXPECT_EQ(T.getSizeInBits(), M.getSizeInBits());
      EXPECT_EQ(T.getStoreSize(), M.getStoreSize());
    }
    if (M.isRISCVVectorTuple()) {
      EXPECT_EQ(T.getRISCVVectorTupleNumFields(),
                M.getRISCVVectorTupleNumFields());
    }
    if (M.isFloatingPoint()) {
      EXPECT_EQ(&T.getFltSemantics(), &M.getFltSemantics());
    }
  }
}

TEST(Bridges, EveryMVTHasLLVMsIRType) {
  LLVMContext Context;
  TypeMap Map(Context);
  for (auto [Name, M] : MVTs) {
    Type *Ours = Map.getType(fromMVT(M));
    if (hasIRTypeInLLVM(M) || M == MVT::Metadata)
      EXPECT_EQ(Ours, EVT(M).getTypeForEVT(Context)) << Name;
    else
      EXPECT_EQ(Ours, M == MVT::token ? Type::getTokenTy(Context) : nullptr)
          << Name;
  }
}

TEST(Bridges, EVTsAgreeBeyondTheMVTs) {
  LLVMContext Context;
  TypeMap Map(Context);
  std::vector<VT> Types(std::begin(Named), std::end(Named));
  Types.insert(Types.end(), {VT::getIntegerVT(333), VT::getVectorVT(VT::f80, 5),
                             VT::getScalableVectorVT(VT::i24, 1000003)});
  for (VT T : Types) {
    if (T.isOpaque() || T.isPointer())
      continue;
    SCOPED_TRACE(T.getName());
    EVT E = toEVT(T, Context);
    EXPECT_TRUE(E == EVT::getEVT(Map.getType(T)));
    EXPECT_EQ(E.getTypeForEVT(Context), Map.getType(T));
    EXPECT_EQ(E.getEVTString(), T.getName());
    EXPECT_EQ(fromEVT(E), T);
    // LLVM has no answer for f80.
    EXPECT_EQ(T == VT::f80 ? VT(VT::i80) : fromEVT(E.changeTypeToInteger()),
              T.changeTypeToInteger());
    EXPECT_EQ(fromEVT(E.getScalarType()), T.getScalarType());
    EXPECT_EQ(E.isRound(), T.isRound());
    if (T.isVector()) {
      EXPECT_EQ(fromEVT(E.getPow2VectorType(Context)), T.getPow2VectorType());
    } else if (T.isInteger()) {
      EXPECT_EQ(fromEVT(E.getRoundIntegerType(Context)),
                T.getRoundIntegerType());
    }
  }
}

TEST(Bridges, LLTsAgreeWithTheIRTranslator) {
  LLVMContext Context;
  TypeMap Map(Context);
  DataLayout DL("p:32:32-p3:16:16");
  std::vector<VT> Types(std::begin(Named), std::end(Named));
  Types.push_back(VT::getVectorVT(VT::getPointerVT(3), 5));
  for (VT T : Types) {
    if (T.isOpaque() && T != VT::token)
      continue;
    LLT L = toLLT(T, DL);
    EXPECT_TRUE(L == getLLTForType(*Map.getType(T), DL)) << T.getName();
    if (!T.isFloatingPoint() && !T.getVectorElementCount().isScalar()) {
      EXPECT_EQ(fromLLT(L), T) << T.getName();
    }
  }
}

TEST(Bridges, NoCounterpartIsInvalid) {
  LLVMContext Context;
  EXPECT_EQ(toMVT(VT::i24), MVT());
  EXPECT_TRUE(toEVT(VT::p0, Context) == EVT());
  EXPECT_TRUE(toEVT(VT(), Context) == EVT());
  EXPECT_FALSE(toLLT(VT::Glue, DataLayout()).isValid());
  EXPECT_FALSE(toLLT(VT::getVectorVT(VT::i8, 65536), DataLayout()).isValid());
  EXPECT_FALSE(fromMVT(MVT()).isValid());
  EXPECT_FALSE(fromEVT(EVT()).isValid());
  EXPECT_FALSE(fromLLT(LLT()).isValid());
}

TEST(Bridges, Carriers) {
  EXPECT_EQ(getCarrierMVT(VT::i32), MVT::i32);
  EXPECT_EQ(getCarrierMVT(VT::i24), MVT::i32);
  EXPECT_EQ(getCarrierMVT(VT::v9i1), MVT::v16i1);
  EXPECT_EQ(getCarrierMVT(VT::i56), MVT::i64);
  EXPECT_EQ(getCarrierMVT(VT::getVectorVT(VT::i24, 3)), MVT::v4i32);
  EXPECT_EQ(getCarrierMVT(VT::nxv3i32), MVT::nxv4i32);
  EXPECT_EQ(getCarrierMVT(VT::v5bf16), MVT::v8bf16);
  EXPECT_EQ(getCarrierMVT(VT::getIntegerVT(513)), MVT());
}

} // namespace
