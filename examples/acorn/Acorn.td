//===- Acorn.td - Registers and instructions, for llvm-tblgen -------------===//

include "llvm/Target/Target.td"
// Made from AcornTable.td. Defines GPRTypes.
include "AcornGenRegisterTypes.td"

def FeatureMul : SubtargetFeature<"mul", "HasMul", "true",
                                  "Multiply and divide instructions">;
def HasMul : Predicate<"Subtarget->hasMul()">;
def : ProcessorModel<"generic", NoSchedModel, []>;
def : ProcessorModel<"oak", NoSchedModel, [FeatureMul]>;

//===----------------------------------------------------------------------===//
// Registers
//===----------------------------------------------------------------------===//

let Namespace = "Acorn" in
foreach N = 0...31 in
  def X # N : Register<"x" # N>, DwarfRegNum<[N]>;

// A register class has the name of its register file in the table.
def GPR : RegisterClass<"Acorn", GPRTypes, 32,
                        (add (sequence "X%u", 10, 17), (sequence "X%u", 5, 7),
                             (sequence "X%u", 28, 31), (sequence "X%u", 18, 27),
                             X8, X9, (sequence "X%u", 0, 4))>;

def CSR : CalleeSavedRegs<(add X1, X8, X9, (sequence "X%u", 18, 27))>;

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

def simm12 : Operand<i32>, ImmLeaf<i32, [{ return isInt<12>(Imm); }]>;
def uimm5 : Operand<i32>, ImmLeaf<i32, [{ return isUInt<5>(Imm); }]>;
def block : Operand<OtherVT>;
def address : ComplexPattern<i32, 2, "selectAddress">;

class Inst<dag outs, dag ins, string text, list<dag> pattern = []>
    : Instruction {
  let Namespace = "Acorn";
  let OutOperandList = outs;
  let InOperandList = ins;
  let AsmString = text;
  let Pattern = pattern;
  let hasSideEffects = false;
}

class RegReg<SDPatternOperator op>
    : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), !tolower(NAME) # "\t$d, $a, $b",
           [(set GPR:$d, (op GPR:$a, GPR:$b))]>;
class RegImm<SDPatternOperator op, Operand imm = simm12>
    : Inst<(outs GPR:$d), (ins GPR:$a, imm:$b), !tolower(NAME) # "\t$d, $a, $b",
           [(set GPR:$d, (op GPR:$a, imm:$b))]>;

def ADD : RegReg<add>;
def SUB : RegReg<sub>;
def AND : RegReg<and>;
def OR : RegReg<or>;
def XOR : RegReg<xor>;
def SLL : RegReg<shl>;
def SRL : RegReg<srl>;
def SRA : RegReg<sra>;
def SLT : RegReg<setlt>;
def SLTU : RegReg<setult>;
def ADDI : RegImm<add>;
def ANDI : RegImm<and>;
def ORI : RegImm<or>;
def XORI : RegImm<xor>;
def SLTI : RegImm<setlt>;
def SLTIU : RegImm<setult>;
def SLLI : RegImm<shl, uimm5>;
def SRLI : RegImm<srl, uimm5>;
def SRAI : RegImm<sra, uimm5>;

let Predicates = [HasMul] in {
  def MUL : RegReg<mul>;
  def MULH : RegReg<mulhs>;
  def MULHU : RegReg<mulhu>;
  def DIV : RegReg<sdiv>;
  def DIVU : RegReg<udiv>;
  def REM : RegReg<srem>;
  def REMU : RegReg<urem>;
}

let isReMaterializable = true in {
  def LI : Inst<(outs GPR:$d), (ins i32imm:$a), "li\t$d, $a",
                [(set GPR:$d, imm:$a)]>;
  def LA : Inst<(outs GPR:$d), (ins i32imm:$a), "la\t$d, $a">;
}

// The table expands the other predicates into these.
def : Pat<(i32 (seteq GPR:$a, GPR:$b)), (SLTIU (XOR $a, $b), 1)>;
def : Pat<(i32 (setne GPR:$a, GPR:$b)), (SLTU (i32 X0), (XOR $a, $b))>;
def : Pat<(i32 (seteq GPR:$a, 0)), (SLTIU $a, 1)>;
def : Pat<(i32 (setne GPR:$a, 0)), (SLTU (i32 X0), $a)>;
def : Pat<(select GPR:$c, GPR:$t, GPR:$f),
          (XOR $f, (AND (XOR $t, $f), (SUB (i32 X0), $c)))>;

multiclass Load<list<PatFrag> ops> {
  let mayLoad = true in
  def "" : Inst<(outs GPR:$d), (ins GPR:$base, simm12:$offset),
                !tolower(NAME) # "\t$d, ${offset}(${base})">;
  foreach op = ops in
    def : Pat<(i32 (op (address GPR:$base, simm12:$offset))),
              (!cast<Inst>(NAME) $base, $offset)>;
}
defm LB : Load<[sextloadi8]>;
defm LBU : Load<[zextloadi8, extloadi8]>;
defm LH : Load<[sextloadi16]>;
defm LHU : Load<[zextloadi16, extloadi16]>;
defm LW : Load<[load]>;

class Store<PatFrag op>
    : Inst<(outs), (ins GPR:$a, GPR:$base, simm12:$offset),
           !tolower(NAME) # "\t$a, ${offset}(${base})",
           [(op GPR:$a, (address GPR:$base, simm12:$offset))]>;
def SB : Store<truncstorei8>;
def SH : Store<truncstorei16>;
def SW : Store<store>;

class Branch<PatFrag compare>
    : Inst<(outs), (ins GPR:$a, GPR:$b, block:$to),
           !tolower(NAME) # "\t$a, $b, $to",
           [(brcond (i32 (compare GPR:$a, GPR:$b)), bb:$to)]>;

let isTerminator = true, isBranch = true in {
  def BEQ : Branch<seteq>;
  def BNE : Branch<setne>;
  def BLT : Branch<setlt>;
  def BLTU : Branch<setult>;
  let isBarrier = true in {
    def J : Inst<(outs), (ins block:$to), "j\t$to", [(br bb:$to)]>;
    let isIndirectBranch = true in
    def JR : Inst<(outs), (ins GPR:$to), "jr\t$to", [(brind GPR:$to)]>;
  }
}
def : Pat<(brcond GPR:$c, bb:$to), (BNE $c, (i32 X0), bb:$to)>;

// The default call lowering builds these, so they have no patterns.
let isCall = true, Defs = [X1], Uses = [X2] in {
  def CALL : Inst<(outs), (ins i32imm:$to), "call\t$to">;
  def JALR : Inst<(outs), (ins GPR:$to), "jalr\t$to">;
}
let isTerminator = true, isReturn = true, isBarrier = true in
def RET : Inst<(outs), (ins), "ret">;

let hasSideEffects = true in {
  def UNIMP : Inst<(outs), (ins), "unimp", [(trap)]>;
  def FENCE : Inst<(outs), (ins), "fence", [(atomic_fence srcvalue, srcvalue)]>;
  let Defs = [X2], Uses = [X2], isCodeGenOnly = true in {
    def CALL_START : Inst<(outs), (ins i32imm:$a, i32imm:$b), "">;
    def CALL_END : Inst<(outs), (ins i32imm:$a, i32imm:$b), "">;
  }
}

defm : RemapAllTargetPseudoPointerOperands<GPR>;
def AcornInstrInfo : InstrInfo;
def Acorn : Target { let InstructionSet = AcornInstrInfo; }
