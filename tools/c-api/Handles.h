//===- Handles.h - What the C interface's handles stand for ---------------===//

#ifndef MVTKIT_TOOLS_C_API_HANDLES_H
#define MVTKIT_TOOLS_C_API_HANDLES_H

#include "mvtkit-c/MVTKit.h"
#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/Target.h"

struct MVTOpaqueTarget {
  mvtkit::Target T;
};

namespace mvtkit::capi {

MVTFindingsRef report(llvm::ArrayRef<Finding> Findings);
/// A LegalizeError has its own code and place, and a TableError its own place.
MVTFindingsRef report(llvm::Error Cause, MVTFindingCode Code,
                      llvm::StringRef Location = "");
MVTFindingsRef reportNull();

} // namespace mvtkit::capi

#endif // MVTKIT_TOOLS_C_API_HANDLES_H
