; A carry-less product in memory ends in time on a table that hardly shifts.
; RUN: split-file %s %t
; RUN: mvt fuzz --target %t/table.json --replay %t/case.ll

;--- case.ll
target datalayout = "E-p:32:32-i64:64-i128:128-f128:64-n32-S64"
target triple = "sparc-unknown-linux-gnu"

; Function Attrs: vscale_range(4,4)
define void @test(ptr %0) #0 {
  %B = mul nuw i4488 2469337936095780474390842215483343831753655926627201033652954726531354631095926373442081969802798918700817789375969758670363693327018913464540922691434619230880021424213647583481253267590362343807859869607971532802694404773036396574189091520059759022344569806013104143817598417276144078015329236245295672920895127236422698602789655694969824130371883546494750950770577582861056037824944762089238469904272554961012444698453385280377482399533682836535165101989842240454549516450964043471628980783574531411066236797339033211482391543931260784475785348626224686224878131973396943722471973271944270583254762714114411380549051430449304562063378879961110938379702094112691725510131423902324962835818979941124833618050614845099885933341008587010467990809687559187224056262430200796068625990189105833423109831514096924235967270196926676832732310124139578766046397912125883169062628826627028885206599878581408951189278574855463258660885253648813384372886837436306751885147589429774802100709021976400229774336280000730397580431793931823035209586427662127643929854214472439199612315867497850626194601559017437699050934279488342743163776918047224631033464495163605565445105502452265550053072658949179340519370027495573497018244102799583521726638629598911193481201222394111954564465155400924716877228152879591894095026681072704370432108744393437780112838715926052865, -3275458262893070960087544281602837078311460385729810339454430871776136114670170052928370685813270513648151472526129778741393095429452776214614332224933572683011452748547959756476723092801580805838398630586081463111067829186698169379287660538623676338904984982238025039239582604067176508772648588672039748847123209046180781326026369098729189893413483318185308577955439484643044602890265176451268020301688724985943434280281633487031115279507085479593454178081784795672458873597269497695825089587996178443306053535023076749702853219665528087755676131598328390612778245335444747427297419081591024801945557691090836570474788109030020670941317125651492788890888479711104330791424518488956687231538052786730636379244271781963111791315237491456981230271225144777082919548670433486175550805453534603828952186111862490944207434740789247839610557124149868042163381843751525544447702534138524110349143534902406488125654951826442455801497798911663097511330582812019200479164737976652425475269429608282203905919880038285391643894325983143933599290704173696946414444391500877192016284964655691825997300532250210620755451588912478832328338342005806486338809674724054778363953943277885510294827943516133100370019058538540821257278679906018075290330644436385197454374078435648872001424555330358001675706282478140844615687233272008276766804179322466694820545327937983290
  %2 = getelementptr inbounds i8, ptr %0, i32 16
  %3 = load i4488, ptr %2, align 16
  %4 = call i4488 @llvm.clmul.i4488(i4488 %B, i4488 %3)
  %5 = zext i4488 %B to i8192
  %6 = getelementptr inbounds i8, ptr %0, i32 584
  store i8192 %5, ptr %6, align 8
  %7 = getelementptr inbounds i8, ptr %0, i32 1616
  store i4488 %4, ptr %7, align 16
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i4488 @llvm.clmul.i4488(i4488, i4488) #1

attributes #0 = { vscale_range(4,4) }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!mvt.inputs = !{!0}

