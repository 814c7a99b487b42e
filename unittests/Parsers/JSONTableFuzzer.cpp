//===- JSONTableFuzzer.cpp - A table that loads can be used and stored ----===//

#include "mvtkit/Target/Target.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>

using namespace llvm;
using namespace mvtkit;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  auto Read = expectedToOptional(readJSON(StringRef(Data, Size), "input"));
  if (!Read)
    return 0;
  std::string Text;
  raw_string_ostream OS(Text);
  writeJSON(**Read, OS);
  auto T = expectedToOptional(Target::create(*Read));
  if (!T || !expectedToOptional(readJSON(Text, "output")))
    abort();
  for (VT Type : {VT::i3, VT::i128, VT::f16, VT::v7i16, VT::v9i1})
    if (!T->getLayout(Type).NumParts)
      abort();
  for (VT Type : T->getRegisterTypes())
    for (Op O : allOps())
      if (VT To = T->getPromotedType(O, Type); To.isValid() && !To.bitsGT(Type))
        abort();
  return 0;
}
