//===- Integer.cpp - The records for integers, and their library routines -===//

#include "Legalize/Rules/Integer/Integer.h"
#include "Legalize/Core/Host.h"
#include "Legalize/Rules/Rules.h"
#include "Legalize/Runtime/Library.h"

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::lowering;

static bool isAsked(const Request &R) {
  return asksForRoutine(R.builder(), R.question());
}

std::optional<Callee> lowering::findIntegerRoutine(const Request &R) {
  const Shape &S = R.type();
  bool Asked = isAsked(R);
  // Every runtime divides two pointers' worth of bits.
  bool Standard = Instruction::isIntDivRem(getInfo(R.O).Opcode) &&
                  !S.isLeaf() && S.Bits == 2 * S.B.DL.getPointerSizeInBits();
  if (S.isVector() || !(Asked || Standard))
    return std::nullopt;
  return findRoutine(S.B, Asked ? Need::Vouched : Need::IfCertain, R.O, S.Type);
}

/// Returns null if there is no routine.
static Val callIntegerRoutine(const Request &R) {
  std::optional<Callee> Routine = findIntegerRoutine(R);
  if (!Routine)
    return {};
  const Shape &S = R.type(), &Int = S.B.integer(S.B.Owner.On.IntBits);
  const OpInfo &Info = getInfo(R.O);
  bool Counts = R.O == Op::ctpop || R.O == Op::ctlz || R.O == Op::cttz;
  Extension Kind = Info.Extension == Extension::Zero || Counts
                       ? Extension::Zero
                       : Extension::Sign;
  SmallVector<CArgument, 2> Passed{{Counts ? pin(R[0]) : R[0], Kind}};
  if (Instruction::isShift(Info.Opcode))
    Passed.push_back(zext(R[1], Int));
  else if (Info.Opcode)
    Passed.push_back({R[1], Kind});
  Val Result = callRoutine(*Routine, Passed, Counts ? Int : S);
  if (Routine->IsPaired)
    return Result[isRemainder(R.O)];
  Result = zext(Result, S);
  return Counts && R.O != Op::ctpop
             ? select(ne(Passed[0].V, 0), Result, int64_t(S.Bits))
             : Result;
}

/// Whether a constant operand may well make better code than a call.
static bool gainsByConstant(const Request &R) {
  unsigned Opcode = getInfo(R.O).Opcode;
  return Opcode && R[1].constant() &&
         !(Instruction::isShift(Opcode) && R.type().isLeaf());
}

static bool hasLogic(const Request &R) {
  return R.has(Op::xor_) && R.has(Op::and_);
}

void lowering::addIntegerRivals(Catalogue &C) {
  addPartialRegisters(C);
  addWidenings(C);
}

void lowering::addIntegerExpansions(Catalogue &C) {
  C.add("the instruction",
        OpList::where([](Op O) { return getInfo(O).Kind == OpKind::Integer; }))
      .on(Bit | Register)
      .when([](auto &R) { return R.builder().isNative(R.O, R.Args, R.Result); })
      .is([](auto &R) { return R.builder().emit(R.O, R.Args, R.Result); });
  C.add("as xor", {Op::add, Op::sub, Op::icmp_ne, Op::icmp_eq})
      .on(Bit)
      .first()
      .when(hasLogic)
      .is([](auto &R) {
        return R.O == Op::icmp_eq ? ~(R[0] ^ R[1]) : R[0] ^ R[1];
      });
  C.add("as and", {Op::mul, Op::umin, Op::smax})
      .on(Bit)
      .first()
      .when(hasLogic)
      .is([](auto &R) { return R[0] & R[1]; });
  C.add("as or", {Op::umax, Op::smin, Op::uadd_sat, Op::sadd_sat})
      .on(Bit)
      .first()
      .when(hasLogic)
      .is([](auto &R) { return R[0] | R[1]; });
  C.add("as and not", {Op::usub_sat, Op::ssub_sat})
      .on(Bit)
      .first()
      .when(hasLogic)
      .is([](auto &R) { return R[0] & ~R[1]; });
  C.add("the table's routine", OpList::where([](Op O) {
          return getInfo(O).Kind == OpKind::Integer &&
                 !getInfo(O).LibCall.empty();
        }))
      .scalar()
      .first()
      .when([](auto &R) { return isAsked(R) && !gainsByConstant(R); })
      .is(callIntegerRoutine);

  addPromotions(C);
  addBaseOperations(C);
  addShifts(C);
  addPairs(C);
  addCarryChains(C);
  addLimbShifts(C);
  addLimbOperations(C);
  addMultiplications(C);
  addWideProducts(C);
  addMultipliers(C);
  addDivisions(C);
  addBitOperations(C);
  addIntrinsics(C);
  C.add("library routine", {Op::mul, Op::udiv, Op::sdiv, Op::urem, Op::srem})
      .on(Register | Limbs)
      .when([](auto &R) {
        return (!isAsked(R) || gainsByConstant(R)) && findIntegerRoutine(R);
      })
      .is(callIntegerRoutine);
}