!0 = !{i32 4, !"3844B532B0809BEE54E60F0EF3C551A1FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEF1897B8A79412510F509E58CB8DA69EBA067D24CD9F9EA91D5D40DBA643B5BC97BE21ADD1729B23153FC3107E1C5BEC36A6274BDDB8E0A5B27C1DB397D5F026C33ED7316DCCFA9828C40925636EAB5F94126EF7FBE6C1F8DAF834F7F26A4B4FC2C5AD2041D3C61FCAD7476496763FE856C43D2D64BB08BD6326D81A55B4BF97D7CE4212B96B404C8832FAED60A8C0C4776620CA4F15BA7B0088BC0C4590D4C6E7834385BF8C2BEEE7BB3E97323421BAE6FE17766756E55761FC35BAD0684EB5502632FC4FFB19FD883B9E89220E685A907EE8CAF5F25362F08DB2DD89B67E8ED68E1F15A98E0069063CBD1238AFEBB2B74B62428A672C1D0B883AA66E693F66108F37938A80383B9E9D114A2EEBAFD46F4F9E0A3A97CA58AB949ACA32E40449495DA2CDE6DC67CBB1CDD625A81B5665728D1419BAE474CD15F534AD14F746E12817B4A247DE7E6A0B4E772B56A9BF9F3E97D10DFAC9E81D15E4D4926C12A980770859E25F0A5267720026C638B64FF99326DDD4D30C8B0EBFACA8254CC19C636600C6EF9022C7284EA486D6798CB77C8A16E510DC39B29CBD7A403AE1CB9B91C1A604406DA2F823EF749A06BC9BB002E97FE41B08EBF28C88737954FD92E49897491EB62731F08DD93CBB72D8AAB526C76370E06BC5405767535A90D1FC58E640ED7717CEB556203B96E053487EE98A3EC519B53B2F4DC430E3444143318BB07112587C36930AFEC9A26F456AA8313F6D2D6F869AB0F9BCD24A17B015CF5E631CA6CC8DED6B70DD444207BA89E95640E65134A1AF2D47A38CFAD5FBAE051B3A481349CC6198FD65F928FBEEFB872A3A119CC01A07ED1D1EB588158A9A4CCFD2163BFDA1724C35760BCA1956173A1BEE3083372EAC643E8BB2BEF13EDBD70F52E022F5F88CDEE52F89EE50CB955A844AA4378711C54B7CAAACB471ECF3935F3B3106374FEBB24B6F32076248BAA8B2B658CD74A257EE433820A823DF08DB1769D96AE35B66C78FA4900BCCFF0239AA03AD0C4CC87D85B46B14F98146683FE7AFC88735B91A947DE3167CB7B810107CE52335B63160968B6CD33ABB3AFC2F98BD627B9C47779C062901A6448F6031D989B66241795515800B6982C0C09C116A27457B2320A9E690273BFAAD3B1271B645A77FC98BFBB3071DD644E87C8EAB20094428C8BBF6338844AFEADC4FBC97EF4EC30EBE73D494AEFF2BB01DF746DE8C629A075FEC3E61C143D719543B156D74006FC284D2A3E0D80B508C4BB1E751F8C812ACFE08D710691570D5D3AF60F2FF58EFC03775B0B1508D3240F6D5B8E06DBC62944D131D40E0C4DBE379DBFE92153F1E3F03089F0242AE8D7FEA036E584A41972C5ECF78DBF88292F7D68905C09ACBDE290D40A09CB00F66166EE1158D12A26DEBE95ADC7151DD29A23C499B7C8E9D2A20DD90F319EF9E15108909B2F8D1EB42D28740364DD1152A28D61B099422B6DA562EF815A7E4AD691890B3142A71E90D8058BA44048372F9839B198F2BE12B364559911DEA6418137511D662B6C8568D3D8EA3847232678CA77EE364DA75900001C035E21D6423F82FB57368D2A5BD7E4B8D19920E16D157F7C17AD6B50BAAFDDEB023210E697ADC567C5FB2DA7CFBCF9365D88B0BFC3D6C0312D225A914C949DB9481BBD12915947896BDAE8A40FD1A93AFC7ADF2E0587F7E3B473804D4503EBC185D17F78CAB3B11B24039F050979E96AA69B94726514F3EE3E590432E970BB7487986243C3E42824144A7E08F385B6D7C2E0826B2F4851D677B150F244BA7A689A781AF4EC767DB0C8BE06431A87AF1DB5102BEA39057EF9790BFB19E1950A471E644908A02F51B88565BB44EACFBF5D4DF0AB2AB215952FF4C5596F511BECC5AEB2B7E5CCEC3528FB1A320DE173181B39F76A44ECF28ADEADF7655CF742F4830D7E78DFB12B9FB2171CEC02FF1F2266C6764B3F4DE1E9408D2303340EBB49F0CD420746E54D15B6B4290134BD6E37D7A887AFF5B79A67F89DF8518510769AA2BF2BE5EE1DE9FCD68C75A005691AF36A619D478B1D92A2C63559C711DF77BB591739720F4C4F623BD7FCAC322DECA1A4E3953B0E0E3F90260CD97AFDDE593F04A6F15524E74BCF29639DA8D42587CB120BCE15A8A41598C169666D15A74AB50B65D5011317F8005675CA2F996ADA0EFD7D3EFB5CAC76FC6B13347F00A01C72DC765FC472E0C6913F7B30386372AC925A8505907AF5B4701B428B2FB7C1EDB93230475667C16ECB49BA27E24423F45F4634E5F01F32BE3C84C62B38271F233AB7883B17E51C862FD2FE61033CF051C386A2FCEE4E4A3CE919310827639D350DF89122CEFBFD96037A9CD4E3AB49929FD70FB1ABB77B7CB3FD3CDF1C42E061B655C07BB2D20196574930FE4B22A2433B12BE1C7D8A2C358A0517C34B48BD216B48663840B7B13EBA3FAAAB3F9F18B4D8638E50A57AE05E2B35A0D7B24B5DE6911743BBD67FEBBC6FC3A415648287F1E5DC105BCD17ED6FEF2968B5CC4778BB55CB9150B8AC947651E0C67B7B1C2C9A689B3627AF8D480E3A123919D4EBFECF3836F4E1D4C450AA2D1628CFB7610F14DEB54A065303A549BCCC804ECA65009B36AA6FF47920D14C5AB6B03199867495267C7DDBC351AC10858E48CAB7E023291FE432680D6C391CE89F50B0B991C10BBA445B08E24D0787B74CF36988ECDE7091E20B015383F4D80A6D296198E834887E7DDF40538409CFA9516C6385D625D816CA084A9CE9C6FEDB1AB986D8F82E125E3420933EA1F634F1A667325B865CBAA03CF40C98D2BF25F37D0C9AEE5F59AE04769E792DF0331EFDFB7E9461A6418F7F24EEC4EBA354673A79AA0876E35740632FF2937E405B2D5FE878754FCE1328DBA352BF77BD0423D24BD6A185B1D80D201AB3F60EBB036456436516B533EECA135B56F5FB9DA7A4A8ED65CCEDCD8A0E99A060A4D0"}

