//===- Mistakes.h - What the checks of a table share ----------------------===//

#ifndef MVTKIT_LIB_TARGET_MODEL_MISTAKES_H
#define MVTKIT_LIB_TARGET_MODEL_MISTAKES_H

#include "mvtkit/Target/Table.h"
#include "llvm/Support/FormatVariadic.h"

namespace mvtkit {

/// Gathers the errors of one table.
class Mistakes {
public:
  template <class... Arguments>
  void add(const SourceLocation &Where, const char *Format,
           Arguments &&...Values) {
    if (Count++ < MaxErrors)
      Errors =
          joinErrors(std::move(Errors),
                     llvm::make_error<TableError>(
                         Where, llvm::formatv(false, Format, Values...).str()));
  }
  bool empty() const { return !Count; }
  llvm::Error take() { return std::move(Errors); }

private:
  static constexpr unsigned MaxErrors = 20;

  llvm::Error Errors = llvm::Error::success();
  unsigned Count = 0;
};

/// Finds the mistakes that do not depend on which features are on.
llvm::Error checkEntries(const Table &T);

} // namespace mvtkit

#endif // MVTKIT_LIB_TARGET_MODEL_MISTAKES_H
