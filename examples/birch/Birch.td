//===- Birch.td - Registers and instructions, for llvm-tblgen -------------===//
//
// A pattern names a type that has no MVT by its carrier: i32 in GPR is i24, and
// v4i32 in VR is four of them.
//
//===----------------------------------------------------------------------===//

include "llvm/Target/Target.td"
// Made from BirchTable.td. Defines GPRTypes, GPRBits and so on.
include "BirchGenRegisterTypes.td"

def : ProcessorModel<"generic", NoSchedModel, []>;

let Namespace = "Birch" in
foreach N = 0...27 in {
  def X # N : Register<"x" # N>, DwarfRegNum<[N]>;
  def F # N : Register<"f" # N>, DwarfRegNum<[!add(N, 32)]>;
  def V # N : Register<"v" # N>, DwarfRegNum<[!add(N, 64)]>;
}

// A register class has the name of its register file in the table.
class File<list<ValueType> types, int size, int spilled, dag registers>
    : RegisterClass<"Birch", types, spilled, registers> {
  let RegInfos = RegInfoByHwMode<[DefaultMode], [RegInfo<size, spilled, spilled>]>;
}
def GPR : File<GPRTypes, GPRBits, 32,
               (add (sequence "X%u", 10, 27), (sequence "X%u", 0, 9))>;
def FPR : File<FPRTypes, 32, 32, (sequence "F%u", 0, 27)>;
def VR : File<VRTypes, VRBits, 128, (sequence "V%u", 1, 27)>;

def CSR : CalleeSavedRegs<(add X1, X8, X9, (sequence "X%u", 18, 27),
                               (sequence "F%u", 18, 27))>;

def block : Operand<OtherVT>;
def address : ComplexPattern<i32, 2, "">;
def : GIComplexOperandMatcher<s32, "selectAddress">, GIComplexPatternEquiv<address>;

// ADD_W is spelt `add.w`. A suffix says which file it works on.
class Inst<dag outs, dag ins, string operands, list<dag> pattern = []>
    : Instruction {
  let Namespace = "Birch";
  let OutOperandList = outs;
  let InOperandList = ins;
  let AsmString = !subst("_", ".", !tolower(NAME)) # "\t" # operands;
  let Pattern = pattern;
  let hasSideEffects = false;
}
class Unary<SDPatternOperator op, RegisterClass to, RegisterClass from = to>
    : Inst<(outs to:$d), (ins from:$a), "$d, $a", [(set to:$d, (op from:$a))]>;
class Binary<SDPatternOperator op, RegisterClass to, RegisterClass from = to>
    : Inst<(outs to:$d), (ins from:$a, from:$b), "$d, $a, $b",
           [(set to:$d, (op from:$a, from:$b))]>;
class Ternary<SDPatternOperator op, RegisterClass to, RegisterClass first = to>
    : Inst<(outs to:$d), (ins first:$a, to:$b, to:$c), "$d, $a, $b, $c",
           [(set to:$d, (op first:$a, to:$b, to:$c))]>;
class Load<PatFrag op, RegisterClass to>
    : Inst<(outs to:$d), (ins GPR:$base, i32imm:$offset), "$d, $base, $offset",
           [(set to:$d, (op (address GPR:$base, i32imm:$offset)))]>;
class Store<PatFrag op, RegisterClass from>
    : Inst<(outs), (ins from:$a, GPR:$base, i32imm:$offset), "$a, $base, $offset",
           [(op from:$a, (address GPR:$base, i32imm:$offset))]>;

multiclass Moves<RegisterClass file> {
  def MOV # NAME : Inst<(outs file:$d), (ins file:$a), "$d, $a">;
  def SEL # NAME : Ternary<select, file, GPR>;
  def LD # NAME : Load<load, file>;
  def ST # NAME : Store<store, file>;
}
multiclass Integers<RegisterClass file> : Moves<file> {
  foreach op = [add, sub, mul, and, or, xor, shl, srl, sra] in
    def !toupper(!cast<string>(op)) # NAME : Binary<op, file>;
  def EQ # NAME : Binary<seteq, file>;
  def LT # NAME : Binary<setlt, file>;
  def LTU # NAME : Binary<setult, file>;
}

// Words.
defm _W : Integers<GPR>;
def NE_W : Binary<setne, GPR>;
def MULHU_W : Binary<mulhu, GPR>;
def ROTL_W : Binary<rotl, GPR>;
def ADDI_W : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$b), "$d, $a, $b",
                  [(set GPR:$d, (add GPR:$a, imm:$b))]>;