;--- table.json
{
  "format": "mvtkit-table",
  "version": 1,
  "name": "random",
  "has_runtime_library": true,
  "has_c_library": true,
  "split_signatures": false,
  "max_argument_registers": 0,
  "max_return_registers": 1,
  "max_inline_lanes": 4,
  "has_atomic_load_store": true,
  "has_unaligned_access": false,
  "has_unaligned_atomics": false,
  "has_fence": true,
  "has_by_val": true,
  "has_struct_ret": true,
  "has_var_args": true,
  "has_dynamic_alloca": true,
  "declares_memory_types": false,
  "stack_alignment": 1,
  "int_bits": 0,
  "compare_bits": 0,
  "max_inline_stores": 0,
  "assumed_vscale": 1,
  "default_preference": "Cheapest",
  "preferences": [
    {
      "prefer": "Widen",
      "types": [
        "v32i128"
      ]
    },
    {
      "prefer": "Scalarize",
      "types": [
        "v5i8"
      ]
    }
  ],
  "registers": [
    {
      "name": "R",
      "types": [
        "i53",
        "v16i8",
        "v8i16",
        "v4i32",
        "v2i64",
        "v32i8",
        "v16i16",
        "v8i32",
        "v4i64"
      ]
    }
  ],
  "rules": [
    {
      "action": "Expand",
      "ops": [
        "select",
        "switch",
        "sub",
        "mul",
        "udiv",
        "sdiv",
        "urem",
        "srem",
        "shl",
        "or",
        "sext",
        "fptosi",
        "sitofp",
        "fptrunc",
        "fpext",
        "ptrtoint",
        "ptrtoaddr",
        "inttoptr",
        "bitcast",
        "icmp_eq",
        "icmp_ne",
        "icmp_ugt",
        "icmp_uge",
        "icmp_ult",
        "icmp_ule",
        "icmp_sgt",
        "icmp_sge",
        "icmp_slt",
        "cmpxchg",
        "atomicrmw_xchg",
        "atomicrmw_add",
        "atomicrmw_sub",
        "atomicrmw_and",
        "atomicrmw_nand",
        "atomicrmw_or",
        "atomicrmw_xor",
        "atomicrmw_fadd",
        "atomicrmw_fsub",
        "atomicrmw_fmax",
        "atomicrmw_fmin",
        "atomicrmw_fmaximum",
        "atomicrmw_fminimum",
        "atomicrmw_max",
        "atomicrmw_min",
        "atomicrmw_umin",
        "atomicrmw_uinc_wrap",
        "atomicrmw_udec_wrap",
        "atomicrmw_usub_cond"
      ],
      "types": [
        "i53"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "and"
      ],
      "types": [
        "v16i8"
      ]
    },
    {
      "action": "Promote",
      "ops": [
        "smul_lohi",
        "sumul_high"
      ],
      "types": [
        "v16i8"
      ],
      "to": "v16i16"
    },
    {
      "action": "Expand",
      "ops": [
        "select",
        "switch",
        "extractelement",
        "shufflevector",
        "add",
        "udiv",
        "sdiv",
        "srem",
        "shl",
        "ashr",
        "or",
        "xor",
        "zext",
        "sext",
        "fptoui",
        "fptosi",
        "sitofp",
        "fptrunc",
        "fpext",
        "ptrtoint",
        "icmp_eq",
        "icmp_ult",
        "icmp_ule",
        "icmp_sgt",
        "icmp_sge",
        "icmp_slt",
        "icmp_sle"
      ],
      "types": [
        "v16i8"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "umul_lohi",
        "umul_high",
        "uadd_carry",
        "udivrem",
        "sdivrem",
        "rotr",
        "splat",
        "abs",
        "umin",
        "umax",
        "scmp",
        "ctpop",
        "ctlz",
        "fshl",
        "sshl_sat",
        "ushl_sat",
        "uadd_with_overflow",
        "umul_with_overflow",
        "umul_fix_sat",
        "fptrunc_round",
        "reduce_and",
        "reduce_or",
        "reduce_smax",
        "reduce_umin",
        "reduce_umax",
        "vector_insert",
        "vector_interleave3",
        "vector_interleave4",
        "vector_interleave6",
        "vector_compress",
        "vector_match",
        "masked_compressstore",
        "vp_add",
        "vp_urem",
        "vp_ashr",
        "vp_or",
        "vp_smin",
        "vp_umax",
        "vp_ctpop",
        "vp_ctlz",
        "vp_bswap",
        "vp_usub_sat",
        "vp_trunc",
        "vp_zext",
        "vp_fptosi",
        "vp_sitofp",
        "vp_select",
        "vp_icmp",
        "vp_inttoptr",
        "vp_merge",
        "vp_gather",
        "vp_scatter",
        "vp_cttz_elts",
        "vp_reduce_or",
        "vp_reduce_xor",
        "vp_reduce_smin",
        "vp_splice",
        "vp_strided_store"
      ],
      "types": [
        "v8i16"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "sumul_high",
        "rotl",
        "bswap",
        "bitreverse",
        "smul_fix",
        "lround",
        "convert_from_fp16",
        "reduce_smin",
        "vscale",
        "vector_deinterleave2",
        "masked_load",
        "vp_srem",
        "vp_smax",
        "vp_fshl",
        "vp_sext"
      ],
      "types": [
        "v8i16"
      ]
    },
    {
      "action": "Promote",
      "ops": [
        "srem",
        "smul_with_overflow",
        "udiv_fix_sat"
      ],
      "types": [
        "v8i16"
      ],
      "to": "v8i32"
    },
    {
      "action": "Expand",
      "ops": [
        "select",
        "switch",
        "extractelement",
        "insertelement",
        "shufflevector",
        "sub",
        "mul",
        "udiv",
        "sdiv",
        "urem",
        "ashr",
        "or",
        "trunc",
        "zext",
        "fptoui",
        "fptosi",
        "uitofp",
        "fptrunc",
        "fpext",
        "ptrtoint",
        "ptrtoaddr",
        "inttoptr",
        "bitcast",
        "icmp_eq",
        "icmp_ne",
        "icmp_ugt",
        "icmp_uge",
        "icmp_ult",
        "icmp_ule",
        "icmp_sgt",
        "icmp_sge",
        "icmp_slt",
        "icmp_sle"
      ],
      "types": [
        "v8i16"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "umul_lohi",
        "smul_lohi",
        "umul_high",
        "smul_high",
        "sumul_high",
        "usub_carry",
        "udivrem",
        "rotl",
        "rotr",
        "abs",
        "smax",
        "umin",
        "umax",
        "scmp",
        "ucmp",
        "ctlz",
        "bswap",
        "fshr",
        "sadd_sat",
        "sshl_sat",
        "smul_with_overflow",
        "smul_fix",
        "smul_fix_sat",
        "uadd_sat",
        "usub_sat",
        "uadd_with_overflow",
        "usub_with_overflow",
        "umul_with_overflow",
        "umul_fix",
        "umul_fix_sat",
        "udiv_fix",
        "udiv_fix_sat",
        "ptrmask",
        "fptosi_sat",
        "fptoui_sat",
        "llround",
        "lrint",
        "llrint",
        "fptrunc_round",
        "convert_from_fp16",
        "reduce_add",
        "reduce_mul",
        "reduce_and",
        "reduce_or",
        "reduce_smax",
        "reduce_umin",
        "reduce_umax",
        "vscale",
        "stepvector",
        "vector_insert",
        "vector_reverse",
        "vector_splice_right",
        "vector_interleave2",
        "vector_deinterleave2",
        "vector_interleave3",
        "vector_deinterleave3",
        "vector_interleave4",
        "vector_deinterleave4",
        "vector_deinterleave5",
        "vector_interleave6",
        "vector_deinterleave7",
        "get_active_lane_mask",
        "vector_compress",
        "vector_match",
        "cttz_elts",
        "vector_extract_last_active",
        "masked_store",
        "masked_scatter",
        "masked_expandload",
        "masked_compressstore",
        "vp_add",
        "vp_sub",
        "vp_udiv",
        "vp_sdiv",
        "vp_urem",
        "vp_srem",
        "vp_shl",
        "vp_lshr",
        "vp_ashr",
        "vp_and",
        "vp_or",
        "vp_xor",
        "vp_abs",
        "vp_umin",
        "vp_umax",
        "vp_ctpop",
        "vp_ctlz",
        "vp_cttz",
        "vp_bswap",
        "vp_fshr",
        "vp_uadd_sat",
        "vp_usub_sat",
        "vp_lrint",
        "vp_zext",
        "vp_fptoui",
        "vp_fptosi",
        "vp_sitofp",
        "vp_fptrunc",
        "vp_fpext",
        "vp_select",
        "vp_icmp",
        "vp_ptrtoint",
        "vp_scatter",
        "vp_reduce_mul",
        "vp_reduce_or",
        "vp_reduce_smin",
        "vp_reduce_smax",
        "vp_reverse",
        "vp_strided_store"
      ],
      "types": [
        "v4i32"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "splat",
        "ctpop",
        "cttz",
        "bitreverse",
        "fshl",
        "clmul",
        "ssub_sat",
        "sdiv_fix",
        "sdiv_fix_sat",
        "lround",
        "convert_to_fp16",
        "reduce_smin",
        "vector_extract",
        "vector_splice_left",
        "vector_interleave8",
        "vector_deinterleave8",
        "get_vector_length",
        "masked_load",
        "masked_gather",
        "vp_smin",
        "vp_smax",
        "vp_bitreverse",
        "vp_ssub_sat",
        "vp_llrint",
        "vp_trunc",
        "vp_sext",
        "vp_uitofp",
        "vp_inttoptr",
        "vp_merge",
        "vp_reduce_add",
        "vp_reduce_and",
        "vp_reduce_xor",
        "vp_reduce_umax",
        "vp_strided_load"
      ],
      "types": [
        "v4i32"
      ]
    },
    {
      "action": "Promote",
      "ops": [
        "sadd_with_overflow"
      ],
      "types": [
        "v4i32"
      ],
      "to": "v4i64"
    },
    {
      "action": "Legal",
      "ops": [
        "smul_lohi",
        "sumul_high",
        "usub_carry",
        "udivrem",
        "sdivrem",
        "rotl",
        "splat",
        "abs",
        "smin",
        "smax",
        "ucmp",
        "ctpop",
        "ctlz",
        "cttz",
        "bswap",
        "bitreverse",
        "fshl",
        "ssub_sat",
        "sshl_sat",
        "sadd_with_overflow",
        "ssub_with_overflow",
        "smul_with_overflow",
        "sdiv_fix",
        "sdiv_fix_sat",
        "usub_sat",
        "ushl_sat",
        "uadd_with_overflow",
        "umul_with_overflow",
        "umul_fix",
        "udiv_fix",
        "ptrmask",
        "fptosi_sat",
        "fptoui_sat",
        "lround",
        "llround",
        "lrint",
        "llrint",
        "convert_from_fp16",
        "convert_to_fp16",
        "reduce_add",
        "reduce_mul",
        "reduce_and",
        "reduce_or",
        "reduce_xor",
        "reduce_smin",
        "reduce_smax",
        "reduce_umin",
        "reduce_umax",
        "vector_insert",
        "vector_splice_right",
        "vector_interleave2",
        "vector_deinterleave2",
        "vector_interleave4",
        "vector_deinterleave4",
        "vector_interleave6",
        "vector_interleave7",
        "vector_deinterleave7",
        "vector_interleave8",
        "vector_deinterleave8",
        "get_active_lane_mask",
        "vector_compress",
        "vector_extract_last_active",
        "get_vector_length",
        "masked_load",
        "masked_store",
        "masked_gather",
        "masked_scatter",
        "masked_compressstore",
        "vp_add",
        "vp_mul",
        "vp_udiv",
        "vp_sdiv",
        "vp_srem",
        "vp_shl",
        "vp_ashr",
        "vp_abs",
        "vp_smin",
        "vp_smax",
        "vp_umax",
        "vp_ctpop",
        "vp_cttz",
        "vp_bswap",
        "vp_fshr",
        "vp_sadd_sat",
        "vp_uadd_sat",
        "vp_ssub_sat",
        "vp_usub_sat",
        "vp_lrint",
        "vp_llrint",
        "vp_trunc",
        "vp_zext",
        "vp_sext",
        "vp_fptoui",
        "vp_uitofp",
        "vp_fpext",
        "vp_icmp",
        "vp_inttoptr",
        "vp_merge",
        "vp_gather",
        "vp_cttz_elts",
        "vp_reduce_add",
        "vp_reduce_mul",
        "vp_reduce_and",
        "vp_reduce_smin",
        "vp_reduce_smax",
        "vp_reduce_umin",
        "vp_reduce_umax",
        "vp_reverse",
        "vp_splice",
        "vp_strided_load",
        "vp_strided_store"
      ],
      "types": [
        "v2i64"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "umul_high",
        "smul_high",
        "rotr",
        "umax",
        "scmp",
        "fshr",
        "clmul",
        "smul_fix_sat",
        "uadd_sat",
        "usub_with_overflow",
        "umul_fix_sat",
        "udiv_fix_sat",
        "fptrunc_round",
        "stepvector",
        "vector_extract",
        "vector_reverse",
        "vector_interleave3",
        "vector_deinterleave3",
        "vector_deinterleave5",
        "masked_expandload",
        "vp_sub",
        "vp_urem",
        "vp_lshr",
        "vp_xor",
        "vp_ctlz",
        "vp_bitreverse",
        "vp_fshl",
        "vp_fptrunc",
        "vp_select",
        "vp_ptrtoint",
        "vp_reduce_or",
        "vp_reduce_xor"
      ],
      "types": [
        "v2i64"
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "extractelement",
        "sdiv",
        "icmp_ugt",
        "icmp_ult"
      ],
      "types": [
        "v2i64"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "umul_lohi",
        "smul_lohi",
        "smul_high",
        "sumul_high",
        "udivrem",
        "sdivrem",
        "rotl",
        "abs",
        "smin",
        "smax",
        "umax",
        "ucmp",
        "ctpop",
        "cttz",
        "bswap",
        "bitreverse",
        "fshl",
        "clmul",
        "sadd_sat",
        "ssub_sat",
        "sshl_sat",
        "sadd_with_overflow",
        "ssub_with_overflow",
        "smul_with_overflow",
        "smul_fix",
        "smul_fix_sat",
        "sdiv_fix",
        "sdiv_fix_sat",
        "uadd_with_overflow",
        "umul_fix",
        "udiv_fix",
        "udiv_fix_sat",
        "fptosi_sat",
        "fptoui_sat",
        "lround",
        "lrint",
        "llrint",
        "convert_to_fp16",
        "reduce_add",
        "reduce_and",
        "reduce_or",
        "reduce_xor",
        "reduce_smin",
        "reduce_smax",
        "reduce_umax",
        "vscale",
        "stepvector",
        "vector_insert",
        "vector_extract",
        "vector_reverse",
        "vector_splice_left",
        "vector_interleave2",
        "vector_deinterleave2",
        "vector_interleave3",
        "vector_deinterleave3",
        "vector_interleave4",
        "vector_deinterleave4",
        "vector_interleave5",
        "vector_deinterleave6",
        "get_active_lane_mask",
        "vector_match",
        "cttz_elts",
        "vector_extract_last_active",
        "masked_load",
        "masked_gather",
        "masked_scatter",
        "masked_expandload",
        "masked_compressstore",
        "vp_add",
        "vp_udiv",
        "vp_sdiv",
        "vp_urem",
        "vp_shl",
        "vp_lshr",
        "vp_or",
        "vp_xor",
        "vp_smin",
        "vp_ctpop",
        "vp_cttz",
        "vp_bswap",
        "vp_bitreverse",
        "vp_fshl",
        "vp_fshr",
        "vp_sadd_sat",
        "vp_usub_sat",
        "vp_lrint",
        "vp_trunc",
        "vp_zext",
        "vp_fptoui",
        "vp_uitofp",
        "vp_sitofp",
        "vp_fptrunc",
        "vp_fpext",
        "vp_icmp",
        "vp_ptrtoint",
        "vp_merge",
        "vp_scatter",
        "vp_cttz_elts",
        "vp_reduce_add",
        "vp_reduce_mul",
        "vp_reduce_and",
        "vp_reduce_xor",
        "vp_reduce_smin",
        "vp_reduce_umin",
        "vp_reduce_umax",
        "vp_reverse",
        "vp_splice",
        "vp_strided_load"
      ],
      "types": [
        "v32i8"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "umul_high",
        "usub_carry",
        "splat",
        "umin",
        "ctlz",
        "fshr",
        "ushl_sat",
        "usub_with_overflow",
        "umul_fix_sat",
        "fptrunc_round",
        "convert_from_fp16",
        "reduce_mul",
        "reduce_umin",
        "vector_deinterleave5",
        "vector_interleave6",
        "vector_deinterleave7",
        "vector_interleave8",
        "vector_deinterleave8",
        "get_vector_length",
        "masked_store",
        "vp_sub",
        "vp_mul",
        "vp_srem",
        "vp_ashr",
        "vp_and",
        "vp_abs",
        "vp_smax",
        "vp_umin",
        "vp_uadd_sat",
        "vp_ssub_sat",
        "vp_llrint",
        "vp_sext",
        "vp_select",
        "vp_inttoptr",
        "vp_gather",
        "vp_reduce_or",
        "vp_strided_store"
      ],
      "types": [
        "v32i8"
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "switch",
        "extractelement",
        "sub",
        "mul",
        "udiv",
        "srem",
        "lshr",
        "and",
        "trunc",
        "zext",
        "sext",
        "fptrunc",
        "ptrtoaddr",
        "icmp_eq",
        "icmp_ne",
        "icmp_ugt",
        "icmp_uge",
        "icmp_ult",
        "icmp_ule",
        "icmp_sge"
      ],
      "types": [
        "v32i8"
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "select",
        "switch",
        "extractelement",
        "insertelement",
        "add",
        "sub",
        "mul",
        "sdiv",
        "urem",
        "srem",
        "shl",
        "lshr",
        "ashr",
        "and",
        "or",
        "xor",
        "trunc",
        "zext",
        "sext",
        "fptoui",
        "fptosi",
        "uitofp",
        "sitofp",
        "fptrunc",
        "fpext",
        "ptrtoint",
        "inttoptr",
        "bitcast",
        "icmp_eq",
        "icmp_ne",
        "icmp_ugt",
        "icmp_uge",
        "icmp_ult",
        "icmp_ule",
        "icmp_sgt",
        "icmp_sge",
        "icmp_slt",
        "icmp_sle"
      ],
      "types": [
        "v16i16"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "umul_lohi",
        "smul_lohi",
        "umul_high",
        "smul_high",
        "sumul_high",
        "uadd_carry",
        "sdivrem",
        "rotl",
        "splat",
        "smax",
        "umin",
        "umax",
        "scmp",
        "ucmp",
        "ctpop",
        "ctlz",
        "cttz",
        "bswap",
        "fshl",
        "fshr",
        "clmul",
        "sadd_with_overflow",
        "ssub_with_overflow",
        "smul_with_overflow",
        "smul_fix_sat",
        "uadd_sat",
        "usub_sat",
        "uadd_with_overflow",
        "umul_with_overflow",
        "umul_fix",
        "umul_fix_sat",
        "udiv_fix",
        "ptrmask",
        "fptosi_sat",
        "llround",
        "lrint",
        "fptrunc_round",
        "convert_from_fp16",
        "convert_to_fp16",
        "reduce_add",
        "reduce_mul",
        "reduce_and",
        "reduce_or",
        "reduce_xor",
        "reduce_smin",
        "reduce_smax",
        "reduce_umin",
        "reduce_umax",
        "vector_reverse",
        "vector_splice_left",
        "vector_splice_right",
        "vector_interleave2",
        "vector_interleave3",
        "vector_deinterleave3",
        "vector_deinterleave4",
        "vector_interleave5",
        "vector_deinterleave5",
        "vector_interleave6",
        "vector_deinterleave6",
        "vector_interleave7",
        "vector_deinterleave7",
        "vector_deinterleave8",
        "get_active_lane_mask",
        "vector_extract_last_active",
        "get_vector_length",
        "masked_load",
        "masked_store",
        "masked_scatter",
        "masked_expandload",
        "vp_add",
        "vp_mul",
        "vp_udiv",
        "vp_sdiv",
        "vp_urem",
        "vp_srem",
        "vp_shl",
        "vp_ashr",
        "vp_or",
        "vp_abs",
        "vp_smin",
        "vp_smax",
        "vp_umin",
        "vp_ctpop",
        "vp_bswap",
        "vp_fshl",
        "vp_fshr",
        "vp_sadd_sat",
        "vp_uadd_sat",
        "vp_lrint",
        "vp_llrint",
        "vp_trunc",
        "vp_zext",
        "vp_sext",
        "vp_uitofp",
        "vp_sitofp",
        "vp_fptrunc",
        "vp_select",
        "vp_icmp",
        "vp_inttoptr",
        "vp_merge",
        "vp_scatter",
        "vp_cttz_elts",
        "vp_reduce_add",
        "vp_reduce_mul",
        "vp_reduce_and",
        "vp_reduce_xor",
        "vp_reduce_smin",
        "vp_reduce_smax",
        "vp_reduce_umin",
        "vp_reduce_umax",
        "vp_reverse",
        "vp_strided_load",
        "vp_strided_store"
      ],
      "types": [
        "v8i32"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "usub_carry",
        "udivrem",
        "rotr",
        "abs",
        "smin",
        "bitreverse",
        "sadd_sat",
        "sshl_sat",
        "smul_fix",
        "sdiv_fix",
        "sdiv_fix_sat",
        "usub_with_overflow",
        "udiv_fix_sat",
        "fptoui_sat",
        "lround",
        "llrint",
        "vscale",
        "stepvector",
        "vector_insert",
        "vector_deinterleave2",
        "vector_interleave4",
        "vector_interleave8",
        "vector_compress",
        "vector_match",
        "cttz_elts",
        "masked_gather",
        "masked_compressstore",
        "vp_sub",
        "vp_lshr",
        "vp_and",
        "vp_umax",
        "vp_cttz",
        "vp_bitreverse",
        "vp_usub_sat",
        "vp_fptoui",
        "vp_fptosi",
        "vp_fpext",
        "vp_ptrtoint",
        "vp_splice"
      ],
      "types": [
        "v8i32"
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "select",
        "mul",
        "lshr",
        "and",
        "or",
        "fptrunc",
        "icmp_sgt"
      ],
      "types": [
        "v8i32"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "smul_lohi",
        "umul_high",
        "sumul_high",
        "rotr",
        "splat",
        "abs",
        "umax",
        "cttz",
        "sadd_with_overflow",
        "ssub_with_overflow",
        "smul_with_overflow",
        "smul_fix",
        "sdiv_fix",
        "uadd_sat",
        "usub_with_overflow",
        "umul_fix",
        "udiv_fix_sat",
        "ptrmask",
        "fptosi_sat",
        "fptoui_sat",
        "llround",
        "llrint",
        "convert_to_fp16",
        "reduce_xor",
        "reduce_umax",
        "vscale",
        "vector_insert",
        "vector_interleave2",
        "vector_deinterleave4",
        "vector_deinterleave5",
        "vector_interleave6",
        "vector_deinterleave6",
        "vector_interleave7",
        "vector_deinterleave7",
        "vector_deinterleave8",
        "get_active_lane_mask",
        "vector_match",
        "vector_extract_last_active",
        "masked_load",
        "masked_gather",
        "masked_scatter",
        "vp_udiv",
        "vp_sdiv",
        "vp_urem",
        "vp_shl",
        "vp_or",
        "vp_smin",
        "vp_umin",
        "vp_fshl",
        "vp_fshr",
        "vp_fptoui",
        "vp_uitofp",
        "vp_sitofp",
        "vp_fptrunc",
        "vp_fpext",
        "vp_select",
        "vp_ptrtoint",
        "vp_gather",
        "vp_cttz_elts",
        "vp_reduce_and",
        "vp_reduce_xor",
        "vp_reverse",
        "vp_strided_store"
      ],
      "types": [
        "v4i64"
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "bitreverse",
        "sadd_sat",
        "sshl_sat",
        "smul_fix_sat",
        "sdiv_fix_sat",
        "usub_sat",
        "lrint",
        "fptrunc_round",
        "reduce_add",
        "stepvector",
        "vector_splice_left",
        "vector_splice_right",
        "vector_deinterleave2",
        "vector_interleave3",
        "vector_deinterleave3",
        "vector_interleave4",
        "get_vector_length",
        "masked_compressstore",
        "vp_xor",
        "vp_abs",
        "vp_sext",
        "vp_icmp",
        "vp_reduce_add",
        "vp_reduce_mul",
        "vp_reduce_smax",
        "vp_strided_load"
      ],
      "types": [
        "v4i64"
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "select",
        "switch",
        "extractelement",
        "sub",
        "mul",
        "udiv",
        "urem",
        "ashr",
        "trunc",
        "sitofp",
        "fptrunc",
        "fpext",
        "inttoptr",
        "bitcast",
        "icmp_eq",
        "icmp_ne",
        "icmp_ugt",
        "icmp_ult",
        "icmp_sgt",
        "icmp_sge",
        "icmp_slt",
        "icmp_sle"
      ],
      "types": [
        "v4i64"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "icmp_eq"
      ],
      "types": [
        "v4i32"
      ],
      "constant": [
        0,
        5,
        3,
        4
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "ucmp"
      ],
      "types": [
        "v4i32"
      ],
      "constant": [
        0
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "fshl"
      ],
      "types": [
        "v4i32"
      ],
      "constant": [
        0
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "umul_with_overflow"
      ],
      "types": [
        "v4i32"
      ],
      "constant": [
        0,
        4,
        10
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "shl",
        "lshr",
        "ashr",
        "fshl",
        "fshr",
        "rotl",
        "rotr"
      ],
      "types": [
        "v16i16"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "fshl",
        "rotl"
      ],
      "types": [
        "v16i16"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "ashr",
        "rotr"
      ],
      "types": [
        "v16i16"
      ],
      "constant": [
        1,
        14
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "umul_wide"
      ],
      "types": [
        "v4i64"
      ],
      "from": [
        "v4i32"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "lshr"
      ],
      "types": [
        "v4i64"
      ],
      "constant": [
        0,
        2,
        10,
        3,
        2,
        2,
        0,
        6
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "icmp_uge"
      ],
      "types": [
        "v4i64"
      ],
      "constant": [
        0,
        5,
        0,
        3
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "icmp_sgt"
      ],
      "types": [
        "v4i64"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "scmp"
      ],
      "types": [
        "v4i64"
      ],
      "constant": [
        1,
        0,
        9
      ]
    },
    {
      "action": "Expand",
      "ops": [
        "ucmp"
      ],
      "types": [
        "v4i64"
      ],
      "constant": [
        0,
        11,
        8
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "sadd_with_overflow"
      ],
      "types": [
        "v4i64"
      ],
      "constant": [
        1,
        9,
        5,
        0
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "usub_with_overflow"
      ],
      "types": [
        "v4i64"
      ],
      "constant": [
        0,
        7
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "umul_with_overflow"
      ],
      "types": [
        "v4i64"
      ],
      "constant": [
        1
      ]
    },
    {
      "action": "Custom",
      "ops": [
        "sdiv",
        "urem",
        "lshr",
        "sitofp",
        "inttoptr",
        "icmp_ult",
        "sdiv_fix_sat",
        "usub_with_overflow",
        "udiv_fix_sat",
        "ptrmask"
      ],
      "types": [
        "i64"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "reduce_xor"
      ],
      "types": [
        "v16i1"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "bitcast"
      ],
      "types": [
        "i16"
      ],
      "from": [
        "v16i1"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "bitcast"
      ],
      "types": [
        "v16i1"
      ],
      "from": [
        "i16"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "get_active_lane_mask"
      ],
      "types": [
        "v8i1"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "bitcast"
      ],
      "types": [
        "v8i1"
      ],
      "from": [
        "i8"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "get_active_lane_mask"
      ],
      "types": [
        "v2i1"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "bitcast"
      ],
      "types": [
        "i2"
      ],
      "from": [
        "v2i1"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "bitcast"
      ],
      "types": [
        "v2i1"
      ],
      "from": [
        "i2"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "reduce_and"
      ],
      "types": [
        "v16i1"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "bitcast"
      ],
      "types": [
        "i16"
      ],
      "from": [
        "v16i1"
      ]
    },
    {
      "action": "Legal",
      "ops": [
        "bitcast"
      ],
      "types": [
        "v16i1"
      ],
      "from": [
        "i16"
      ]
    },
    {
      "action": "LibCall",
      "ops": [
        "mul",
        "fptosi",
        "uitofp",
        "ctlz",
        "llrint"
      ],
      "types": [
        "i32"
      ]
    },
    {
      "action": "LibCall",
      "ops": [
        "udiv",
        "shl",
        "lshr",
        "fptrunc",
        "ctpop",
        "ctlz",
        "lround"
      ],
      "types": [
        "i64"
      ]
    },
    {
      "action": "LibCall",
      "ops": [
        "mul",
        "sdiv",
        "ashr",
        "sitofp",
        "fpext",
        "ctpop",
        "ctlz",
        "lrint",
        "llrint"
      ],
      "types": [
        "i128"
      ]
    },
    {
      "action": "LibCall",
      "ops": [
        "frem",
        "sitofp",
        "fpext",
        "fcmp_une",
        "fabs",
        "fma",
        "minimum",
        "minimumnum",
        "floor",
        "round",
        "roundeven",
        "frexp",
        "modf",
        "tan",
        "acos",
        "cosh",
        "pow",
        "log",
        "lrint"
      ],
      "types": [
        "f128"
      ]
    }
  ],
  "rewrites": [
    {
      "match": "(smax $a, $b)",
      "result": "(xor (smin (xor $a, -1), (xor $b, -1)), -1)",
      "types": [
        "v8i16"
      ]
    },
    {
      "match": "(umin $a, $b)",
      "result": "(sub $a, (usub_sat $a, $b))",
      "types": [
        "v16i16"
      ]
    },
    {
      "match": "(usub_sat $a, $b)",
      "result": "(sub (umax $a, $b), $b)",
      "types": [
        "v8i32"
      ]
    },
    {
      "match": "(xor $a, $b)",
      "result": "(sub (or $a, $b), (and $a, $b))",
      "types": [
        "v4i64"
      ]
    },
    {
      "match": "(icmp_eq $a, $b)",
      "result": "(icmp_ult (xor $a, $b), 1)",
      "types": [
        "i32"
      ]
    },
    {
      "match": "(icmp_sgt $a, $b)",
      "result": "(icmp_slt $b, $a)",
      "types": [
        "v2i64"
      ]
    },
    {
      "match": "(umul_high $a, $b)",
      "result": "(add (sumul_high $a, $b), (select (icmp_slt $a, 0), $b, 0))",
      "types": [
        "v2i64"
      ]
    },
    {
      "match": "(fcmp_ogt $a, $b)",
      "result": "(fcmp_olt $b, $a)",
      "types": [
        "f32"
      ]
    }
  ]
}
