//===- Anchor.cpp - Integers to floats, with arithmetic alone -------------===//

#include "Legalize/Rules/Float/Float.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static int neededBits(const Request &R) {
  return std::max(R.isSigned() ? R[0].significantBits() : R[0].activeBits(),
                  1u);
}

static bool isPlain(const Shape &S) {
  return S.isLeaf() && !hasElement(S, VT::ppcf128) &&
         !formatOf(S).storesLeadingOne();
}

/// The format in whose fraction the integer fits, or null.
static const Shape *findAnchored(const Request &R) {
  auto Suits = [&](const Shape &S) {
    return isPlain(S) && neededBits(R) < formatOf(S).Precision &&
           roundsInHardware(Op::fsub, S) &&
           (S == R.Result || convertsInHardware(Op::fptrunc, R.Result, S));
  };
  if (Suits(R.Result))
    return &R.Result;
  return isPlain(R.Result) ? findWider(R.O, R.Result, Suits) : nullptr;
}

/// The last bit of the float 2^23 is worth one. So with 5 in its fraction it is
/// 2^23 + 5, and subtracting 2^23 leaves 5. A signed integer gets a bias first.
static Val subtractAnchor(const Request &R) {
  const Shape &S = *findAnchored(R), &Int = S.withBits(S.Bits);
  Format F = formatOf(S);
  APInt Anchor = F.withField(F.Bias + F.Precision - 1);
  Val Bits;
  if (!R.isSigned()) {
    Bits = zext(R[0], Int) | Anchor;
  } else if (int Width = Int.limb().Bits;
             neededBits(R) <= Width && Width < F.Precision) {
    // This bias stays within the lowest limb.
    Val Biased = sext(R[0], Int.limb()) ^ APInt::getSignMask(Width);
    Bits = zext(Biased, Int) | Anchor;
    Anchor.setBit(Width - 1);
  } else {
    Anchor.setBit(F.Precision - 2);
    Bits = sext(R[0], Int) + Anchor;
  }
  Val Offset = S.B.constant(
      ConstantFP::get(S.IR, APFloat(S.Type.getFltSemantics(), Anchor)));
  return convertFloat(binary(Op::fsub, bitcast(Bits, S), Offset), R.Result);
}

static bool hasExactHalves(const Request &R) {
  int Width = R.builder().word().Bits;
  return isPlain(R.Result) && neededBits(R) > Width &&
         neededBits(R) <= 2 * Width && Width < formatOf(R.Result).Precision &&
         2 * Width <= formatOf(R.Result).Bias &&
         roundsInHardware(Op::fadd, R.Result) &&
         roundsInHardware(Op::fmul, R.Result);
}

/// Each limb converts exactly, so only their sum is rounded.
static Val addHalves(const Request &R) {
  Builder &B = R.builder();
  unsigned Width = B.word().Bits;
  Val N = resize(R[0], B.integer(2 * Width), getInfo(R.O).Extension);
  Val High = binary(Op::fmul, B.op(R.O, N[1], R.Result),
                    number(R.Result, 1, int(Width)));
  return binary(Op::fadd, High, B.op(Op::uitofp, N[0], R.Result));
}

void lowering::addAnchors(Catalogue &C) {
  OpList Ops{Op::sitofp, Op::uitofp};
  C.add("subtract an anchor", Ops)
      .on(Float)
      .scalar()
      .when([](auto &R) { return findAnchored(R) != nullptr; })
      .is(subtractAnchor);
  C.add("add the halves", Ops)
      .on(Float)
      .scalar()
      .when(hasExactHalves)
      .is(addHalves);
}
