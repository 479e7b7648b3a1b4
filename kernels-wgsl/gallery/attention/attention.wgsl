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
    var f110: f32;
    var t_4: u32;
    var t_5: u32;
    var f112: f32;
    var t_6: u32;
    var t_7: u32;
    var f114: f32;
    var t_8: u32;
    var t_9: u32;
    var f116: f32;
    var t_10: u32;
    var t_11: u32;
    var f135: f32;
    var f137: f32;
    var f139: f32;
    var f141: f32;
    var f143: f32;
    var f1: f32;
    var r50: u32;
    var r75: u32;
    var r57: u32;
    var f151: f32;
    var f154: f32;
    var f157: f32;
    var f166: f32;
    var f166_1: f32;
    var f166_2: f32;
    var f166_3: f32;
    var r75_1: u32;
    var r73: u32;
    var r73_1: u32;
    var r73_2: u32;
    var r72: u32;
    var t_12: u32;
    var t_13: u32;
    var t_14: u32;
    var t_15: u32;
    var t_16: u32;
    var t_17: u32;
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
    var point: u32;
    var wait: u32;
    var detail: u32;
    var result: u32;
    var round_number: u32;
    var t_18 = false;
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
                            t_17 = args.tokens_bytes / 4u;
                            let t_19 = r20 + 1u;
                            let t_20 = r19 + 1u;
                            let f16_1 = fma(tokens[t_20], tokens[t_19], fma(tokens[r19], tokens[r20], keep(0.0f)));
                            let t_21 = r20 + 2u;
                            let t_22 = r19 + 2u;
                            let t_23 = r20 + 3u;
                            let t_24 = r19 + 3u;
                            let f22 = fma(tokens[t_24], tokens[t_23], fma(tokens[t_22], tokens[t_21], f16_1));
                            let t_25 = r20 + 4u;
                            let t_26 = r19 + 4u;
                            let t_27 = r20 + 5u;
                            let t_28 = r19 + 5u;
                            let f28 = fma(tokens[t_28], tokens[t_27], fma(tokens[t_26], tokens[t_25], f22));
                            let t_29 = r20 + 6u;
                            let t_30 = r19 + 6u;
                            let f31 = fma(tokens[t_30], tokens[t_29], f28);
                            let t_31 = r20 + 7u;
                            let f32_1 = tokens[t_31];
                            let t_32 = r19 + 7u;
                            let t_33 = (((r20 < t_17) & (r19 < t_17)) & (t_31 < t_17)) & (t_32 < t_17);
                            if !t_33 {
                                check((r20 < t_17), 1u, r20, 0u);
                                check((r19 < t_17), 2u, r19, 0u);
                                check((t_19 < t_17), 3u, t_19, 0u);
                                check((t_20 < t_17), 4u, t_20, 0u);
                                check((t_21 < t_17), 5u, t_21, 0u);
                                check((t_22 < t_17), 6u, t_22, 0u);
                                check((t_23 < t_17), 7u, t_23, 0u);
                                check((t_24 < t_17), 8u, t_24, 0u);
                                check((t_25 < t_17), 9u, t_25, 0u);
                                check((t_26 < t_17), 10u, t_26, 0u);
                                check((t_27 < t_17), 11u, t_27, 0u);
                                check((t_28 < t_17), 12u, t_28, 0u);
                                check((t_29 < t_17), 13u, t_29, 0u);
                                check((t_30 < t_17), 14u, t_30, 0u);
                                check((t_31 < t_17), 15u, t_31, 0u);
                                check((t_32 < t_17), 16u, t_32, 0u);
                            }
                            let t_34 = r20 + 8u;
                            let t_35 = r19 + 8u;
                            let f37 = fma(tokens[t_35], tokens[t_34], fma(tokens[t_32], f32_1, f31));
                            let t_36 = r20 + 9u;
                            let t_37 = r19 + 9u;
                            let t_38 = r20 + 10u;
                            let t_39 = r19 + 10u;
                            let f43 = fma(tokens[t_39], tokens[t_38], fma(tokens[t_37], tokens[t_36], f37));
                            let t_40 = r20 + 11u;
                            let t_41 = r19 + 11u;
                            let t_42 = r20 + 12u;
                            let t_43 = r19 + 12u;
                            let f49 = fma(tokens[t_43], tokens[t_42], fma(tokens[t_41], tokens[t_40], f43));
                            let t_44 = r20 + 13u;
                            let t_45 = r19 + 13u;
                            let t_46 = r20 + 14u;
                            let t_47 = r19 + 14u;
                            let f55 = fma(tokens[t_47], tokens[t_46], fma(tokens[t_45], tokens[t_44], f49));
                            let t_48 = r20 + 15u;
                            let f56 = tokens[t_48];
                            let t_49 = r19 + 15u;
                            let t_50 = (((t_34 < t_17) & (t_35 < t_17)) & (t_48 < t_17)) & (t_49 < t_17);
                            if !t_50 {
                                check((t_34 < t_17), 17u, t_34, 0u);
                                check((t_35 < t_17), 18u, t_35, 0u);
                                check((t_36 < t_17), 19u, t_36, 0u);
                                check((t_37 < t_17), 20u, t_37, 0u);
                                check((t_38 < t_17), 21u, t_38, 0u);
                                check((t_39 < t_17), 22u, t_39, 0u);
                                check((t_40 < t_17), 23u, t_40, 0u);
                                check((t_41 < t_17), 24u, t_41, 0u);
                                check((t_42 < t_17), 25u, t_42, 0u);
                                check((t_43 < t_17), 26u, t_43, 0u);
                                check((t_44 < t_17), 27u, t_44, 0u);
                                check((t_45 < t_17), 28u, t_45, 0u);
                                check((t_46 < t_17), 29u, t_46, 0u);
                                check((t_47 < t_17), 30u, t_47, 0u);
                                check((t_48 < t_17), 31u, t_48, 0u);
                                check((t_49 < t_17), 32u, t_49, 0u);
                            }
                            let t_51 = r20 + 16u;
                            let t_52 = r19 + 16u;
                            let f61 = fma(tokens[t_52], tokens[t_51], fma(tokens[t_49], f56, f55));
                            let t_53 = r20 + 17u;
                            let t_54 = r19 + 17u;
                            let t_55 = r20 + 18u;
                            let t_56 = r19 + 18u;
                            let f67 = fma(tokens[t_56], tokens[t_55], fma(tokens[t_54], tokens[t_53], f61));
                            let t_57 = r20 + 19u;
                            let t_58 = r19 + 19u;
                            let t_59 = r20 + 20u;
                            let t_60 = r19 + 20u;
                            let f73 = fma(tokens[t_60], tokens[t_59], fma(tokens[t_58], tokens[t_57], f67));
                            let t_61 = r20 + 21u;
                            let t_62 = r19 + 21u;
                            let t_63 = r20 + 22u;
                            let t_64 = r19 + 22u;
                            let f79 = fma(tokens[t_64], tokens[t_63], fma(tokens[t_62], tokens[t_61], f73));
                            let t_65 = r20 + 23u;
                            let f80 = tokens[t_65];
                            let t_66 = r19 + 23u;
                            let t_67 = (((t_51 < t_17) & (t_52 < t_17)) & (t_65 < t_17)) & (t_66 < t_17);
                            if !t_67 {
                                check((t_51 < t_17), 33u, t_51, 0u);
                                check((t_52 < t_17), 34u, t_52, 0u);
                                check((t_53 < t_17), 35u, t_53, 0u);
                                check((t_54 < t_17), 36u, t_54, 0u);
                                check((t_55 < t_17), 37u, t_55, 0u);
                                check((t_56 < t_17), 38u, t_56, 0u);
                                check((t_57 < t_17), 39u, t_57, 0u);
                                check((t_58 < t_17), 40u, t_58, 0u);
                                check((t_59 < t_17), 41u, t_59, 0u);
                                check((t_60 < t_17), 42u, t_60, 0u);
                                check((t_61 < t_17), 43u, t_61, 0u);
                                check((t_62 < t_17), 44u, t_62, 0u);
                                check((t_63 < t_17), 45u, t_63, 0u);
                                check((t_64 < t_17), 46u, t_64, 0u);
                                check((t_65 < t_17), 47u, t_65, 0u);
                                check((t_66 < t_17), 48u, t_66, 0u);
                            }
                            let t_68 = r20 + 24u;
                            let t_69 = r19 + 24u;
                            let f85 = fma(tokens[t_69], tokens[t_68], fma(tokens[t_66], f80, f79));
                            let t_70 = r20 + 25u;
                            let t_71 = r19 + 25u;
                            let t_72 = r20 + 26u;
                            let t_73 = r19 + 26u;
                            let f91 = fma(tokens[t_73], tokens[t_72], fma(tokens[t_71], tokens[t_70], f85));
                            let t_74 = r20 + 27u;
                            let t_75 = r19 + 27u;
                            let t_76 = r20 + 28u;
                            let t_77 = r19 + 28u;
                            let f97 = fma(tokens[t_77], tokens[t_76], fma(tokens[t_75], tokens[t_74], f91));
                            let t_78 = r20 + 29u;
                            let t_79 = r19 + 29u;
                            let t_80 = r20 + 30u;
                            let t_81 = r19 + 30u;
                            let f103 = fma(tokens[t_81], tokens[t_80], fma(tokens[t_79], tokens[t_78], f97));
                            let t_82 = r20 + 31u;
                            let f104 = tokens[t_82];
                            let t_83 = r19 + 31u;
                            let t_84 = (((t_68 < t_17) & (t_69 < t_17)) & (t_82 < t_17)) & (t_83 < t_17);
                            if !t_84 {
                                check((t_68 < t_17), 49u, t_68, 0u);
                                check((t_69 < t_17), 50u, t_69, 0u);
                                check((t_70 < t_17), 51u, t_70, 0u);
                                check((t_71 < t_17), 52u, t_71, 0u);
                                check((t_72 < t_17), 53u, t_72, 0u);
                                check((t_73 < t_17), 54u, t_73, 0u);
                                check((t_74 < t_17), 55u, t_74, 0u);
                                check((t_75 < t_17), 56u, t_75, 0u);
                                check((t_76 < t_17), 57u, t_76, 0u);
                                check((t_77 < t_17), 58u, t_77, 0u);
                                check((t_78 < t_17), 59u, t_78, 0u);
                                check((t_79 < t_17), 60u, t_79, 0u);
                                check((t_80 < t_17), 61u, t_80, 0u);
                                check((t_81 < t_17), 62u, t_81, 0u);
                                check((t_82 < t_17), 63u, t_82, 0u);
                                check((t_83 < t_17), 64u, t_83, 0u);
                            }
                            f108 = select(fma(tokens[t_83], f104, f103) * args.param_5, -1e30f, i32(r1) < i32(r2));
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
                                f110 = fmax(f108, r25);
                                t_4 = t ^ 8u;
                                exchange[thread] = f110;
                                point = 3u;
                                wait = 5u;
                            }
                        }
                    } else {
                        if point < 5u {
                            if point < 4u {
                                t_5 = t_2 + t_4;
                                r28 = exchange[t_5];
                                point = 4u;
                                wait = 5u;
                            } else {
                                f112 = fmax(f110, r28);
                                t_6 = t ^ 4u;
                                exchange[thread] = f112;
                                point = 5u;
                                wait = 5u;
                            }
                        } else {
                            if point < 6u {
                                t_7 = t_2 + t_6;
                                r31 = exchange[t_7];
                                point = 6u;
                                wait = 5u;
                            } else {
                                f114 = fmax(f112, r31);
                                t_8 = t ^ 2u;
                                exchange[thread] = f114;
                                point = 7u;
                                wait = 5u;
                            }
                        }
                    }
                } else {
                    if point < 11u {
                        if point < 9u {
                            if point < 8u {
                                t_9 = t_2 + t_8;
                                r34 = exchange[t_9];
                                point = 8u;
                                wait = 5u;
                            } else {
                                f116 = fmax(f114, r34);
                                t_10 = t ^ 1u;
                                exchange[thread] = f116;
                                point = 9u;
                                wait = 5u;
                            }
                        } else {
                            if point < 10u {
                                t_11 = t_2 + t_10;
                                r37 = exchange[t_11];
                                point = 10u;
                                wait = 5u;
                            } else {
                                let f119 = f108 - keep(fmax(f116, r37));
                                let f126 = fma_near_addend(clamp_to_unit(fma(f119, 0.00572498f, 0.5f)), 252.0f, 12582913.0f, 2u);
                                let f132 = bitcast<u32>(fma(f119, 1.925963e-8f, keep(fma(f119, 1.442695f, keep(-(f126 + -12583039.0f))))));
                                let t_85 = bitcast<f32>(bitcast<u32>(f126) << 23u);
                                f135 = mul_rn(bitcast<f32>(float_flush(bitcast<u32>(exp2_approx(bitcast<f32>(float_flush(f132, 823u)))), 823u)), t_85);
                                exchange[thread] = f135;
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
                                f137 = f135 + keep(r41);
                                exchange[thread] = f137;
                                point = 13u;
                                wait = 5u;
                            }
                        } else {
                            if point < 14u {
                                r43 = exchange[t_5];
                                point = 14u;
                                wait = 5u;
                            } else {
                                f139 = keep(f137) + keep(r43);
                                exchange[thread] = f139;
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
                                r45 = exchange[t_7];
                                point = 16u;
                                wait = 5u;
                            } else {
                                f141 = keep(f139) + keep(r45);
                                exchange[thread] = f141;
                                point = 17u;
                                wait = 5u;
                            }
                        } else {
                            if point < 18u {
                                r47 = exchange[t_9];
                                point = 18u;
                                wait = 5u;
                            } else {
                                f143 = keep(f141) + keep(r47);
                                exchange[thread] = f143;
                                point = 19u;
                                wait = 5u;
                            }
                        }
                    } else {
                        if point < 21u {
                            if point < 20u {
                                r49 = exchange[t_11];
                                point = 20u;
                                wait = 5u;
                            } else {
                                f1 = f135 / (keep(f143) + keep(r49));
                                r50 = r19 + r2;
                                let t_86 = r50 < args.weights_bytes / 4u;
                                if t_86 { weights[r50] = f1; }
                                check(t_86, 65u, r50, 0u);
                                if i32(r1) < 0i {
                                    f166_1 = 0.0f;
                                    to_line_373 = true;
                                } else {
                                    let r4 = r1 + 1u;
                                    r75 = r4 & 3u;
                                    let t_87 = keep(0.0f);
                                    if r1 < 3u {
                                        f166_3 = t_87;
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
                                r55 = exchange[t_2 + t_12];
                                point = 22u;
                                wait = 5u;
                            } else {
                                r57 = (r73_1 << 5u) + r2;
                                f151 = fma(tokens[r57], keep(r55), f166_2);
                                t_13 = (r73_1 + 1u) & 31u;
                                exchange[thread] = f1;
                                check((r57 < t_17), 66u, r57, 0u);
                                point = 23u;
                                wait = 5u;
                            }
                        }
                    }
                } else {
                    if point < 27u {
                        if point < 25u {
                            if point < 24u {
                                r59 = exchange[t_2 + t_13];
                                point = 24u;
                                wait = 5u;
                            } else {
                                let t_88 = r57 + 32u;
                                f154 = fma(tokens[t_88], keep(r59), f151);
                                t_14 = (r73_1 + 2u) & 31u;
                                exchange[thread] = f1;
                                check((t_88 < t_17), 67u, t_88, 0u);
                                point = 25u;
                                wait = 5u;
                            }
                        } else {
                            if point < 26u {
                                r61 = exchange[t_2 + t_14];
                                point = 26u;
                                wait = 5u;
                            } else {
                                let t_89 = r57 + 64u;
                                f157 = fma(tokens[t_89], keep(r61), f154);
                                t_15 = (r73_1 + 3u) & 31u;
                                exchange[thread] = f1;
                                check((t_89 < t_17), 68u, t_89, 0u);
                                point = 27u;
                                wait = 5u;
                            }
                        }
                    } else {
                        if point < 29u {
                            if point < 28u {
                                r63 = exchange[t_2 + t_15];
                                point = 28u;
                                wait = 5u;
                            } else {
                                let t_90 = r57 + 96u;
                                let f166_4 = fma(tokens[t_90], keep(r63), f157);
                                let r73_3 = r73_1 + 4u;
                                let r72_1 = r72 - 4u;
                                check((t_90 < t_17), 69u, t_90, 0u);
                                if r72_1 != 0u {
                                    f166_2 = f166_4;
                                    r73_1 = r73_3;
                                    r72 = r72_1;
                                    to_line_289 = true;
                                } else {
                                    f166_3 = f166_4;
                                    r73_2 = r73_3;
                                    to_line_334 = true;
                                }
                            }
                        } else {
                            if point < 30u {
                                r68 = exchange[t_2 + t_16];
                                point = 30u;
                                wait = 5u;
                            } else {
                                let f166_5 = fma(tokens[rd28], keep(r68), f166);
                                let r73_4 = r73 + 1u;
                                let r75_2 = r75_1 - 1u;
                                let rd28_1 = rd28 + 32u;
                                check((rd28 < t_17), 70u, rd28, 0u);
                                if r75_2 != 0u {
                                    f166 = f166_5;
                                    r75_1 = r75_2;
                                    r73 = r73_4;
                                    rd28 = rd28_1;
                                    to_line_347 = true;
                                } else {
                                    f166_1 = f166_5;
                                    to_line_373 = true;
                                }
                            }
                        }
                    }
                }
                if to_line_289 {
                    t_12 = r73_1 & 31u;
                    exchange[thread] = f1;
                    point = 21u;
                    wait = 5u;
                }
                if to_line_334 {
                    if r75 == 0u {
                        f166_1 = f166_3;
                        to_line_373 = true;
                    } else {
                        f166 = f166_3;
                        r75_1 = r75;
                        r73 = r73_2;
                        rd28 = r2 + (r73_2 << 5u);
                        to_line_347 = true;
                    }
                }
                if to_line_347 {
                    t_16 = r73 & 31u;
                    exchange[thread] = f1;
                    point = 29u;
                    wait = 5u;
                }
                if to_line_373 {
                    let t_91 = r50 < args.output_bytes / 4u;
                    if t_91 { output[r50] = f166_1; }
                    check(t_91, 71u, r50, 0u);
                    wait = 1u;
                }
            }
        } else {
        }
        let t_92 = vec4(round_number, thread, wait, detail);
        post_lanes(t_92);
        storageBarrier();
        workgroupBarrier();
        let t_93 = poll_warp(t_92);
        let t_94 = t_93.y;
        let t_95 = t_93.x != 0u;
        note_progress(round_number, t_95);
        workgroupBarrier();
        copy_progress(thread);
        let t_96 = copied_progress();
        t_18 = t_96 == round_number;
        let t_97 = select(wait, 0u, t_95);
        let t_98 = round_number + 1u;
        if !(t_18 & (round_number < (args.loop_budget >> 4u) + 61u)) {
            break;
        }
        wait = t_97;
        result = t_94;
        round_number = t_98;
    }
    check((wait == 1u), point * 2u + select(72u, 73u, t_18), 0u, 0u);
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

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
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

fn copy_progress(thread: u32) {
    if thread == 0u {
        copied_round = atomicLoad(&progress_round);
    }
}

fn copied_progress() -> u32 {
    return workgroupUniformLoad(&copied_round);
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

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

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

// naga 28 and earlier refuse that load of an atomic, so for them one thread copies it first.
var<workgroup> copied_round: u32;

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
