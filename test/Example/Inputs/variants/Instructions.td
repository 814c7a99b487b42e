// Follows the example's instructions.

foreach name = ["no-ashr", "few-predicates", "no-select", "no-sub", "by-one", "carries", "vectors"] in
  def Feature # !subst("-", "", name) : SubtargetFeature<name, "IsVariant", "true", name>;

def WithCarry : SDTypeProfile<2, 3, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>,
                                     SDTCisVT<3, i32>, SDTCisVT<4, i32>]>;
class Carrying<string node, string text>
    : Inst<(outs GPR:$d, GPR:$out), (ins GPR:$a, GPR:$b, GPR:$in), text # " # " # NAME,
           [(set GPR:$d, GPR:$out, (SDNode<node, WithCarry> GPR:$a, GPR:$b, GPR:$in))]> {
  let Constraints = "@earlyclobber $d,@earlyclobber $out";
}
def ADDC : Carrying<"ISD::UADDO_CARRY",
    "add x31, $a, $b; sltu $out, x31, $a; add $d, x31, $in; sltu x31, $d, x31; or $out, $out, x31">;
def SUBC : Carrying<"ISD::USUBO_CARRY",
    "sub x31, $a, $b; sltu $out, $a, $b; sub $d, x31, $in; sltu x31, x31, $in; or $out, $out, x31">;
let Constraints = "@earlyclobber $d" in
def ROTL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b),
                "neg x31, $b; srl x31, $a, x31; sll $d, $a, $b; or $d, $d, x31 # ROTL",
                [(set GPR:$d, (rotl GPR:$a, GPR:$b))]>;
let Constraints = "@earlyclobber $d" in
def DIVREM : Inst<(outs GPR:$d, GPR:$r), (ins GPR:$a, GPR:$b),
                  "divu $d, $a, $b; remu $r, $a, $b # DIVREM",
                  [(set GPR:$d, GPR:$r, (udivrem GPR:$a, GPR:$b))]>;

let Namespace = "Acorn" in
foreach N = 1...8 in
  def V # N : Register<"v" # N>;
def VR : RegisterClass<"Acorn", VRTypes, 128, (sequence "V%u", 1, 8)>;

defvar Four = ".option arch, +v; vsetivli x0, 4, e32, m1, ta, ma; ";
foreach op = [add, sub, and, or, xor] in
  def V # op : Inst<(outs VR:$d), (ins VR:$a, VR:$b),
                    Four # "v" # !cast<string>(op) # ".vv $d, $a, $b",
                    [(set VR:$d, (op VR:$a, VR:$b))]>;
def VSUM : Inst<(outs GPR:$d), (ins VR:$a),
                Four # "vmv.v.i v0, 0; vredsum.vs v0, $a, v0; vmv.x.s $d, v0",
                [(set GPR:$d, (vecreduce_add VR:$a))]>;
def VMV : Inst<(outs VR:$d), (ins VR:$a, simm12:$unused), Four # "vmv.v.v $d, $a">;
def VLE : Inst<(outs VR:$d), (ins GPR:$base, simm12:$offset),
               Four # "addi x31, $base, $offset; vle32.v $d, (x31)",
               [(set VR:$d, (load (address GPR:$base, simm12:$offset)))]>;
def VSE : Inst<(outs), (ins VR:$a, GPR:$base, simm12:$offset),
               Four # "addi x31, $base, $offset; vse32.v $a, (x31)",
               [(store VR:$a, (address GPR:$base, simm12:$offset))]>;
