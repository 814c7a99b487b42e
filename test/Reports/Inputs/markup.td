include "mvtkit/targets/simd128.td"

def Odd : Feature<"odd", "one |\ntwo">;
def Markup : DerivedTarget<"markup", Simd128> {
  let Description = "</script><b id=\"x\">*a* | {{data}} & [b](c) é";
  let Features = [Odd];
}
