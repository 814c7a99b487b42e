//===- Describe.h - Tables and layouts in words ---------------------------===//
//
// The commands and the generated reports say these things in the same way.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_UTILS_REPORT_DESCRIBE_H
#define MVTKIT_UTILS_REPORT_DESCRIBE_H

#include "mvtkit/Target/Target.h"
#include <string>
#include <vector>

namespace mvtkit::report {

/// "i32, i64".
std::string describe(llvm::ArrayRef<VT> Types);

/// The registers of a layout: "2 x v4i32 + i32".
std::string describe(const Layout &L);

/// "Expand", "Promote to i64" or, where \p U has no constant and some would
/// fare otherwise, "Expand, but Legal by 1, 4".
std::string describeAction(const Target &T, const OpUse &U);

/// "(abs $a) -> (smax $a, (sub 0, $a))".
std::string describe(const Formula &F);

/// "i56, with only add, sub".
std::string describe(const RegisterFile &File);

/// The types that no register holds, and that rules or rewrites are about.
std::vector<VT> getRuledTypes(const Target &T);

/// A rule much as a .td file has it, with long lists cut down to the entries
/// that name \p O and \p Type or \p From.
std::string describe(const Rule &R, const Table &In, Op O, VT Type, VT From);

/// One thing that happens to a type on its way to its registers.
struct Step {
  /// "legal", "split", "promoted"...
  llvm::StringRef Name;
  std::string Reason;
};
std::vector<Step> getSteps(const Target &T, const Layout &L);

/// "split, promoted".
std::string describe(llvm::ArrayRef<Step> Steps);

/// The fields of the table other than its lists, by their names in Target.td.
std::vector<std::pair<llvm::StringRef, std::string>>
getSettings(const Target &T);

/// The register types, and then the common and awkward types that people ask
/// about.
std::vector<VT> getSampleTypes(const Target &T);

} // namespace mvtkit::report

#endif // MVTKIT_UTILS_REPORT_DESCRIBE_H
