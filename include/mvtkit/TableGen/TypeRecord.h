//===- TypeRecord.h - The value type that a record describes --------------===//

#ifndef MVTKIT_TABLEGEN_TYPERECORD_H
#define MVTKIT_TABLEGEN_TYPERECORD_H

#include "mvtkit/ValueTypes/VT.h"

namespace llvm {
class Record;
} // namespace llvm

namespace mvtkit {

/// The type that \p R, a record of class ValueType, describes. If there is no
/// such type, prints a located error and returns the invalid one.
VT getVT(const llvm::Record &R);

} // namespace mvtkit

#endif // MVTKIT_TABLEGEN_TYPERECORD_H
