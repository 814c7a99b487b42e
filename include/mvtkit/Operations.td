//===- Operations.td - The catalogue of operations ---------*- tablegen -*-===//
//
// One row for each IR instruction, compare predicate, kind of atomicrmw and
// computing intrinsic, and for what machines have and IR lacks. The legalizer,
// the checker, the backend adapters, the fuzzer and the reports all read these
// rows. The spellings are names of LLVM's own enumerators, so a wrong one does
// not compile.
//
// A record is named as IR names the operation, without "llvm.",
// "experimental." and a reduction's "vector.", and with "_" for ".". The one
// exception is llvm.trunc, which is `ftrunc` because `trunc` is the cast.
//
//===----------------------------------------------------------------------===//

#ifndef MVTKIT_OPERATIONS_TD
#define MVTKIT_OPERATIONS_TD

// The fields are described at OpInfo, in mvtkit/Target/Operation.h.
class Operation<string kind, string isd, string gisel> {
  string Kind = kind;
  string IRName = "";
  string Opcode = "";
  string Predicate = "";
  string ISD = isd;
  string CondCode = "";
  string GISel = gisel;
  string BitcodeRecord = "";
  string Bitcode = "";
  Operation Base = ?;
  string StandIn = "none";
  string PartOf = "none";
  bit LaneWise = false;
  bit TwoTypes = !eq(kind, "Conversion");
  bit LegalByDefault = false;
  bit Structural = false;
  int KeyOperand = -1;
  string Extension = "Any";
  string Padding = "None";
  string Identity = "None";
  string LibCall = "";
  bit InCLibrary = false;
  // Enumerators in llvm::RTLIB, each ending in its type: the operation's own
  // routines, and those that give a quotient and a remainder.
  list<string> Libcalls = [];
  list<string> PairedLibcalls = [];
  int FuzzWeight = 2;
  list<string> Operands = [];
  bit TrapsOnOverflow = false;
  bit ReportsOverflow = false;
  bit TwoResults = false;
}

