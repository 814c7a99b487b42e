//===- TypeNameFuzzer.cpp - A name that parses names a type that does -----===//

#include "mvtkit/ValueTypes/VT.h"
#include "llvm/Support/Error.h"
#include <cstdlib>

using namespace llvm;
using namespace mvtkit;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  auto Type = expectedToOptional(VT::parse(StringRef(Data, Size)));
  if (Type && (!Type->isValid() ||
               expectedToOptional(VT::parse(Type->getName())) != Type))
    abort();
  return 0;
}
