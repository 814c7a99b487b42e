// Follows the example's table, which is renamed Plain. Each feature makes it
// another machine.

def NoAShr : Feature<"no-ashr">;
def FewPredicates : Feature<"few-predicates">;
def NoSelect : Feature<"no-select">;
def NoSub : Feature<"no-sub">;
def ByOne : Feature<"by-one">;
def Carries : Feature<"carries">;
def Vectors : Feature<"vectors">;

def Acorn : DerivedTarget<"acorn", Plain> {
  let Registers = [
    RegisterFile<"GPR", [i32]>,
    RegisterFile<"VR", [v4i32], when = [Vectors], only = [load, store, add, sub, and, or, xor]>
  ];
  let Rules = [
    Expand<[ashr], [i32], when = [NoAShr]>,
    Expand<[icmp_ne, icmp_slt], [i32], when = [FewPredicates]>,
    Expand<[select], [i32], when = [NoSelect]>,
    Expand<[sub], [i32], when = [NoSub]>,
    Expand<[shl, lshr, ashr], [i32], when = [ByOne]>,
    Legal<[shl, lshr], [i32], constant = [1, 8], when = [ByOne]>,
    Legal<[uadd_carry, usub_carry, rotl, udivrem], [i32], when = [Carries]>,
    Expand<[extractelement, insertelement, shufflevector], [v4i32], when = [Vectors]>,
    Legal<[reduce_add], [v4i32], when = [Vectors]>
  ];
}