// Traits that a row lists after its main class.
class KeyedOn<int operand> { int KeyOperand = operand; }
class Takes<int values, list<string> others = []> {
  list<string> Operands = !listconcat(!listsplat("Value", values), others);
}
class ZeroExtends { string Extension = "Zero"; }
class SignExtends { string Extension = "Sign"; }
class Divides { string Padding = "One"; }
class HasIdentity<string value> { string Identity = value; }
class BuiltFrom<string enumerator> { string StandIn = enumerator; }
class Within<string enumerator> { string PartOf = enumerator; }
class GivesTwo { bit TwoResults = true; }
defvar LibcallInts = ["I8", "I16", "I32", "I64", "I128"];
defvar LibcallFloats = ["F32", "F64", "F128", "PPCF128", "F80"];
class InRuntime<string stem, string rtlib = "", list<string> types = []> {
  string LibCall = stem;
  list<string> Libcalls = !if(!empty(rtlib), [], !foreach(t, types, rtlib # "_" # t));
}
class InLibC<string stem, string rtlib = !toupper(stem)>
    : InRuntime<stem, rtlib, LibcallFloats> { bit InCLibrary = true; }
class DividesBy<string stem, string rtlib>
    : InRuntime<stem, rtlib, LibcallInts>, Takes<1, ["Divisor"]> {
  string PartOf = !tolower(!substr(rtlib, 0, 1)) # "divrem";
  list<string> PairedLibcalls =
      !foreach(t, LibcallInts, !substr(rtlib, 0, 1) # "DIVREM_" # t);
}
class Shifts : Takes<1, ["Amount"]>;
class ComparesBy<string stem, string rtlib>
    : InRuntime<stem, rtlib, !listremove(LibcallFloats, ["F80"])>;
class Weighs<int weight> { int FuzzWeight = weight; }
class Spelt<string name> { string IRName = name; }

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

class Instruction<string kind, string opcode, string record, string isd = "",
                  string gisel = ""> : Operation<kind, isd, gisel> {
  let IRName = NAME;
  let Opcode = opcode;
  let BitcodeRecord = record;
  let LegalByDefault = true;
  let FuzzWeight = 6;
}

// What gives a program its shape. Every target has these.
class Structure<string opcode, string record, string isd = "",
                string gisel = "">
    : Instruction<"Other", opcode, record, isd, gisel> {
  let Structural = true;
  let FuzzWeight = 0;
}

def ret            : Structure<"Ret", "RET">;
def br             : Structure<"Br", "BR", "BR", "G_BR">, Weighs<4>;
def indirectbr     : Structure<"IndirectBr", "INDIRECTBR", "BRIND", "G_BRINDIRECT">;
def invoke         : Structure<"Invoke", "INVOKE">;
def resume         : Structure<"Resume", "RESUME">;
def unreachable    : Structure<"Unreachable", "UNREACHABLE">;
def cleanupret     : Structure<"CleanupRet", "CLEANUPRET", "CLEANUPRET">;
def catchret       : Structure<"CatchRet", "CATCHRET", "CATCHRET">;
def catchswitch    : Structure<"CatchSwitch", "CATCHSWITCH">;
def callbr         : Structure<"CallBr", "CALLBR", "INLINEASM_BR">;
def cleanuppad     : Structure<"CleanupPad", "CLEANUPPAD">;
def catchpad       : Structure<"CatchPad", "CATCHPAD">;
def landingpad     : Structure<"LandingPad", "LANDINGPAD">;
def alloca         : Structure<"Alloca", "ALLOCA", "DYNAMIC_STACKALLOC", "G_DYN_STACKALLOC">, Weighs<2>;
def getelementptr  : Structure<"GetElementPtr", "GEP", "PTRADD", "G_PTR_ADD">, Weighs<4>;
def phi            : Structure<"PHI", "PHI", "", "G_PHI">, Weighs<4>;
def call           : Structure<"Call", "CALL">, Weighs<4>;
def va_arg         : Structure<"VAArg", "VAARG", "VAARG", "G_VAARG">;
def extractvalue   : Structure<"ExtractValue", "EXTRACTVAL">, Weighs<2>;
def insertvalue    : Structure<"InsertValue", "INSERTVAL">, Weighs<2>;
def fence          : Structure<"Fence", "FENCE", "ATOMIC_FENCE", "G_FENCE">;
let LaneWise = true in {
  def freeze       : Structure<"Freeze", "FREEZE", "FREEZE", "G_FREEZE">, Weighs<2>;
  def select       : Instruction<"Other", "Select", "VSELECT", "SELECT", "G_SELECT">;
}
def switch         : Instruction<"Other", "Switch", "SWITCH">, KeyedOn<0>, ZeroExtends, Weighs<2>;
def load           : Instruction<"Memory", "Load", "LOAD", "LOAD", "G_LOAD">;
def store          : Instruction<"Memory", "Store", "STORE", "STORE", "G_STORE">, KeyedOn<0>;
def extractelement : Instruction<"Vector", "ExtractElement", "EXTRACTELT", "EXTRACT_VECTOR_ELT",
                                 "G_EXTRACT_VECTOR_ELT">, KeyedOn<0>;
def insertelement  : Instruction<"Vector", "InsertElement", "INSERTELT", "INSERT_VECTOR_ELT",
                                 "G_INSERT_VECTOR_ELT">;
def shufflevector  : Instruction<"Vector", "ShuffleVector", "SHUFFLEVEC", "VECTOR_SHUFFLE",
                                 "G_SHUFFLE_VECTOR">;

class Binary<string kind, string opcode, string bitcode, string isd>
    : Instruction<kind, opcode, "BINOP", isd, "G_" # !toupper(opcode)> {
  let Operands = ["Value", "Value"];
  let Bitcode = "BINOP_" # bitcode;
  let LaneWise = true;
  let FuzzWeight = 10;
}
class IntBinary<string opcode, string isd = !toupper(opcode)>
    : Binary<"Integer", opcode, !toupper(opcode), isd>;
// Bitcode tells these from their integer twins only by the operands' type.
class FloatBinary<string opcode, string twin>
    : Binary<"Float", opcode, twin, !toupper(opcode)>;

def add  : IntBinary<"Add">, BuiltFrom<"sub">, HasIdentity<"Zero">;
def sub  : IntBinary<"Sub">, BuiltFrom<"add">;
def mul  : IntBinary<"Mul">, HasIdentity<"One">, InRuntime<"mul", "MUL", LibcallInts>;
def udiv : IntBinary<"UDiv">, ZeroExtends, Divides, DividesBy<"udiv", "UDIV">;
def sdiv : IntBinary<"SDiv">, SignExtends, Divides, DividesBy<"div", "SDIV">;
def urem : IntBinary<"URem">, ZeroExtends, Divides, DividesBy<"umod", "UREM">;
def srem : IntBinary<"SRem">, SignExtends, Divides, DividesBy<"mod", "SREM">;
def shl  : IntBinary<"Shl">, Shifts,
           InRuntime<"ashl", "SHL", !tail(LibcallInts)>;
def lshr : IntBinary<"LShr", "SRL">, ZeroExtends, Shifts,
           InRuntime<"lshr", "SRL", !tail(LibcallInts)>;
def ashr : IntBinary<"AShr", "SRA">, SignExtends, Shifts,
           InRuntime<"ashr", "SRA", !tail(LibcallInts)>;
def and  : IntBinary<"And">, BuiltFrom<"or_">, HasIdentity<"AllOnes">;
def or   : IntBinary<"Or">, BuiltFrom<"and_">, HasIdentity<"Zero">;
def xor  : IntBinary<"Xor">, BuiltFrom<"sub">, HasIdentity<"Zero">;

def fadd : FloatBinary<"FAdd", "ADD">, HasIdentity<"NegativeZero">, InRuntime<"add", "ADD", LibcallFloats>;
def fsub : FloatBinary<"FSub", "SUB">, InRuntime<"sub", "SUB", LibcallFloats>;
def fmul : FloatBinary<"FMul", "MUL">, HasIdentity<"One">, InRuntime<"mul", "MUL", LibcallFloats>;
def fdiv : FloatBinary<"FDiv", "SDIV">, Divides, InRuntime<"div", "DIV", LibcallFloats>;
let LegalByDefault = false in
def frem : FloatBinary<"FRem", "SREM">, Divides, InLibC<"fmod", "REM">;
let Bitcode = "UNOP_FNEG", LaneWise = true in
def fneg : Instruction<"Float", "FNeg", "UNOP", "FNEG", "G_FNEG">, Takes<1>;

class Cast<string opcode, string isd, string gisel = "G_" # !toupper(opcode)>
    : Instruction<"Conversion", opcode, "CAST", isd, gisel> {
  let Bitcode = "CAST_" # !toupper(opcode);
  let LaneWise = true;
}

def trunc         : Cast<"Trunc", "TRUNCATE">;
def zext          : Cast<"ZExt", "ZERO_EXTEND">, ZeroExtends;
def sext          : Cast<"SExt", "SIGN_EXTEND">, SignExtends;
def fptoui        : Cast<"FPToUI", "FP_TO_UINT">, InRuntime<"fixuns">;
def fptosi        : Cast<"FPToSI", "FP_TO_SINT">, InRuntime<"fix">;
def uitofp        : Cast<"UIToFP", "UINT_TO_FP">, ZeroExtends, InRuntime<"floatun">;
def sitofp        : Cast<"SIToFP", "SINT_TO_FP">, SignExtends, InRuntime<"float">;
def fptrunc       : Cast<"FPTrunc", "FP_ROUND">, InRuntime<"trunc">;
def fpext         : Cast<"FPExt", "FP_EXTEND">, InRuntime<"extend">;
def ptrtoint      : Cast<"PtrToInt", "">, Weighs<1>;
def ptrtoaddr     : Cast<"PtrToAddr", "", "">, Weighs<1>;
def inttoptr      : Cast<"IntToPtr", "">, ZeroExtends, Weighs<1>;
def addrspacecast : Cast<"AddrSpaceCast", "ADDRSPACECAST", "G_ADDRSPACE_CAST">, Weighs<0>;
let LaneWise = false in
def bitcast       : Cast<"BitCast", "BITCAST">;

//===----------------------------------------------------------------------===//
// Compares and atomics. A rule on the instruction covers all of its variants.
//===----------------------------------------------------------------------===//

let LaneWise = true, KeyOperand = 0, FuzzWeight = 0 in {
  def icmp : Instruction<"Compare", "ICmp", "CMP2", "SETCC", "G_ICMP">;
  def fcmp : Instruction<"Compare", "FCmp", "CMP2", "SETCC", "G_FCMP">;
}

class Variant<Operation base, string isd, string gisel>
    : Instruction<base.Kind, base.Opcode, base.BitcodeRecord, isd, gisel> {
  let IRName = base.IRName # " " # !substr(NAME, !add(!size(base.IRName), 1));
  let Base = base;
  let LaneWise = base.LaneWise;
  let KeyOperand = base.KeyOperand;
}

class Compare<Operation base, string condition>
    : Variant<base, base.ISD, base.GISel> {
  let Predicate = "CmpInst::" # !toupper(NAME);
  let CondCode = "SET" # condition;
  let FuzzWeight = 2;
}

def icmp_eq  : Compare<icmp, "EQ">, ZeroExtends;
def icmp_ne  : Compare<icmp, "NE">, ZeroExtends;
foreach p = ["GT", "GE", "LT", "LE"] in
  def icmp_u # !tolower(p) : Compare<icmp, "U" # p>, ZeroExtends;
foreach p = ["GT", "GE", "LT", "LE"] in
  def icmp_s # !tolower(p) : Compare<icmp, p>, SignExtends;

def fcmp_false : Compare<fcmp, "FALSE">;
def fcmp_oeq   : Compare<fcmp, "OEQ">, ComparesBy<"eq", "OEQ">;
def fcmp_ogt   : Compare<fcmp, "OGT">, ComparesBy<"gt", "OGT">;
def fcmp_oge   : Compare<fcmp, "OGE">, ComparesBy<"ge", "OGE">;
def fcmp_olt   : Compare<fcmp, "OLT">, ComparesBy<"lt", "OLT">;
def fcmp_ole   : Compare<fcmp, "OLE">, ComparesBy<"le", "OLE">;
def fcmp_one   : Compare<fcmp, "ONE">;
def fcmp_ord   : Compare<fcmp, "O">;
def fcmp_uno   : Compare<fcmp, "UO">, ComparesBy<"unord", "UO">;
foreach p = ["UEQ", "UGT", "UGE", "ULT", "ULE"] in
  def fcmp_ # !tolower(p) : Compare<fcmp, p>;
def fcmp_une   : Compare<fcmp, "UNE">, ComparesBy<"ne", "UNE">;
def fcmp_true  : Compare<fcmp, "TRUE">;

def cmpxchg   : Instruction<"Atomic", "AtomicCmpXchg", "CMPXCHG", "ATOMIC_CMP_SWAP_WITH_SUCCESS",
                            "G_ATOMIC_CMPXCHG_WITH_SUCCESS">, KeyedOn<1>, ZeroExtends, Weighs<1>;
def atomicrmw : Instruction<"Atomic", "AtomicRMW", "ATOMICRMW">, Weighs<0>;

class Update<string name, string upper = !toupper(name),
             string isd = "ATOMIC_LOAD_" # upper>
    : Variant<atomicrmw, isd, "G_ATOMICRMW_" # upper> {
  let Predicate = "AtomicRMWInst::" # name;
  let Bitcode = "RMW_" # upper;
  let FuzzWeight = 1;
}

def atomicrmw_xchg : Update<"Xchg", "XCHG", "ATOMIC_SWAP">;
foreach k = ["Add", "Sub", "And", "Nand", "Or", "Xor", "FAdd", "FSub", "FMax",
             "FMin", "FMaximum", "FMinimum"] in
  def atomicrmw_ # !tolower(k) : Update<k>;
def atomicrmw_max       : Update<"Max">, SignExtends;
def atomicrmw_min       : Update<"Min">, SignExtends;
def atomicrmw_umax      : Update<"UMax">, ZeroExtends;
def atomicrmw_umin      : Update<"UMin">, ZeroExtends;
def atomicrmw_uinc_wrap : Update<"UIncWrap", "UINC_WRAP">, ZeroExtends;
def atomicrmw_udec_wrap : Update<"UDecWrap", "UDEC_WRAP">, ZeroExtends;
def atomicrmw_usub_cond : Update<"USubCond", "USUB_COND">, ZeroExtends;
def atomicrmw_usub_sat  : Update<"USubSat", "USUB_SAT">, ZeroExtends;

//===----------------------------------------------------------------------===//
// What IR lacks. Each is a pattern of plain IR, in lib/Target/Patterns.cpp.
//===----------------------------------------------------------------------===//

class IntPattern<string isd = "", string gisel = "">
    : Operation<"Integer", isd, gisel> {
  let Operands = ["Value", "Value"];
  let LaneWise = true;
}

// GlobalISel has an opcode for the high half alone.
def umul_lohi  : IntPattern<"UMUL_LOHI", "G_UMULH">, GivesTwo, ZeroExtends;
def smul_lohi  : IntPattern<"SMUL_LOHI", "G_SMULH">, GivesTwo, SignExtends;
def umul_high  : IntPattern<"MULHU", "G_UMULH">, Within<"umul_lohi">, ZeroExtends;
def smul_high  : IntPattern<"MULHS", "G_SMULH">, Within<"smul_lohi">, SignExtends;
// The first operand is the signed one.
def sumul_high : IntPattern;
let TwoTypes = true in {
  def umul_wide : IntPattern, ZeroExtends;
  def smul_wide : IntPattern, SignExtends;
}
let ReportsOverflow = true, KeyOperand = 0 in {
  def uadd_carry : IntPattern<"UADDO_CARRY", "G_UADDE">, Takes<2, ["Carry"]>, GivesTwo, ZeroExtends;
  def usub_carry : IntPattern<"USUBO_CARRY", "G_USUBE">, Takes<2, ["Carry"]>, GivesTwo, ZeroExtends;
}
def udivrem : IntPattern<"UDIVREM", "G_UDIVREM">, Takes<1, ["Divisor"]>, GivesTwo, Divides, ZeroExtends;
def sdivrem : IntPattern<"SDIVREM", "G_SDIVREM">, Takes<1, ["Divisor"]>, GivesTwo, Divides, SignExtends;
// The amount is taken modulo the width.
def rotl  : IntPattern<"ROTL", "G_ROTL">;
def rotr  : IntPattern<"ROTR", "G_ROTR">;
def splat : Operation<"Vector", "SPLAT_VECTOR", "G_SPLAT_VECTOR">;

//===----------------------------------------------------------------------===//
// Integer intrinsics
//===----------------------------------------------------------------------===//

class Intrinsic<string kind, string isd = "", string gisel = "",
                string prefix = ""> : Operation<kind, isd, gisel> {
  let IRName = "llvm." # prefix # !subst("_", ".", NAME);
}
class Experimental<string kind, string isd = "", string gisel = "">
    : Intrinsic<kind, isd, gisel, "experimental.">;
class PerLane<string kind, string isd, string gisel = "G_" # isd>
    : Intrinsic<kind, isd, gisel> {
  let LaneWise = true;
}
class IntIntrinsic<string isd = !toupper(NAME), string gisel = "G_" # isd>
    : PerLane<"Integer", isd, gisel>, Weighs<4> {
  let Operands = ["Value", "Value"];
}

def abs        : IntIntrinsic, Takes<1, ["Flag"]>, SignExtends;
def smin       : IntIntrinsic, SignExtends, HasIdentity<"SignedMax">;
def smax       : IntIntrinsic, SignExtends, HasIdentity<"SignedMin">;
def umin       : IntIntrinsic, ZeroExtends, HasIdentity<"AllOnes">;
def umax       : IntIntrinsic, ZeroExtends, HasIdentity<"Zero">;
def scmp       : IntIntrinsic, SignExtends, KeyedOn<0>;
def ucmp       : IntIntrinsic, ZeroExtends, KeyedOn<0>;
def ctpop      : IntIntrinsic, Takes<1>, ZeroExtends, InRuntime<"popcount", "CTPOP", ["I32", "I64", "I128"]>;
def ctlz       : IntIntrinsic, Takes<1, ["Flag"]>, ZeroExtends, InRuntime<"clz", "CTLZ", ["I32", "I64", "I128"]>;
def cttz       : IntIntrinsic, Takes<1, ["Flag"]>, InRuntime<"ctz">;
def bswap      : IntIntrinsic, Takes<1>, InRuntime<"bswap">;
def bitreverse : IntIntrinsic, Takes<1>;
def fshl       : IntIntrinsic, Takes<3>;
def fshr       : IntIntrinsic, Takes<3>;
def clmul      : IntIntrinsic<"CLMUL", "">;

foreach s = ["s", "u"] in let Extension = !if(!eq(s, "s"), "Sign", "Zero") in {
  foreach o = ["add", "sub"] in
    def s # o # _sat : IntIntrinsic<!toupper(s # o) # "SAT">;
  def s # shl_sat : IntIntrinsic<!toupper(s) # "SHLSAT">, Shifts;
  foreach o = ["add", "sub", "mul"] in
  let ReportsOverflow = true,
      PartOf = !if(!and(!eq(s, "u"), !ne(o, "mul")), s # o # "_carry", "none") in
    def s # o # _with_overflow : IntIntrinsic<!toupper(s # o) # "O">, KeyedOn<0>, GivesTwo;
  foreach o = ["mul", "div"] in
  let Padding = !if(!eq(o, "div"), "One", "None"),
      Operands = ["Value", !if(!eq(o, "div"), "Divisor", "Value"), "Scale"] in {
    let TrapsOnOverflow = true in
    def s # o # _fix : IntIntrinsic<!toupper(s # o) # "FIX">;
    def s # o # _fix_sat : IntIntrinsic<!toupper(s # o) # "FIXSAT">;
  }
}

def ptrmask : Intrinsic<"Other", "", "G_PTRMASK">, KeyedOn<1>, Weighs<1>;

//===----------------------------------------------------------------------===//
// Floating-point intrinsics
//===----------------------------------------------------------------------===//

class FloatIntrinsic<string isd = "F" # !toupper(NAME), string gisel = "G_" # isd>
    : PerLane<"Float", isd, gisel> {
  let Operands = ["Value"];
}

def fabs       : FloatIntrinsic<"FABS">, InLibC<"fabs", "">;
def copysign   : FloatIntrinsic, Takes<2>, InLibC<"copysign">;
def canonicalize : FloatIntrinsic;
def is_fpclass : FloatIntrinsic<"IS_FPCLASS">, Takes<1, ["Classes"]>, KeyedOn<0>;
def sqrt       : FloatIntrinsic, InLibC<"sqrt">;
def fma        : FloatIntrinsic<"FMA">, Takes<3>, InLibC<"fma">;
def fmuladd    : FloatIntrinsic<"FMULADD", "">, Takes<3>;
def minnum     : FloatIntrinsic, Takes<2>, HasIdentity<"QuietNaN">, InLibC<"fmin">;
def maxnum     : FloatIntrinsic, Takes<2>, HasIdentity<"QuietNaN">, InLibC<"fmax">;
def minimum    : FloatIntrinsic, Takes<2>, HasIdentity<"PositiveInfinity">, InLibC<"fminimum">;
def maximum    : FloatIntrinsic, Takes<2>, HasIdentity<"NegativeInfinity">, InLibC<"fmaximum">;
def minimumnum : FloatIntrinsic, Takes<2>, HasIdentity<"QuietNaN">, InLibC<"fminimum_num">;
def maximumnum : FloatIntrinsic, Takes<2>, HasIdentity<"QuietNaN">, InLibC<"fmaximum_num">;
foreach f = ["floor", "ceil", "rint", "nearbyint"] in
  def f : FloatIntrinsic, InLibC<f>;
def ftrunc     : FloatIntrinsic<"FTRUNC", "G_INTRINSIC_TRUNC">, Spelt<"llvm.trunc">, InLibC<"trunc">;
def round      : FloatIntrinsic<"FROUND", "G_INTRINSIC_ROUND">, InLibC<"round">;
def roundeven  : FloatIntrinsic<"FROUNDEVEN", "G_INTRINSIC_ROUNDEVEN">, InLibC<"roundeven">;
def ldexp      : FloatIntrinsic, Takes<1, ["Exponent"]>, InLibC<"ldexp">;
def frexp      : FloatIntrinsic, KeyedOn<0>, GivesTwo, InLibC<"frexp">;
def modf       : FloatIntrinsic, KeyedOn<0>, GivesTwo, InLibC<"modf">;
def powi       : FloatIntrinsic, Takes<1, ["Exponent"]>, InRuntime<"powi", "POWI", LibcallFloats>, Weighs<1>;
def arithmetic_fence : FloatIntrinsic<"ARITH_FENCE", "">, Weighs<1>;

class Transcendental<string gisel = "G_F" # !toupper(NAME)>
    : PerLane<"Transcendental", "F" # !toupper(NAME), gisel>, InLibC<NAME>,
      Weighs<1> {
  let Operands = ["Value"];
}

foreach f = ["sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh",
             "cosh", "tanh", "pow", "exp", "exp2", "exp10", "log", "log2",
             "log10"] in
  def f : Transcendental, Takes<!if(!or(!eq(f, "atan2"), !eq(f, "pow")), 2, 1)>;
def sincos   : Transcendental, KeyedOn<0>, GivesTwo;
let FuzzWeight = 0 in
def sincospi : Transcendental<"">, KeyedOn<0>, GivesTwo;

class Converts<string isd, string gisel> : PerLane<"Conversion", isd, gisel>;

def fptosi_sat    : Converts<"FP_TO_SINT_SAT", "G_FPTOSI_SAT">;
def fptoui_sat    : Converts<"FP_TO_UINT_SAT", "G_FPTOUI_SAT">;
def lround        : Converts<"LROUND", "G_LROUND">, InLibC<"lround">;
def llround       : Converts<"LLROUND", "G_LLROUND">, InLibC<"llround">;
def lrint         : Converts<"LRINT", "G_INTRINSIC_LRINT">, InLibC<"lrint">;
def llrint        : Converts<"LLRINT", "G_INTRINSIC_LLRINT">, InLibC<"llrint">;
def fptrunc_round : Converts<"FPTRUNC_ROUND", "G_INTRINSIC_FPTRUNC_ROUND">;
def convert_from_fp16 : Converts<"FP16_TO_FP", "">, Weighs<1>;
def convert_to_fp16   : Converts<"FP_TO_FP16", "">, Weighs<1>;

//===----------------------------------------------------------------------===//
// Vector and memory intrinsics
//===----------------------------------------------------------------------===//

class Reduction<Operation base, string isd>
    : Intrinsic<"Reduction", "VECREDUCE_" # isd, "G_VECREDUCE_" # isd, "vector."> {
  let Base = base;
  let KeyOperand = 0;
  let Extension = base.Extension;
  let Identity = base.Identity;
  let Padding = base.Identity;
}

foreach o = [add, mul, and, or, xor, smin, smax, umin, umax] in
  def reduce_ # o : Reduction<o, !toupper(!cast<string>(o))>;
def reduce_fadd     : Reduction<fadd, "SEQ_FADD">, KeyedOn<1>;
def reduce_fmul     : Reduction<fmul, "SEQ_FMUL">, KeyedOn<1>;
def reduce_fmin     : Reduction<minnum, "FMIN">;
def reduce_fmax     : Reduction<maxnum, "FMAX">;
def reduce_fminimum : Reduction<minimum, "FMINIMUM">;
def reduce_fmaximum : Reduction<maximum, "FMAXIMUM">;

// Which lanes these add together is unspecified.
let KeyOperand = 1, FuzzWeight = 0 in {
  let Base = add in
  def partial_reduce_add  : Intrinsic<"Vector", "PARTIAL_REDUCE_UMLA", "", "vector.">;
  let Base = fadd in
  def partial_reduce_fadd : Intrinsic<"Vector", "PARTIAL_REDUCE_FMLA", "", "vector.">;
}

def vscale              : Intrinsic<"Vector", "VSCALE", "G_VSCALE">;
def stepvector          : Intrinsic<"Vector", "STEP_VECTOR", "G_STEP_VECTOR">;
def vector_insert       : Intrinsic<"Vector", "INSERT_SUBVECTOR", "G_INSERT_SUBVECTOR">;
def vector_extract      : Intrinsic<"Vector", "EXTRACT_SUBVECTOR", "G_EXTRACT_SUBVECTOR">;
def vector_reverse      : Intrinsic<"Vector", "VECTOR_REVERSE">;
def vector_splice_left  : Intrinsic<"Vector", "VECTOR_SPLICE_LEFT">;
def vector_splice_right : Intrinsic<"Vector", "VECTOR_SPLICE_RIGHT">;
foreach n = 2...8 in let FuzzWeight = 1 in {
  def vector_interleave # n   : Intrinsic<"Vector", "VECTOR_INTERLEAVE">;
  def vector_deinterleave # n : Intrinsic<"Vector", "VECTOR_DEINTERLEAVE">, KeyedOn<0>;
}
def get_active_lane_mask : Intrinsic<"Vector", "GET_ACTIVE_LANE_MASK">, ZeroExtends;
def vector_compress      : Experimental<"Vector", "VECTOR_COMPRESS", "G_VECTOR_COMPRESS">;
def vector_match         : Experimental<"Vector">, KeyedOn<0>, ZeroExtends;
def cttz_elts            : Experimental<"Vector">, KeyedOn<0>, ZeroExtends;
def vector_extract_last_active : Experimental<"Vector", "VECTOR_FIND_LAST_ACTIVE">, KeyedOn<0>;
def get_vector_length    : Experimental<"Vector">, KeyedOn<0>, ZeroExtends, Weighs<1>;
let FuzzWeight = 0 in {
  def loop_dependence_raw_mask : Intrinsic<"Vector", "LOOP_DEPENDENCE_RAW_MASK">;
  def loop_dependence_war_mask : Intrinsic<"Vector", "LOOP_DEPENDENCE_WAR_MASK">;
  def matrix_transpose         : Intrinsic<"Vector">;
  def matrix_multiply          : Intrinsic<"Vector">;
  def matrix_column_major_load  : Intrinsic<"Memory">;
  def matrix_column_major_store : Intrinsic<"Memory">, KeyedOn<0>;
  foreach o = [add, uadd_sat, umax, umin] in let Base = o in
    def vector_histogram_ # o : Experimental<"Memory", "EXPERIMENTAL_VECTOR_HISTOGRAM">, KeyedOn<1>;
}

def masked_load          : Intrinsic<"Memory", "MLOAD">;
def masked_store         : Intrinsic<"Memory", "MSTORE">, KeyedOn<0>;
def masked_gather        : Intrinsic<"Memory", "MGATHER">;
def masked_scatter       : Intrinsic<"Memory", "MSCATTER">, KeyedOn<0>;
def masked_expandload    : Intrinsic<"Memory">;
def masked_compressstore : Intrinsic<"Memory">, KeyedOn<0>;

// Rules name these by the type of their length.
let KeyOperand = 2, Extension = "Zero" in {
  foreach f = ["memcpy", "memmove", "memset"] in {
    def f : Intrinsic<"Memory", "", "G_" # !toupper(f)>, InLibC<f, "">;
    def f # _element_unordered_atomic : Intrinsic<"Memory">, Weighs<0>;
  }
  def memcpy_inline  : Intrinsic<"Memory", "", "G_MEMCPY_INLINE">;
  def memset_inline  : Intrinsic<"Memory">;
  def memset_pattern : Experimental<"Memory">;
}

//===----------------------------------------------------------------------===//
// Predicated and constrained forms. Each takes its traits from its base.
//===----------------------------------------------------------------------===//

class FormOf<string kind, Operation base, string isd, string gisel, string prefix>
    : Intrinsic<kind, isd, gisel, prefix> {
  let Base = base;
  let LaneWise = base.LaneWise;
  let TwoTypes = base.TwoTypes;
  let KeyOperand = base.KeyOperand;
  let Extension = base.Extension;
  let Padding = base.Padding;
  let Identity = base.Identity;
  let FuzzWeight = !if(base.FuzzWeight, 1, 0);
}

class Predicated<Operation base, string isd = base.ISD>
    : FormOf<"Predicated", base, "VP_" # isd, "", "">;
class NewlyPredicated<Operation base>
    : FormOf<"Predicated", base, "EXPERIMENTAL_" # !toupper(NAME), "", "experimental.">;

foreach o = [add, sub, mul, udiv, sdiv, urem, srem, shl, lshr, ashr, and, or,
             xor, abs, smin, smax, umin, umax, ctpop, ctlz, cttz, bswap,
             bitreverse, fshl, fshr, sadd_sat, uadd_sat, ssub_sat, usub_sat,
             fadd, fsub, fmul, fdiv, frem, fneg, fabs, copysign, is_fpclass,
             fma, fmuladd, minnum, maxnum, minimum, maximum, floor, ceil,
             rint, nearbyint, round, roundeven, lrint, llrint, trunc, zext,
             sext, fptoui, fptosi, uitofp, sitofp, fptrunc, fpext, select, load,
             store] in
  def vp_ # o : Predicated<o>;
def vp_icmp        : Predicated<icmp>, Weighs<1>;
def vp_fcmp        : Predicated<fcmp>, Weighs<1>;
def vp_sqrt        : Predicated<sqrt, "SQRT">;
def vp_roundtozero : Predicated<ftrunc, "FROUNDTOZERO">;
def vp_ptrtoint    : Predicated<ptrtoint, "PTRTOINT">;
def vp_inttoptr    : Predicated<inttoptr, "INTTOPTR">;
def vp_merge       : Predicated<select, "MERGE">;
def vp_gather      : Predicated<masked_gather, "GATHER">;
def vp_scatter     : Predicated<masked_scatter, "SCATTER">;
def vp_cttz_elts   : Predicated<cttz_elts, "CTTZ_ELTS">;
def vp_load_ff     : Predicated<load, "LOAD_FF">, KeyedOn<1>, Weighs<0>;
foreach r = [reduce_add, reduce_mul, reduce_and, reduce_or, reduce_xor,
             reduce_smin, reduce_smax, reduce_umin, reduce_umax, reduce_fadd,
             reduce_fmul, reduce_fmin, reduce_fmax, reduce_fminimum,
             reduce_fmaximum] in
  def vp_ # r : Predicated<r, !subst("VECREDUCE", "REDUCE", r.ISD)>, KeyedOn<1>;
def vp_reverse       : NewlyPredicated<vector_reverse>;
def vp_splice        : NewlyPredicated<vector_splice_left>;
def vp_strided_load  : NewlyPredicated<masked_gather>;
def vp_strided_store : NewlyPredicated<masked_scatter>;

class Constrained<Operation base, string isd = "STRICT_" # base.ISD,
                  string gisel = "">
    : FormOf<"Constrained", base, isd, gisel, "experimental."> {
  let LibCall = base.LibCall;
  let InCLibrary = base.InCLibrary;
  let FuzzWeight = !if(!eq(base.Kind, "Transcendental"), 0, 1);
}

foreach o = [fadd, fsub, fmul, fdiv, frem, fma, sqrt, ldexp] in
  def constrained_ # o : Constrained<o, "STRICT_" # o.ISD, "G_STRICT_" # o.ISD>;
foreach o = [fptoui, fptosi, uitofp, sitofp, fptrunc, fpext, minnum, maxnum,
             minimum, maximum, floor, ceil, rint, nearbyint, round, roundeven,
             lround, llround, lrint, llrint, powi, sin, cos, tan, asin, acos,
             atan, atan2, sinh, cosh, tanh, pow, exp, exp2, log, log2, log10] in
  def constrained_ # o : Constrained<o>;
def constrained_trunc   : Constrained<ftrunc>;
def constrained_fmuladd : Constrained<fmuladd, "">;
def constrained_fcmp    : Constrained<fcmp, "STRICT_FSETCC">;
def constrained_fcmps   : Constrained<fcmp, "STRICT_FSETCCS">;

#endif // MVTKIT_OPERATIONS_TD
