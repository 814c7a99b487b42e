#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/raw_ostream.h"

int main() {
  llvm::LLVMContext Context;
  llvm::outs() << *mvtkit::TypeMap(Context).getType(mvtkit::VT::nxv3i32);
}