foreach name = ["ADDC_W", "SUBC_W"] in
  def name : Inst<(outs GPR:$d, GPR:$out), (ins GPR:$a, GPR:$b, GPR:$in),
                  "$d, $out, $a, $b, $in">;
let isReMaterializable = true in {
  def LI_W : Inst<(outs GPR:$d), (ins i32imm:$a), "$d, $a", [(set GPR:$d, imm:$a)]>;
  def LA_W : Inst<(outs GPR:$d), (ins i32imm:$a), "$d, $a">;
}
def LD_B : Load<sextloadi8, GPR>;
def LD_H : Load<sextloadi16, GPR>;
def LDU_B : Load<zextloadi8, GPR>;
def LDU_H : Load<zextloadi16, GPR>;
def ST_B : Store<truncstorei8, GPR>;
def ST_H : Store<truncstorei16, GPR>;
def : Pat<(i32 (extloadi8 (address GPR:$base, i32imm:$offset))), (LDU_B $base, $offset)>;
def : Pat<(i32 (extloadi16 (address GPR:$base, i32imm:$offset))), (LDU_H $base, $offset)>;

// Floats.
defm _F : Moves<FPR>;
foreach op = [fadd, fsub, fmul, fdiv] in
  def !toupper(!substr(!cast<string>(op), 1)) # _F : Binary<op, FPR>;
def NEG_F : Unary<fneg, FPR>;
def ABS_F : Unary<fabs, FPR>;
def SQRT_F : Unary<fsqrt, FPR>;
def FMA_F : Ternary<fma, FPR>;
def EQ_F : Binary<setoeq, GPR, FPR>;
def LT_F : Binary<setolt, GPR, FPR>;
def LE_F : Binary<setole, GPR, FPR>;
def CVT_F : Unary<sint_to_fp, FPR, GPR>;
def CVT_W : Unary<fp_to_sint, GPR, FPR>;
def LI_F : Inst<(outs FPR:$d), (ins i32imm:$a), "$d, $a">;

// Vectors.
defm _V : Integers<VR>;
def BLEND_V : Ternary<vselect, VR>;
def GET_V : Inst<(outs GPR:$d), (ins VR:$a, GPR:$lane), "$d, $a, $lane",
                 [(set GPR:$d, (extractelt VR:$a, GPR:$lane))]>;
def SET_V : Inst<(outs VR:$d), (ins VR:$a, GPR:$b, GPR:$lane), "$d, $a, $b, $lane",
                 [(set VR:$d, (vector_insert VR:$a, GPR:$b, GPR:$lane))]>;
def JOIN_V : Inst<(outs VR:$d), (ins GPR:$a, GPR:$b, GPR:$c, GPR:$e),
                  "$d, $a, $b, $c, $e",
                  [(set VR:$d, (build_vector GPR:$a, GPR:$b, GPR:$c, GPR:$e))]>;

// Control.
let isTerminator = true, isBranch = true in {
  def BR_IF : Inst<(outs), (ins GPR:$a, block:$to), "$a, $to", [(brcond GPR:$a, bb:$to)]>;
  let isBarrier = true in {
    def BR : Inst<(outs), (ins block:$to), "$to", [(br bb:$to)]>;
    let isIndirectBranch = true in
    def BR_W : Inst<(outs), (ins GPR:$to), "$to">;
  }
}
let isCall = true, Defs = [X1], Uses = [X2] in {
  def CALL : Inst<(outs), (ins i32imm:$to), "$to">;
  def CALL_W : Inst<(outs), (ins GPR:$to), "$to">;
}
let isTerminator = true, isReturn = true, isBarrier = true in
def RET : Inst<(outs), (ins), "">;
let hasSideEffects = true in {
  def UNIMP : Inst<(outs), (ins), "", [(trap)]>;
  def FENCE : Inst<(outs), (ins), "", [(atomic_fence timm, timm)]>;
  let Defs = [X2], Uses = [X2], isCodeGenOnly = true in
  foreach name = ["CALL_START", "CALL_END"] in
    def name : Inst<(outs), (ins i32imm:$a, i32imm:$b), "">;
}

defm : RemapAllTargetPseudoPointerOperands<GPR>;
def BirchInstrInfo : InstrInfo;
def Birch : Target { let InstructionSet = BirchInstrInfo; }
