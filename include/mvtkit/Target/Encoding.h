//===- Encoding.h - Recognize text that is not UTF-8 ----------------------===//

#ifndef MVTKIT_TARGET_ENCODING_H
#define MVTKIT_TARGET_ENCODING_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ConvertUTF.h"

namespace mvtkit {

/// Whether \p Text has a UTF-16 byte-order mark, or begins with two ASCII
/// characters in UTF-16.
inline bool isUTF16(llvm::StringRef Text) {
  return llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()}) ||
         (Text.size() >= 4 && !Text[0] != !Text[1] && !Text[0] == !Text[2] &&
          !Text[1] == !Text[3]);
}

inline constexpr llvm::StringLiteral UTF16Complaint =
    "this file is in UTF-16; save it as UTF-8";

} // namespace mvtkit

#endif // MVTKIT_TARGET_ENCODING_H
