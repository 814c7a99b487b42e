//===- Probe.h - Tests a table's claims on a real backend -----------------===//

#ifndef MVTKIT_FUZZ_PROBE_H
#define MVTKIT_FUZZ_PROBE_H

#include "mvtkit/Fuzz/CheckedProgram.h"
#include "mvtkit/Fuzz/Toolchain.h"

namespace mvtkit::fuzz {

struct ProbeOptions {
  Toolchain Tools;
  llvm::Triple Triple;
  CheckOptions Machine;
  /// Where the operands of what is only compiled lie.
  unsigned AddressSpace = 0;
  /// If not empty, only these operations, or these types.
  std::vector<Op> Ops;
  std::vector<VT> Types;
  bool FindDeferrals = true;
};

/// A claim that the backend does not honour.
struct BrokenClaim {
  OpUse Use;
  Action Claimed;
  std::string Why;
  /// Whether the table can do without it.
  bool IsCorrected = false;
};

/// What the backend does in less code than the legalizer.
struct Deferral {
  OpUse Use;
  /// Whether it calls a library for that.
  bool Calls;
};

struct ProbeReport {
  std::vector<BrokenClaim> Broken;
  std::vector<Deferral> Deferrals;
  /// What was compiled, and how much of that was also run.
  unsigned Claims = 0, Run = 0;
  /// The claims around which the legalizer could build no case.
  unsigned Refused = 0;
  unsigned Candidates = 0;
};

/// Tries each operation that \p T has as Legal, Custom or Defer, and others as
/// candidates for Defer. Fails if the commands do not work on an empty program.
llvm::Expected<ProbeReport> probe(const Target &T, const ProbeOptions &Options);

} // namespace mvtkit::fuzz

#endif // MVTKIT_FUZZ_PROBE_H
