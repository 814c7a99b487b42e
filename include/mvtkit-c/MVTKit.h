/*===- MVTKit.h - The C interface ---------------------------------*- C -*-===*\
|*                                                                            *|
|* No function here exits, aborts or prints on bad input. A name that it      *|
|* returns as `char *` is freed with LLVMDisposeMessage. A target may be used *|
|* by several threads at once, each on its own LLVM context.                  *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef MVTKIT_C_MVTKIT_H
#define MVTKIT_C_MVTKIT_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>

LLVM_C_EXTERN_C_BEGIN

// NOLINTBEGIN(modernize-use-using,performance-enum-size): this is C.

/** Equal types are equal numbers, and 0 is no type. Store names, not these. */
typedef uint64_t MVTValueType;
typedef struct MVTOpaqueTarget *MVTTargetRef;
typedef struct MVTOpaqueOptions *MVTOptionsRef;
/** A list that is not empty. Null is the empty one, and means success. */
typedef struct MVTOpaqueFindings *MVTFindingsRef;

/** @name Findings
 * @{ */
typedef enum {
  MVTIllegalType,
  MVTIllegalOperation,
  MVTIllegalSignature,
  /** It cannot be made legal for the table. */
  MVTRefused,
  MVTMissingRoutine,
  MVTBadLibrary,
  MVTBadTable,
  /** LLVM's verifier refuses it, or its data layout is not the table's. */
  MVTBadModule,
  /** A null pointer, or options that contradict each other. */
  MVTBadArgument
} MVTFindingCode;

/** Its strings are never null, and live as long as the list. */
typedef struct {
  MVTFindingCode Code;
  /** "file:line:column" where that is known, or else a file or a module. */
  const char *Location;
  const char *Function, *Instruction, *Message, *Remedy;
} MVTFinding;

size_t MVTCountFindings(MVTFindingsRef Findings);
/** Null past the end. */
const MVTFinding *MVTGetFinding(MVTFindingsRef Findings, size_t Index);
void MVTDisposeFindings(MVTFindingsRef Findings);
/** @} */

/** @name Value types
 * @{ */
/** 0 for a type that has none, such as a structure. */
MVTValueType MVTGetValueType(LLVMTypeRef Type);
/** Null for a value type that has no form in IR. */
LLVMTypeRef MVTGetIRType(LLVMContextRef Context, MVTValueType Type);
/** Reads a name such as "i24" or "nxv4f32". Gives 0 for anything else. */
MVTValueType MVTParseValueType(const char *Name);
char *MVTGetValueTypeName(MVTValueType Type);
/** @} */

/** @name Tables
 * @{ */
/** Loads a built-in table or a JSON file. \p Features is "+a,-b", or null. */
MVTFindingsRef MVTLoadTarget(const char *NameOrPath, const char *Features,
                             MVTTargetRef *Target);
/** Likewise from the text of a JSON table. */
MVTFindingsRef MVTParseTarget(const char *Text, size_t Length,
                              const char *Features, MVTTargetRef *Target);
void MVTDisposeTarget(MVTTargetRef Target);

/** Count slices of a value. Each has Lanes lanes, in Limbs registers. */
typedef struct {
  MVTValueType Register;
  unsigned Lanes, Limbs, Count;
} MVTRun;

/** Says which registers hold \p Type. Writes at most \p Room runs, and returns
 * how many there are: 0 if no registers can hold it. */
size_t MVTGetLayout(MVTTargetRef Target, MVTValueType Type, MVTRun *Runs,
                    size_t Room);

typedef enum {
  MVTLegal,
  MVTCustom,
  MVTPromote,
  MVTExpand,
  MVTLibCall,
  MVTDefer,
  /** There is no such operation or type. */
  MVTNoAction
} MVTAction;

/** \p Operation is named as in a table. For a conversion, \p Type is the result
 * and \p From the source; otherwise \p From is 0. */
MVTAction MVTGetAction(MVTTargetRef Target, const char *Operation,
                       MVTValueType Type, MVTValueType From);
/** @} */

/** @name Modules
 * @{ */
typedef enum {
  /** These three are the options of `mvt legalize` with the same names. */
  MVTKeepSignatures = 1,
  MVTSplitSignatures = 2,
  MVTFunctionFeatures = 4,
  /** Try a copy first, which doubles the time. Without this, a module that is
   * refused is fit only to be disposed of. */
  MVTUntouchedOnError = 8
} MVTFlag;

/** \p Flags is a sum of MVTFlag. */
MVTOptionsRef MVTCreateOptions(unsigned Flags);
/** Adds a file of IR from which missing routines are linked. */
void MVTAddLibrary(MVTOptionsRef Options, const char *Path);
void MVTDisposeOptions(MVTOptionsRef Options);

/** Makes \p Module legal. \p Options and \p Changed may be null. */
MVTFindingsRef MVTLegalize(LLVMModuleRef Module, MVTTargetRef Target,
                           MVTOptionsRef Options, LLVMBool *Changed);
/** Lists what is not legal. \p Options may be null. */
MVTFindingsRef MVTCheck(LLVMModuleRef Module, MVTTargetRef Target,
                        MVTOptionsRef Options);
/** @} */

// NOLINTEND(modernize-use-using,performance-enum-size)

LLVM_C_EXTERN_C_END

#endif // MVTKIT_C_MVTKIT_H
