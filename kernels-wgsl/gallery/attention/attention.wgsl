struct Args {
    param_5: f32,
    tokens_bytes: u32,
    weights_bytes: u32,
    output_bytes: u32,
    loop_budget: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> tokens: array<f32>;
@group(0) @binding(2) var<storage, read_write> weights: array<f32>;
@group(0) @binding(3) var<storage, read_write> output: array<f32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> exchange: array<f32, 128>;
const BLOCK_WARPS = 4u;

@compute @workgroup_size(128)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    var r1: u32;
    var r19: u32;
    var r2: u32;
    var f108: f32;
    var t: u32;
    var t_1: u32;
    var t_2: u32;
    var t_3: u32;
    var t_4: f32;
    var t_5: u32;
    var t_6: u32;
    var t_7: f32;
    var t_8: u32;
    var t_9: u32;
    var t_10: f32;
    var t_11: u32;
    var t_12: u32;
    var t_13: f32;
    var t_14: u32;
    var t_15: u32;
    var t_16: f32;
    var t_17: f32;
    var t_18: f32;
    var t_19: f32;
    var t_20: f32;
    var t_21: f32;
    var r50: u32;
    var r75: u32;
    var r57: u32;
    var t_22: f32;
    var t_23: f32;
    var t_24: f32;
    var f166: f32;
    var f166_1: f32;
    var f166_2: f32;
    var f166_3: f32;
    var r75_1: u32;
    var r73: u32;
    var r73_1: u32;
    var r73_2: u32;
    var r72: u32;
    var t_25: u32;
    var t_26: u32;
    var t_27: u32;
    var t_28: u32;
    var t_29: u32;
    var t_30: u32;
    var r25: f32;
    var r28: f32;
    var r31: f32;
    var r34: f32;
    var r37: f32;
    var r41: f32;
    var r43: f32;
    var r45: f32;
    var r47: f32;
    var r49: f32;
    var r55: f32;
    var r59: f32;
    var r61: f32;
    var r63: f32;
    var r68: f32;
    var rd28: u32;
    var rd28_1: u32;
    var point: u32;
    var wait: u32;
    var detail: u32;
    var result: u32;
    var round_number: u32;
    var t_31 = false;
    start_machine(thread);
    start_lanes(thread);
    workgroupBarrier();
    wait = 0u;
    point = 0u;
    round_number = 1u;
    loop {
        if wait == 0u {
            if point < 15u {
                if point < 7u {
                    if point < 3u {
                        if point < 1u {
                            r1 = block_x * 4u + thread / 32u;
                            r19 = r1 << 5u;
                            r2 = thread % 32u;
                            let r20 = r2 << 5u;
                            t_30 = args.tokens_bytes / 4u;
                            let t_32 = r20 < t_30;
                            check(t_32, 1u, r20, 0u);
                            let t_33 = r19 < t_30;
                            check(t_33, 2u, r19, 0u);
                            let t_34 = fma(tokens[select(0u, r19, t_33)], tokens[select(0u, r20, t_32)], keep(0.0f));
                            let t_35 = r20 + 1u;
                            let t_36 = t_35 < t_30;
                            check(t_36, 3u, t_35, 0u);
                            let t_37 = r19 + 1u;
                            let t_38 = t_37 < t_30;
                            check(t_38, 4u, t_37, 0u);
                            let t_39 = fma(tokens[select(0u, t_37, t_38)], tokens[select(0u, t_35, t_36)], t_34);
                            let t_40 = r20 + 2u;
                            let t_41 = t_40 < t_30;
                            check(t_41, 5u, t_40, 0u);
                            let t_42 = r19 + 2u;
                            let t_43 = t_42 < t_30;
                            check(t_43, 6u, t_42, 0u);
                            let t_44 = fma(tokens[select(0u, t_42, t_43)], tokens[select(0u, t_40, t_41)], t_39);
                            let t_45 = r20 + 3u;
                            let t_46 = t_45 < t_30;
                            check(t_46, 7u, t_45, 0u);
                            let t_47 = r19 + 3u;
                            let t_48 = t_47 < t_30;
                            check(t_48, 8u, t_47, 0u);
                            let t_49 = fma(tokens[select(0u, t_47, t_48)], tokens[select(0u, t_45, t_46)], t_44);
                            let t_50 = r20 + 4u;
                            let t_51 = t_50 < t_30;
                            check(t_51, 9u, t_50, 0u);
                            let t_52 = r19 + 4u;
                            let t_53 = t_52 < t_30;
                            check(t_53, 10u, t_52, 0u);
                            let t_54 = fma(tokens[select(0u, t_52, t_53)], tokens[select(0u, t_50, t_51)], t_49);
                            let t_55 = r20 + 5u;
                            let t_56 = t_55 < t_30;
                            check(t_56, 11u, t_55, 0u);
                            let t_57 = r19 + 5u;
                            let t_58 = t_57 < t_30;
                            check(t_58, 12u, t_57, 0u);
                            let t_59 = fma(tokens[select(0u, t_57, t_58)], tokens[select(0u, t_55, t_56)], t_54);
                            let t_60 = r20 + 6u;
                            let t_61 = t_60 < t_30;
                            check(t_61, 13u, t_60, 0u);
                            let t_62 = r19 + 6u;
                            let t_63 = t_62 < t_30;
                            check(t_63, 14u, t_62, 0u);
                            let t_64 = fma(tokens[select(0u, t_62, t_63)], tokens[select(0u, t_60, t_61)], t_59);
                            let t_65 = r20 + 7u;
                            let t_66 = t_65 < t_30;
                            check(t_66, 15u, t_65, 0u);
                            let t_67 = r19 + 7u;
                            let t_68 = t_67 < t_30;
                            check(t_68, 16u, t_67, 0u);
                            let t_69 = fma(tokens[select(0u, t_67, t_68)], tokens[select(0u, t_65, t_66)], t_64);
                            let t_70 = r20 + 8u;
                            let t_71 = t_70 < t_30;
                            check(t_71, 17u, t_70, 0u);
                            let t_72 = r19 + 8u;
                            let t_73 = t_72 < t_30;
                            check(t_73, 18u, t_72, 0u);
                            let t_74 = fma(tokens[select(0u, t_72, t_73)], tokens[select(0u, t_70, t_71)], t_69);
                            let t_75 = r20 + 9u;
                            let t_76 = t_75 < t_30;
                            check(t_76, 19u, t_75, 0u);
                            let t_77 = r19 + 9u;
                            let t_78 = t_77 < t_30;
                            check(t_78, 20u, t_77, 0u);
                            let t_79 = fma(tokens[select(0u, t_77, t_78)], tokens[select(0u, t_75, t_76)], t_74);
                            let t_80 = r20 + 10u;
                            let t_81 = t_80 < t_30;
                            check(t_81, 21u, t_80, 0u);
                            let t_82 = r19 + 10u;
                            let t_83 = t_82 < t_30;
                            check(t_83, 22u, t_82, 0u);
                            let t_84 = fma(tokens[select(0u, t_82, t_83)], tokens[select(0u, t_80, t_81)], t_79);
                            let t_85 = r20 + 11u;
                            let t_86 = t_85 < t_30;
                            check(t_86, 23u, t_85, 0u);
                            let t_87 = r19 + 11u;
                            let t_88 = t_87 < t_30;
                            check(t_88, 24u, t_87, 0u);
                            let t_89 = fma(tokens[select(0u, t_87, t_88)], tokens[select(0u, t_85, t_86)], t_84);
                            let t_90 = r20 + 12u;
                            let t_91 = t_90 < t_30;
                            check(t_91, 25u, t_90, 0u);
                            let t_92 = r19 + 12u;
                            let t_93 = t_92 < t_30;
                            check(t_93, 26u, t_92, 0u);
                            let t_94 = fma(tokens[select(0u, t_92, t_93)], tokens[select(0u, t_90, t_91)], t_89);
                            let t_95 = r20 + 13u;
                            let t_96 = t_95 < t_30;
                            check(t_96, 27u, t_95, 0u);
                            let t_97 = r19 + 13u;
                            let t_98 = t_97 < t_30;
                            check(t_98, 28u, t_97, 0u);
                            let t_99 = fma(tokens[select(0u, t_97, t_98)], tokens[select(0u, t_95, t_96)], t_94);
                            let t_100 = r20 + 14u;
                            let t_101 = t_100 < t_30;
                            check(t_101, 29u, t_100, 0u);
                            let t_102 = r19 + 14u;
                            let t_103 = t_102 < t_30;
                            check(t_103, 30u, t_102, 0u);
                            let t_104 = fma(tokens[select(0u, t_102, t_103)], tokens[select(0u, t_100, t_101)], t_99);
                            let t_105 = r20 + 15u;
                            let t_106 = t_105 < t_30;
                            check(t_106, 31u, t_105, 0u);
                            let t_107 = r19 + 15u;
                            let t_108 = t_107 < t_30;
                            check(t_108, 32u, t_107, 0u);
                            let t_109 = fma(tokens[select(0u, t_107, t_108)], tokens[select(0u, t_105, t_106)], t_104);
                            let t_110 = r20 + 16u;
                            let t_111 = t_110 < t_30;
                            check(t_111, 33u, t_110, 0u);
                            let t_112 = r19 + 16u;
                            let t_113 = t_112 < t_30;
                            check(t_113, 34u, t_112, 0u);
                            let t_114 = fma(tokens[select(0u, t_112, t_113)], tokens[select(0u, t_110, t_111)], t_109);
                            let t_115 = r20 + 17u;
                            let t_116 = t_115 < t_30;
                            check(t_116, 35u, t_115, 0u);
                            let t_117 = r19 + 17u;
                            let t_118 = t_117 < t_30;
                            check(t_118, 36u, t_117, 0u);
                            let t_119 = fma(tokens[select(0u, t_117, t_118)], tokens[select(0u, t_115, t_116)], t_114);
                            let t_120 = r20 + 18u;
                            let t_121 = t_120 < t_30;
                            check(t_121, 37u, t_120, 0u);
                            let t_122 = r19 + 18u;
                            let t_123 = t_122 < t_30;
                            check(t_123, 38u, t_122, 0u);
                            let t_124 = fma(tokens[select(0u, t_122, t_123)], tokens[select(0u, t_120, t_121)], t_119);
                            let t_125 = r20 + 19u;
                            let t_126 = t_125 < t_30;
                            check(t_126, 39u, t_125, 0u);
                            let t_127 = r19 + 19u;
                            let t_128 = t_127 < t_30;
                            check(t_128, 40u, t_127, 0u);
                            let t_129 = fma(tokens[select(0u, t_127, t_128)], tokens[select(0u, t_125, t_126)], t_124);
                            let t_130 = r20 + 20u;
                            let t_131 = t_130 < t_30;
                            check(t_131, 41u, t_130, 0u);
                            let t_132 = r19 + 20u;
                            let t_133 = t_132 < t_30;
                            check(t_133, 42u, t_132, 0u);
                            let t_134 = fma(tokens[select(0u, t_132, t_133)], tokens[select(0u, t_130, t_131)], t_129);
                            let t_135 = r20 + 21u;
                            let t_136 = t_135 < t_30;
                            check(t_136, 43u, t_135, 0u);
                            let t_137 = r19 + 21u;
                            let t_138 = t_137 < t_30;
                            check(t_138, 44u, t_137, 0u);
                            let t_139 = fma(tokens[select(0u, t_137, t_138)], tokens[select(0u, t_135, t_136)], t_134);
                            let t_140 = r20 + 22u;
                            let t_141 = t_140 < t_30;
                            check(t_141, 45u, t_140, 0u);
                            let t_142 = r19 + 22u;
                            let t_143 = t_142 < t_30;
                            check(t_143, 46u, t_142, 0u);
                            let t_144 = fma(tokens[select(0u, t_142, t_143)], tokens[select(0u, t_140, t_141)], t_139);
                            let t_145 = r20 + 23u;
                            let t_146 = t_145 < t_30;
                            check(t_146, 47u, t_145, 0u);
                            let t_147 = r19 + 23u;
                            let t_148 = t_147 < t_30;
                            check(t_148, 48u, t_147, 0u);
                            let t_149 = fma(tokens[select(0u, t_147, t_148)], tokens[select(0u, t_145, t_146)], t_144);
                            let t_150 = r20 + 24u;
                            let t_151 = t_150 < t_30;
                            check(t_151, 49u, t_150, 0u);
                            let t_152 = r19 + 24u;
                            let t_153 = t_152 < t_30;
                            check(t_153, 50u, t_152, 0u);
                            let t_154 = fma(tokens[select(0u, t_152, t_153)], tokens[select(0u, t_150, t_151)], t_149);
                            let t_155 = r20 + 25u;
                            let t_156 = t_155 < t_30;
                            check(t_156, 51u, t_155, 0u);
                            let t_157 = r19 + 25u;
                            let t_158 = t_157 < t_30;
                            check(t_158, 52u, t_157, 0u);
                            let t_159 = fma(tokens[select(0u, t_157, t_158)], tokens[select(0u, t_155, t_156)], t_154);
                            let t_160 = r20 + 26u;
                            let t_161 = t_160 < t_30;
                            check(t_161, 53u, t_160, 0u);
                            let t_162 = r19 + 26u;
                            let t_163 = t_162 < t_30;
                            check(t_163, 54u, t_162, 0u);
                            let t_164 = fma(tokens[select(0u, t_162, t_163)], tokens[select(0u, t_160, t_161)], t_159);
                            let t_165 = r20 + 27u;
                            let t_166 = t_165 < t_30;
                            check(t_166, 55u, t_165, 0u);
                            let t_167 = r19 + 27u;
                            let t_168 = t_167 < t_30;
                            check(t_168, 56u, t_167, 0u);
                            let t_169 = fma(tokens[select(0u, t_167, t_168)], tokens[select(0u, t_165, t_166)], t_164);
                            let t_170 = r20 + 28u;
                            let t_171 = t_170 < t_30;
                            check(t_171, 57u, t_170, 0u);
                            let t_172 = r19 + 28u;
                            let t_173 = t_172 < t_30;
                            check(t_173, 58u, t_172, 0u);
                            let t_174 = fma(tokens[select(0u, t_172, t_173)], tokens[select(0u, t_170, t_171)], t_169);
                            let t_175 = r20 + 29u;
                            let t_176 = t_175 < t_30;
                            check(t_176, 59u, t_175, 0u);
                            let t_177 = r19 + 29u;
                            let t_178 = t_177 < t_30;
                            check(t_178, 60u, t_177, 0u);
                            let t_179 = fma(tokens[select(0u, t_177, t_178)], tokens[select(0u, t_175, t_176)], t_174);
                            let t_180 = r20 + 30u;
                            let t_181 = t_180 < t_30;
                            check(t_181, 61u, t_180, 0u);
                            let t_182 = r19 + 30u;
                            let t_183 = t_182 < t_30;
                            check(t_183, 62u, t_182, 0u);
                            let t_184 = fma(tokens[select(0u, t_182, t_183)], tokens[select(0u, t_180, t_181)], t_179);
                            let t_185 = r20 + 31u;
                            let t_186 = t_185 < t_30;
                            check(t_186, 63u, t_185, 0u);
                            let t_187 = r19 + 31u;
                            let t_188 = t_187 < t_30;
                            check(t_188, 64u, t_187, 0u);
                            let t_189 = fma(tokens[select(0u, t_187, t_188)], tokens[select(0u, t_185, t_186)], t_184) * args.param_5;
                            f108 = select(t_189, -1e30f, i32(r1) < i32(r2));
                            t = thread & 31u;
                            t_1 = t ^ 16u;
                            exchange[thread] = f108;
                            point = 1u;
                            wait = 5u;
                        } else {
                            if point < 2u {
                                t_2 = thread & 0xffffffe0u;
                                t_3 = t_2 + t_1;
                                r25 = exchange[t_3];
                                point = 2u;
                                wait = 5u;
                            } else {
                                t_4 = fmax(f108, r25);
                                t_5 = t ^ 8u;
                                exchange[thread] = t_4;
                                point = 3u;
                                wait = 5u;
                            }
                        }
                    } else {
                        if point < 5u {
                            if point < 4u {
                                t_6 = t_2 + t_5;
                                r28 = exchange[t_6];
                                point = 4u;
                                wait = 5u;
                            } else {
                                t_7 = fmax(t_4, r28);
                                t_8 = t ^ 4u;
                                exchange[thread] = t_7;
                                point = 5u;
                                wait = 5u;
                            }
                        } else {
                            if point < 6u {
                                t_9 = t_2 + t_8;
                                r31 = exchange[t_9];
                                point = 6u;
                                wait = 5u;
                            } else {
                                t_10 = fmax(t_7, r31);
                                t_11 = t ^ 2u;
                                exchange[thread] = t_10;
                                point = 7u;
                                wait = 5u;
                            }
                        }
                    }
                } else {
                    if point < 11u {
                        if point < 9u {
                            if point < 8u {
                                t_12 = t_2 + t_11;
                                r34 = exchange[t_12];
                                point = 8u;
                                wait = 5u;
                            } else {
                                t_13 = fmax(t_10, r34);
                                t_14 = t ^ 1u;
                                exchange[thread] = t_13;
                                point = 9u;
                                wait = 5u;
                            }
                        } else {
                            if point < 10u {
                                t_15 = t_2 + t_14;
                                r37 = exchange[t_15];
                                point = 10u;
                                wait = 5u;
                            } else {
                                let t_190 = f108 - keep(fmax(t_13, r37));
                                let t_191 = fma_near_addend(clamp_to_unit(fma(t_190, 0.00572498f, 0.5f)), 252.0f, 12582913.0f, 2u);
                                let f132 = bitcast<u32>(fma(t_190, 1.925963e-8f, keep(fma(t_190, 1.442695f, keep(-(t_191 + -12583039.0f))))));
                                let t_192 = bitcast<f32>(bitcast<u32>(t_191) << 23u);
                                t_16 = mul_rn(bitcast<f32>(float_flush(bitcast<u32>(exp2_approx(bitcast<f32>(float_flush(f132, 823u)))), 823u)), t_192);
                                exchange[thread] = t_16;
                                point = 11u;
                                wait = 5u;
                            }
                        }
                    } else {
                        if point < 13u {
                            if point < 12u {
                                r41 = exchange[t_3];
                                point = 12u;
                                wait = 5u;
                            } else {
                                t_17 = t_16 + keep(r41);
                                exchange[thread] = t_17;
                                point = 13u;
                                wait = 5u;
                            }
                        } else {
                            if point < 14u {
                                r43 = exchange[t_6];
                                point = 14u;
                                wait = 5u;
                            } else {
                                t_18 = keep(t_17) + keep(r43);
                                exchange[thread] = t_18;
                                point = 15u;
                                wait = 5u;
                            }
                        }
                    }
                }
            } else {
                var to_line_373 = false;
                var to_line_334 = false;
                var to_line_289 = false;
                var to_line_347 = false;
                if point < 23u {
                    if point < 19u {
                        if point < 17u {
                            if point < 16u {
                                r45 = exchange[t_9];
                                point = 16u;
                                wait = 5u;
                            } else {
                                t_19 = keep(t_18) + keep(r45);
                                exchange[thread] = t_19;
                                point = 17u;
                                wait = 5u;
                            }
                        } else {
                            if point < 18u {
                                r47 = exchange[t_12];
                                point = 18u;
                                wait = 5u;
                            } else {
                                t_20 = keep(t_19) + keep(r47);
                                exchange[thread] = t_20;
                                point = 19u;
                                wait = 5u;
                            }
                        }
                    } else {
                        if point < 21u {
                            if point < 20u {
                                r49 = exchange[t_15];
                                point = 20u;
                                wait = 5u;
                            } else {
                                t_21 = t_16 / (keep(t_20) + keep(r49));
                                r50 = r19 + r2;
                                let t_193 = r50 < args.weights_bytes / 4u;
                                check(t_193, 65u, r50, 0u);
                                if t_193 { weights[r50] = t_21; }
                                if i32(r1) < 0i {
                                    f166_1 = 0.0f;
                                    to_line_373 = true;
                                } else {
                                    let r4 = r1 + 1u;
                                    r75 = r4 & 3u;
                                    let t_194 = keep(0.0f);
                                    if r1 < 3u {
                                        f166_3 = t_194;
                                        r73_2 = 0u;
                                        to_line_334 = true;
                                    } else {
                                        f166_2 = keep(0.0f);
                                        r73_1 = 0u;
                                        r72 = r4 - r75;
                                        to_line_289 = true;
                                    }
                                }
                            }
                        } else {
                            if point < 22u {
                                r55 = exchange[t_2 + t_25];
                                point = 22u;
                                wait = 5u;
                            } else {
                                r57 = (r73_1 << 5u) + r2;
                                let t_195 = r57 < t_30;
                                check(t_195, 66u, r57, 0u);
                                t_22 = fma(tokens[select(0u, r57, t_195)], keep(r55), f166_2);
                                t_26 = (r73_1 + 1u) & 31u;
                                exchange[thread] = t_21;
                                point = 23u;
                                wait = 5u;
                            }
                        }
                    }
                } else {
                    if point < 27u {
                        if point < 25u {
                            if point < 24u {
                                r59 = exchange[t_2 + t_26];
                                point = 24u;
                                wait = 5u;
                            } else {
                                let t_196 = r57 + 32u;
                                let t_197 = t_196 < t_30;
                                check(t_197, 67u, t_196, 0u);
                                t_23 = fma(tokens[select(0u, t_196, t_197)], keep(r59), t_22);
                                t_27 = (r73_1 + 2u) & 31u;
                                exchange[thread] = t_21;
                                point = 25u;
                                wait = 5u;
                            }
                        } else {
                            if point < 26u {
                                r61 = exchange[t_2 + t_27];
                                point = 26u;
                                wait = 5u;
                            } else {
                                let t_198 = r57 + 64u;
                                let t_199 = t_198 < t_30;
                                check(t_199, 68u, t_198, 0u);
                                t_24 = fma(tokens[select(0u, t_198, t_199)], keep(r61), t_23);
                                t_28 = (r73_1 + 3u) & 31u;
                                exchange[thread] = t_21;
                                point = 27u;
                                wait = 5u;
                            }
                        }
                    } else {
                        if point < 29u {
                            if point < 28u {
                                r63 = exchange[t_2 + t_28];
                                point = 28u;
                                wait = 5u;
                            } else {
                                let t_200 = r57 + 96u;
                                let t_201 = t_200 < t_30;
                                check(t_201, 69u, t_200, 0u);
                                let t_202 = fma(tokens[select(0u, t_200, t_201)], keep(r63), t_24);
                                let r73_3 = r73_1 + 4u;
                                let r72_1 = r72 - 4u;
                                if r72_1 != 0u {
                                    f166_2 = t_202;
                                    r73_1 = r73_3;
                                    r72 = r72_1;
                                    to_line_289 = true;
                                } else {
                                    f166_3 = t_202;
                                    r73_2 = r73_3;
                                    to_line_334 = true;
                                }
                            }
                        } else {
                            if point < 30u {
                                r68 = exchange[t_2 + t_29];
                                point = 30u;
                                wait = 5u;
                            } else {
                                let t_203 = rd28 >> 2u;
                                let t_204 = rd28_1 - 256u == 0u && t_203 < t_30;
                                check(t_204, 70u, rd28, rd28_1);
                                let t_205 = fma(tokens[select(0u, t_203, t_204)], keep(r68), f166);
                                let r73_4 = r73 + 1u;
                                let t_206 = rd28 + 128u;
                                let t_207 = rd28_1 + u32(t_206 < 128u);
                                let r75_2 = r75_1 - 1u;
                                if r75_2 != 0u {
                                    f166 = t_205;
                                    r75_1 = r75_2;
                                    r73 = r73_4;
                                    rd28 = t_206;
                                    rd28_1 = t_207;
                                    to_line_347 = true;
                                } else {
                                    f166_1 = t_205;
                                    to_line_373 = true;
                                }
                            }
                        }
                    }
                }
                if to_line_289 {
                    t_25 = r73_1 & 31u;
                    exchange[thread] = t_21;
                    point = 21u;
                    wait = 5u;
                }
                if to_line_334 {
                    if r75 == 0u {
                        f166_1 = f166_3;
                        to_line_373 = true;
                    } else {
                        let r65 = r2 + (r73_2 << 5u);
                        f166 = f166_3;
                        r75_1 = r75;
                        r73 = r73_2;
                        rd28 = r65 << 2u;
                        rd28_1 = (u32(i32(r65) >> 31u) << 2u) + (r65 >> 30u) + 256u;
                        to_line_347 = true;
                    }
                }
                if to_line_347 {
                    t_29 = r73 & 31u;
                    exchange[thread] = t_21;
                    point = 29u;
                    wait = 5u;
                }
                if to_line_373 {
                    let t_208 = r50 < args.output_bytes / 4u;
                    check(t_208, 71u, r50, 0u);
                    if t_208 { output[r50] = f166_1; }
                    wait = 1u;
                }
            }
        } else {
        }
        let t_209 = vec4(round_number, thread, wait, detail);
        post_lanes(t_209);
        storageBarrier();
        workgroupBarrier();
        let t_210 = poll_warp(t_209);
        let t_211 = t_210.y;
        let t_212 = t_210.x != 0u;
        note_progress(round_number, t_212);
        let t_213 = latest_progress();
        t_31 = t_213 == round_number;
        let t_214 = select(wait, 0u, t_212);
        let t_215 = round_number + 1u;
        if !(t_31 && round_number < (args.loop_budget >> 4u) + 61u) {
            break;
        }
        wait = t_214;
        result = t_211;
        round_number = t_215;
    }
    check((wait == 1u), point * 2u + select(72u, 73u, t_31), 0u, 0u);
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn start_machine(thread: u32) {
    if thread == 0u {
        atomicStore(&progress_round, 0u);
        atomicStore(&absent_round, 0u);
        atomicStore(&round_votes[1], 0u);
    }
}

fn start_lanes(thread: u32) {
    clear_masks(1u, thread);
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
}

// The greater, or the number if one is NaN.
fn fmax(a: f32, b: f32) -> f32 {
    return select(b, a, (float_precedes(bitcast<u32>(b), bitcast<u32>(a), 823u) & !is_nan(a)) | is_nan(b));
}

// a * b + c in a directed mode, where the nearest result has the sign and exponent of c, so that
// their difference is exact, and the product does not underflow.
fn fma_near_addend(a: f32, b: f32, c: f32, mode: u32) -> f32 {
    let nearest = keep(fma(a, b, c));
    let bits = bitcast<u32>(nearest);
    let error = bitcast<u32>(fma(a, b, keep(c - nearest)));
    let outward = rounds_outward(bits >= 0x80000000u, mode);
    let short = (error ^ bits) < 0x80000000u;
    let inexact = (error << 1u) != 0u;
    return bitcast<f32>(bits + select(0u, select(0xffffffffu, 1u, outward), inexact & (short == outward)));
}

// Clamps to [0, 1]. NaN becomes 0.
fn clamp_to_unit(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    return bitcast<f32>(select(min(bits, 0x3f800000u), 0u, bits > 0x7f800000u));
}

// a * b, in a form that costs the same but that a driver cannot regroup with another product.
fn mul_rn(a: f32, b: f32) -> f32 {
    return fma(a, b, bitcast<f32>(0x80000000u ^ opaque_zero()));
}

// A subnormal number becomes a zero of its sign.
fn float_flush(x: u32, format: u32) -> u32 {
    return select(x, x & float_sign_bit(format), (x & float_infinity(format)) == 0u);
}

fn exp2_approx(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    // Past 160 the result is zero or infinite anyway.
    let bounded = bitcast<f32>((bits & 0x80000000u) | min(bits & 0x7fffffffu, 0x43200000u));
    let whole = round(bounded);
    let t = bounded - whole;
    let tail = 0.0555035695 + t * (0.00961808302 + t * (0.00133908633 + t * 0.000154531634));
    let power = bitcast<u32>(1.0 + t * (0.693147182 + t * (0.240226507 + t * tail)));
    let field = i32(power >> 23u) + i32(whole);
    let normal = min(power + (u32(i32(whole)) << 23u), 0x7f800000u);
    let subnormal = ((((power & 0x7fffffu) | 0x800000u) >> u32(clamp(-field, 0, 31))) + 1u) >> 1u;
    return bitcast<f32>(select(select(normal, subnormal, field < 1), 0x7fffffffu, is_nan(x)));
}

fn post_lanes(w: vec4<u32>) {
    clear_masks(w.x + 1u, w.y);
    let at = masks_at(w.x, w.y);
    let lane = 1u << (w.y % 32u);
    if w.z != GONE {
        atomicOr(&lane_masks[at], lane);
    }
    if w.z >= WAIT_WARP && w.z <= WAIT_NAMED {
        atomicOr(&lane_masks[at + max(w.z - WAIT_WARP, 1u)], lane);
    }
}

fn poll_warp(w: vec4<u32>) -> vec2<u32> {
    let at = masks_at(w.x, w.y);
    let live = atomicLoad(&lane_masks[at]);
    let all_here = w.z == WAIT_WARP && atomicLoad(&lane_masks[at + 1u]) == live;
    return select(vec2(0u), vec2(1u, live), all_here);
}

fn note_progress(round_number: u32, ready: bool) {
    if ready {
        atomicStore(&progress_round, round_number);
    }
}

fn latest_progress() -> u32 {
    return workgroupUniformLoad(&progress_round);
}

// The first invocation to get here with a fault writes the record.
fn report_fault(block: vec3<u32>, invocation: u32) {
    if first_fault.x != 0u && (atomicOr(&report[0], 1u) & 1u) == 0u {
        atomicStore(&report[1], first_fault.x);
        atomicStore(&report[2], first_fault.y);
        atomicStore(&report[3], first_fault.z);
        atomicStore(&report[4], invocation);
        atomicStore(&report[5], block.x);
        atomicStore(&report[6], block.y);
        atomicStore(&report[7], block.z);
    }
}

// The latest round in which some thread became ready.
var<workgroup> progress_round: atomic<u32>;

// The latest round in which some live thread was not at a barrier.
var<workgroup> absent_round: atomic<u32>;

var<workgroup> round_votes: array<atomic<u32>, 2>;

fn clear_masks(round_number: u32, thread: u32) {
    if thread % 32u == 0u {
        let at = masks_at(round_number, thread);
        atomicStore(&lane_masks[at], 0u);
        atomicStore(&lane_masks[at + 1u], 0u);
        atomicStore(&lane_masks[at + 2u], 0u);
        atomicStore(&lane_masks[at + 3u], 0u);
    }
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// Whether a comes before b, with -0 before +0. Either answer is right for equal bits.
fn float_precedes(a: u32, b: u32, format: u32) -> bool {
    return (a < b) != float_is_negative(a | b, format);
}

// Drivers may assume that there is no NaN, so this looks at the bits.
fn is_nan(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u;
}

// Whether a directed mode rounds a number of this sign away from zero.
fn rounds_outward(negative: bool, mode: u32) -> bool {
    return mode == select(UPWARD, DOWNWARD, negative);
}

fn float_sign_bit(format: u32) -> u32 {
    return 1u << (format / 100u + fraction_bits(format));
}

fn float_infinity(format: u32) -> u32 {
    return float_sign_bit(format) - float_least_normal(format);
}

// Where the masks of a thread's warp start for a round.
fn masks_at(round_number: u32, thread: u32) -> u32 {
    return thread / 32u * 8u + (round_number & 1u) * 4u;
}

const GONE = 1u;

// For each warp and parity, masks of its lanes: the live ones, those that wait for a mask, those
// that wait to converge, and those at a named barrier.
var<workgroup> lane_masks: array<atomic<u32>, 8 * BLOCK_WARPS>;

const WAIT_WARP = 5u;

const WAIT_NAMED = 8u;

fn float_is_negative(x: u32, format: u32) -> bool {
    return x >= float_sign_bit(format);
}

const UPWARD = 3u;

const DOWNWARD = 2u;

fn fraction_bits(format: u32) -> u32 {
    return format % 100u;
}

fn float_least_normal(format: u32) -> u32 {
    return 1u << fraction_bits(format);
}
