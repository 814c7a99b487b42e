//===- Bridges.h - Between VT and LLVM's MVT, EVT and LLT -----------------===//
//
// Each conversion gives the invalid type of its result's kind where there is no
// counterpart.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_CODEGEN_BRIDGES_H
#define MVTKIT_CODEGEN_BRIDGES_H

#include "mvtkit/ValueTypes/VT.h"
#include "llvm/CodeGen/ValueTypes.h"
#include "llvm/CodeGenTypes/LowLevelType.h"

namespace llvm {
class DataLayout;
} // namespace llvm

namespace mvtkit {

/// The MVT of the same name.
llvm::MVT toMVT(VT T);
VT fromMVT(llvm::MVT T);

/// A simple EVT if there is one, else an extended one. Pointers have no EVT:
/// SelectionDAG holds them in integers.
llvm::EVT toEVT(VT T, llvm::LLVMContext &Context);
VT fromEVT(llvm::EVT T);

/// The type that GlobalISel gives to an IR value of type \p T. Floats become
/// plain scalars, and a fixed vector of one lane becomes that lane.
llvm::LLT toLLT(VT T, const llvm::DataLayout &DL);
/// Takes scalars for integers.
VT fromLLT(llvm::LLT T);

/// The MVT that stands for \p T in SelectionDAG: its own, or else the one
/// that SelectionDAG promotes and widens it to (`i32` for `i24`, `nxv4i32` for
/// `nxv3i32`).
llvm::MVT getCarrierMVT(VT T);

} // namespace mvtkit

#endif // MVTKIT_CODEGEN_BRIDGES_H
