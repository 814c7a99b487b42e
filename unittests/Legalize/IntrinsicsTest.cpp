//===- IntrinsicsTest.cpp - Each of LLVM's intrinsics is decided ----------===//

#include "Legality/Intrinsics.h"
#include "mvtkit/Target/IROperation.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;

TEST(Intrinsics, EachIsAnOperationOrHasATreatment) {
  for (Intrinsic::ID ID = 1; ID != Intrinsic::num_intrinsics; ++ID)
    EXPECT_TRUE(getOpForIntrinsic(ID) != Op::none ||
                getTreatment(ID) != Treatment::Reported)
        << Intrinsic::getBaseName(ID).str();
  EXPECT_EQ(getTreatment(Intrinsic::ctpop), Treatment::Reported);
}
