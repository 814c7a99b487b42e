//===- ValueTypes.td - The value types that have names -----*- tablegen -*-===//
//
// Any integer, pointer or vector can be written with Int<>, Ptr<>, Vec<> and
// ScalableVec<>. A record only gives such a type a name and an enumerator.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_VALUETYPES_TD
#define MVTKIT_VALUETYPES_TD

class ValueType<string kind, int size> {
  // The VT::Kind of the type, or of a vector's element.
  string Kind = kind;
  // The bits in the type, or in a vector's element.
  int Size = size;
  // A pointer's address space, a tuple's fields or an opaque type's number.
  int Number = 0;
  // Zero for all but vectors.
  int Lanes = 0;
  bit Scalable = false;
  // Set on the types of this file, which are enumerators of VT itself.
  bit BuiltIn = false;
}

class Int<int width> : ValueType<"Integer", width> {
  assert !and(!ge(width, 1), !le(width, 8388608)),
      "an integer has 1 to 8388608 bits, not " # width;
}

class Ptr<int space = 0> : ValueType<"Pointer", 0> {
  let Number = space;
  assert !and(!ge(space, 0), !le(space, 16777215)),
      "address spaces run from 0 to 16777215, not " # space;
}

class Vec<int lanes, ValueType element>
    : ValueType<element.Kind, element.Size> {
  let Number = element.Number;
  let Lanes = lanes;
  assert !and(!ge(lanes, 1), !le(lanes, 4294967295)),
      "a vector has 1 to 4294967295 lanes, not " # lanes;
  assert !eq(element.Lanes, 0), "a vector's element cannot be a vector";
}

class ScalableVec<int lanes, ValueType element> : Vec<lanes, element> {
  let Scalable = true;
}

// A type that is not arithmetic. `make` is a C++ expression that builds its IR
// form in the LLVMContext `C`.
class FixedFormType<string kind, int size, code make> : ValueType<kind, size> {
  code MakeIRType = make;
}

// A type that is all there is to one llvm::Type::TypeID.
class PrimitiveType<string kind, int size, string id, int number = 0>
    : FixedFormType<kind, size,
                    "Type::getPrimitiveType(C, Type::" # id # "TyID)"> {
  string TypeID = id # "TyID";
  let Number = number;
}

// `number` tells it from others of its kind, and never changes.
class OpaqueType<int number, int size = 0, code make = "nullptr",
                 string kind = "Opaque">
    : FixedFormType<kind, size, make> {
  let Number = number;
}

class VectorTuple<int bytes, int fields>
    : FixedFormType<"Tuple", !mul(8, bytes, fields),
                    "TargetExtType::get(C, \"riscv.vector.tuple\", " #
                    "ScalableVectorType::get(Type::getInt8Ty(C), " # bytes #
                    "), " # fields # ")"> {
  let Number = fields;
  let Scalable = true;
}

let BuiltIn = true in {

foreach N = !listconcat(!range(1, 129), [256, 512]) in
  def "i" # N : Int<N>;

def f16 : PrimitiveType<"IEEE", 16, "Half">;
def f32 : PrimitiveType<"IEEE", 32, "Float">;
def f64 : PrimitiveType<"IEEE", 64, "Double">;
def f128 : PrimitiveType<"IEEE", 128, "FP128">;
def bf16 : PrimitiveType<"BFloat", 16, "BFloat">;
def f80 : PrimitiveType<"X87", 80, "X86_FP80">;
def ppcf128 : PrimitiveType<"DoubleDouble", 128, "PPC_FP128">;

def p0 : Ptr<0>;

foreach E = [i1, i8, i16, i32, i64, f16, bf16, f32, f64] in {
  foreach N = 1...64 in {
    def "v" # N # E : Vec<N, E>;
    def nxv # N # E : ScalableVec<N, E>;
  }
  foreach N = [128, 256, 512, 1024, 2048, 4096] in
    def "v" # N # E : Vec<N, E>;
}

// The rest are here because LLVM has an MVT for them.
foreach E = [i2, i4] in
  foreach N = [64, 128, 256] in
    def "v" # N # E : Vec<N, E>;
def v1i128 : Vec<1, i128>;

// RISC-V groups up to eight registers, of eight bytes times vscale each.
foreach Bytes = [1, 2, 4, 8, 16, 32] in
  foreach Fields = 2...8 in
    if !le(!mul(Bytes, Fields), 64) then
      def riscv_nxv # Bytes # i8x # Fields : VectorTuple<Bytes, Fields>;

def Other : OpaqueType<1>;
def Glue : OpaqueType<2>;
def isVoid : PrimitiveType<"Opaque", 0, "Void", 3>;
def Untyped : OpaqueType<4, 8>;
def token : PrimitiveType<"Opaque", 0, "Token", 5>;
def Metadata : PrimitiveType<"Opaque", 0, "Metadata", 6>;
def iPTR : OpaqueType<7>;
def x86mmx : OpaqueType<8, 64, "FixedVectorType::get(Type::getInt64Ty(C), 1)">;
def x86amx : PrimitiveType<"Opaque", 8192, "X86_AMX", 9>;
def funcref : OpaqueType<10, 0, "PointerType::get(C, 20)">;
def externref : OpaqueType<11, 0, "PointerType::get(C, 10)">;
def exnref : OpaqueType<12>;
def i64x8 : OpaqueType<13, 512, "Type::getIntNTy(C, 512)">;
let Scalable = true in
def aarch64svcount
    : OpaqueType<14, 16, [{TargetExtType::get(C, "aarch64.svcount")}]>;
def aarch64mfp8
    : OpaqueType<15, 8, "FixedVectorType::get(Type::getInt8Ty(C), 1)">;
def spirvbuiltin : OpaqueType<16>;
def amdgpuBufferFatPointer : OpaqueType<17, 160, "Type::getIntNTy(C, 160)">;
def amdgpuBufferStridedPointer : OpaqueType<18, 192, "Type::getIntNTy(C, 192)">;

foreach N = [64, 128] in
  def "c" # N : OpaqueType<0, N, kind = "Capability">;

// Wildcards of intrinsic signatures and patterns.
def Any : OpaqueType<0, kind = "Overloaded">;
def iAny : OpaqueType<1, kind = "Overloaded">;
def fAny : OpaqueType<2, kind = "Overloaded">;
def vAny : OpaqueType<3, kind = "Overloaded">;
def pAny : OpaqueType<4, kind = "Overloaded">;
def cPTR : OpaqueType<5, kind = "Overloaded">;

} // BuiltIn = true

// LLVM's own .td files spell these three differently from its enum.
defvar OtherVT = Other;
defvar MetadataVT = Metadata;
defvar untyped = Untyped;

#endif // MVTKIT_VALUETYPES_TD
