//===- Routines.h - The routines of compiler-rt and the C library ---------===//
//
// A routine is known by its standard name, such as __addsf3 or sinf. What the
// platform calls it, and how, is the table's word, or else LLVM's for the
// triple, corrected by targets/Platforms.def.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_LIB_LEGALIZE_RUNTIME_ROUTINES_H
#define MVTKIT_LIB_LEGALIZE_RUNTIME_ROUTINES_H

#include "Legality/Platform.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/IR/RuntimeLibcalls.h"
#include <map>

namespace mvtkit::lowering {

struct Callee {
  /// Empty where there is no routine.
  std::string Name;
  std::string StandardName;
  llvm::CallingConv::ID Convention = llvm::CallingConv::C;
  /// Some libraries for the platform lack it.
  bool IsDoubtful = false;
  /// A compare that answers yes or no. The standard ones order their operands.
  bool IsBoolean = false;
  /// A division that returns its quotient and its remainder.
  bool IsPaired = false;
  /// What a rule says that it costs.
  std::optional<unsigned> Cost = {};
};

/// The table's own routine for an operation, or null. \p IsLinked decides on
/// those that count only if they are linked.
const NamedRoutine *
findOwnRoutine(const Target &T, Op O, VT Type, VT From = {},
               llvm::function_ref<bool(llvm::StringRef)> IsLinked = nullptr);

/// The platform's routines.
class Routines {
public:
  Routines(const llvm::Triple &TT, unsigned PointerBits, const Platform &P);

  /// The routine for \p O on \p Type, or for a conversion to it \p From
  /// another.
  const Callee &find(Op O, VT Type, VT From = {});
  /// Empty where there is none.
  std::string getStandardName(Op O, VT Type, VT From) const;

private:
  enum Trait { Absent, Doubtful, Boolean, Paired };
  bool has(Trait Kind, llvm::StringRef Name) const;
  llvm::RTLIB::LibcallImpl getImplementation(llvm::RTLIB::Libcall Call) const;
  Callee describe(Op O, VT Type, VT From) const;

  const llvm::Triple &TT;
  unsigned PointerBits;
  const Platform &P;
  /// LLVM's lists, where floats are passed in integer and in float registers.
  llvm::RTLIB::RuntimeLibcallsInfo Soft, Hard;
  std::map<std::tuple<Op, VT, VT>, Callee> Known;
};

} // namespace mvtkit::lowering

#endif // MVTKIT_LIB_LEGALIZE_RUNTIME_ROUTINES_H
