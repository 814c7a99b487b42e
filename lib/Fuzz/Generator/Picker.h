//===- Picker.h - Awkward types and values --------------------------------===//

#ifndef MVTKIT_LIB_FUZZ_GENERATOR_PICKER_H
#define MVTKIT_LIB_FUZZ_GENERATOR_PICKER_H

#include "mvtkit/Fuzz/Generator.h"
#include "mvtkit/Fuzz/Instance.h"
#include "mvtkit/Fuzz/Random.h"
#include "llvm/ADT/APFloat.h"

namespace mvtkit::fuzz {

/// Picks what is likely to show a mistake on one table: widths and lane counts
/// around those of its registers, and values that carry across their limbs.
class Picker {
public:
  Picker(llvm::Module &M, const Target &T, const GeneratorOptions &Options,
         uint64_t Seed);

  Random Rng;
  unsigned VScale = 1;
  /// The widest scalar integer register.
  unsigned WordBits = 1;

  llvm::IntegerType *pickInteger();
  /// Any scalar type that the options allow as an operand.
  llvm::Type *pickScalar();
  /// A type for an operation to work on.
  llvm::Type *pickType(bool MayBeAggregate = true);
  llvm::Type *pickAggregate(unsigned Depth = 0);
  llvm::Constant *pickConstant(llvm::Type *Type, const Role &Use);

  /// Appends the lanes of a value.
  void pickLanes(llvm::Type *Type, const Role &Use, std::vector<Lane> &To);
  /// Writes a value's image in memory.
  void pickBytes(llvm::Type *Type, const Role &Use, uint8_t *To);

  unsigned countLanes(llvm::Type *Type) const;
  uint64_t sizeOf(llvm::Type *Type) const;

private:
  llvm::Type *pickFloatType();
  llvm::Type *pickElement();
  llvm::APInt pickBits(unsigned Width);
  llvm::APInt pickFloat(const llvm::fltSemantics &Format);
  llvm::APInt pickLane(llvm::Type *Scalar, const Role &Use);

  llvm::LLVMContext &Context;
  const llvm::DataLayout &DL;
  const GeneratorOptions &Options;
  llvm::SmallVector<unsigned, 8> Widths;
  /// In a few programs, most integers are about this wide, and live in memory.
  unsigned HugeBits = 0;
  llvm::SmallVector<VT, 8> VectorRegisters;
  /// The last lanes that were picked. Later ones are often close to them.
  llvm::APInt Recent[4];
};

} // namespace mvtkit::fuzz

#endif // MVTKIT_LIB_FUZZ_GENERATOR_PICKER_H
