struct Args {
    param_3: f32,
    param_4: f32,
    param_5: u32,
    loop_budget: u32,
    knots_bytes: u32,
    velocities_bytes: u32,
    clock_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> knots: array<f32>;
@group(0) @binding(2) var<storage, read_write> velocities: array<f32>;
@group(0) @binding(3) var<storage, read_write> clock: array<f32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> net: array<f32, 756>;

@compute @workgroup_size(252)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    start_budget(args.loop_budget, 1u);
    var budget_left = args.loop_budget;
    let r1 = thread / 21u;
    let r2 = thread % 21u;
    let t = args.knots_bytes / 4u;
    let t_1 = (r1 * 21u + r2) * 3u;
    let t_2 = t_1 < t;
    check(t_2, 1u, t_1, 0u);
    let f259 = knots[select(0u, t_1, t_2)];
    let t_3 = t_1 + 1u;
    let t_4 = t_3 < t;
    check(t_4, 2u, t_3, 0u);
    let f258 = knots[select(0u, t_3, t_4)];
    let t_5 = t_1 + 2u;
    let t_6 = t_5 < t;
    check(t_6, 3u, t_5, 0u);
    let f257 = knots[select(0u, t_5, t_6)];
    let t_7 = args.velocities_bytes / 4u;
    let t_8 = t_1 < t_7;
    check(t_8, 4u, t_1, 0u);
    let f262 = velocities[select(0u, t_1, t_8)];
    let t_9 = t_3 < t_7;
    check(t_9, 5u, t_3, 0u);
    let f261 = velocities[select(0u, t_3, t_9)];
    let t_10 = t_5 < t_7;
    check(t_10, 6u, t_5, 0u);
    let f260 = velocities[select(0u, t_5, t_10)];
    let t_11 = args.clock_bytes / 4u > 0u;
    check(t_11, 7u, 0u, 0u);
    let f269 = clock[0];
    var f259_1: f32;
    var f258_1: f32;
    var f257_1: f32;
    var f262_1: f32;
    var f261_1: f32;
    var f260_1: f32;
    var f269_1: f32;
    if i32(args.param_5) < 1i {
        f259_1 = f259;
        f258_1 = f258;
        f257_1 = f257;
        f262_1 = f262;
        f261_1 = f261;
        f260_1 = f260;
        f269_1 = f269;
    } else {
        let r4 = u32(max(i32(r1 - 1u), 0i));
        let r5 = min(r1 + 1u, 11u);
        let r6 = r2 - 1u;
        let r7 = u32(max(i32(r6), 0i));
        let r8 = min(r2 + 1u, 20u);
        let r41 = u32(max(i32(r8), i32(r6)));
        let r9 = r41 - r7;
        let r10 = (r41 + 1u - r7) & 3u;
        let r11 = r7 + 1u;
        let r12 = r7 + 2u;
        let r13 = r7 + 3u;
        var f259_2 = f259;
        var f258_2 = f258;
        var f257_2 = f257;
        var f262_2 = f262;
        var f261_2 = f261;
        var f260_2 = f260;
        var f269_2 = f269;
        var r55 = 0u;
        loop {
            if budget_left < 16u {
                check(false, 38u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let t_12 = r2 * 3u + r1 * 63u;
            net[t_12] = f259_2;
            net[t_12 + 1u] = f258_2;
            net[t_12 + 2u] = f257_2;
            storageBarrier();
            workgroupBarrier();
            let t_13 = sin_approx(fma(keep(f258_2), 2.0f, fma(keep(f269_2), 9.0f, mul_rn(keep(f259_2), -6.0f))));
            let t_14 = keep(f262_2);
            let t_15 = args.param_3 - keep(t_14 + t_14);
            let t_16 = keep(f261_2);
            let t_17 = -2.0f - keep(t_16 + t_16);
            let t_18 = keep(f260_2);
            let t_19 = mul_rn(t_13, 0.6f) * args.param_3 - keep(t_18 + t_18);
            var f241: f32;
            var f240: f32;
            var f239: f32;
            if r5 < r4 {
                f241 = t_15;
                f240 = t_17;
                f239 = t_19;
            } else {
                var f241_1 = t_15;
                var f240_1 = t_17;
                var f239_1 = t_19;
                var r56 = r4;
                loop {
                    if runaway(37u) {
                        break;
                    }
                    var f241_2: f32;
                    var f240_2: f32;
                    var f239_2: f32;
                    if r8 < r7 {
                        f241_2 = f241_1;
                        f240_2 = f240_1;
                        f239_2 = f239_1;
                    } else {
                        var f241_3: f32;
                        var f240_3: f32;
                        var f239_3: f32;
                        var r57: u32;
                        if r10 == 0u {
                            f241_3 = f241_1;
                            f240_3 = f240_1;
                            f239_3 = f239_1;
                            r57 = r7;
                        } else {
                            let p5 = r56 == r1;
                            let r17 = r7 * 12u + (r56 * 252u + 0x10002000u);
                            var f241_4: f32;
                            var f240_4: f32;
                            var f239_4: f32;
                            if p5 && r7 == r2 {
                                f241_4 = f241_1;
                                f240_4 = f240_1;
                                f239_4 = f239_1;
                            } else {
                                let t_20 = u32(i32(r17) >> 2u);
                                let t_21 = t_20 + 0xfbfff800u;
                                let t_22 = t_21 < 756u;
                                check(t_22, 8u, t_21, 0u);
                                let t_23 = keep(net[select(0u, t_21, t_22)]) - keep(f259_2);
                                let t_24 = t_20 + 0xfbfff801u;
                                let t_25 = t_24 < 756u;
                                check(t_25, 9u, t_24, 0u);
                                let t_26 = keep(net[select(0u, t_24, t_25)]) - keep(f258_2);
                                let t_27 = t_20 + 0xfbfff802u;
                                let t_28 = t_27 < 756u;
                                check(t_28, 10u, t_27, 0u);
                                let t_29 = keep(net[select(0u, t_27, t_28)]) - keep(f257_2);
                                let t_30 = keep(1.0f / keep(sqrt(fma(t_29, t_29, fma(t_23, t_23, mul_rn(t_26, t_26))))));
                                let t_31 = (1.0f - select(0.08f, 0.1131368f, r56 != r1 && r7 != r2) * t_30) * args.param_4;
                                f241_4 = fma(t_23, t_31, keep(f241_1));
                                f240_4 = fma(t_26, t_31, keep(f240_1));
                                f239_4 = fma(t_29, t_31, keep(f239_1));
                            }
                            if r10 == 1u {
                                f241_3 = f241_4;
                                f240_3 = f240_4;
                                f239_3 = f239_4;
                                r57 = r11;
                            } else {
                                var f241_5: f32;
                                var f240_5: f32;
                                var f239_5: f32;
                                if p5 && r11 == r2 {
                                    f241_5 = f241_4;
                                    f240_5 = f240_4;
                                    f239_5 = f239_4;
                                } else {
                                    let t_32 = u32(i32(r17) >> 2u);
                                    let t_33 = t_32 + 0xfbfff803u;
                                    let t_34 = t_33 < 756u;
                                    check(t_34, 11u, t_33, 0u);
                                    let t_35 = keep(net[select(0u, t_33, t_34)]) - keep(f259_2);
                                    let t_36 = t_32 + 0xfbfff804u;
                                    let t_37 = t_36 < 756u;
                                    check(t_37, 12u, t_36, 0u);
                                    let t_38 = keep(net[select(0u, t_36, t_37)]) - keep(f258_2);
                                    let t_39 = t_32 + 0xfbfff805u;
                                    let t_40 = t_39 < 756u;
                                    check(t_40, 13u, t_39, 0u);
                                    let t_41 = keep(net[select(0u, t_39, t_40)]) - keep(f257_2);
                                    let t_42 = keep(1.0f / keep(sqrt(fma(t_41, t_41, fma(t_35, t_35, mul_rn(t_38, t_38))))));
                                    let t_43 = (1.0f - select(0.08f, 0.1131368f, r56 != r1 && r11 != r2) * t_42) * args.param_4;
                                    f241_5 = fma(t_35, t_43, keep(f241_4));
                                    f240_5 = fma(t_38, t_43, keep(f240_4));
                                    f239_5 = fma(t_41, t_43, keep(f239_4));
                                }
                                if r10 == 2u {
                                    f241_3 = f241_5;
                                    f240_3 = f240_5;
                                    f239_3 = f239_5;
                                    r57 = r12;
                                } else {
                                    if p5 && r12 == r2 {
                                        f241_3 = f241_5;
                                        f240_3 = f240_5;
                                        f239_3 = f239_5;
                                        r57 = r13;
                                    } else {
                                        let t_44 = u32(i32(r17) >> 2u);
                                        let t_45 = t_44 + 0xfbfff806u;
                                        let t_46 = t_45 < 756u;
                                        check(t_46, 14u, t_45, 0u);
                                        let t_47 = keep(net[select(0u, t_45, t_46)]) - keep(f259_2);
                                        let t_48 = t_44 + 0xfbfff807u;
                                        let t_49 = t_48 < 756u;
                                        check(t_49, 15u, t_48, 0u);
                                        let t_50 = keep(net[select(0u, t_48, t_49)]) - keep(f258_2);
                                        let t_51 = t_44 + 0xfbfff808u;
                                        let t_52 = t_51 < 756u;
                                        check(t_52, 16u, t_51, 0u);
                                        let t_53 = keep(net[select(0u, t_51, t_52)]) - keep(f257_2);
                                        let t_54 = keep(1.0f / keep(sqrt(fma(t_53, t_53, fma(t_47, t_47, mul_rn(t_50, t_50))))));
                                        let t_55 = (1.0f - select(0.08f, 0.1131368f, r56 != r1 && r12 != r2) * t_54) * args.param_4;
                                        f241_3 = fma(t_47, t_55, keep(f241_5));
                                        f240_3 = fma(t_50, t_55, keep(f240_5));
                                        f239_3 = fma(t_53, t_55, keep(f239_5));
                                        r57 = r13;
                                    }
                                }
                            }
                        }
                        if r9 < 3u {
                            f241_2 = f241_3;
                            f240_2 = f240_3;
                            f239_2 = f239_3;
                        } else {
                            var f241_6 = f241_3;
                            var f240_6 = f240_3;
                            var f239_6 = f239_3;
                            var r61 = r57 - 1u;
                            var r60 = r6 - r57;
                            var r59 = (r56 * 21u + r57) * 12u + 0x10002018u;
                            var r58 = 0u - r2 + r57;
                            loop {
                                if runaway(36u) {
                                    break;
                                }
                                let p27 = r56 == r1;
                                var f241_7: f32;
                                var f240_7: f32;
                                var f239_7: f32;
                                if p27 && r60 == 0xffffffffu {
                                    f241_7 = f241_6;
                                    f240_7 = f240_6;
                                    f239_7 = f239_6;
                                } else {
                                    let t_56 = u32(i32(r59) >> 2u);
                                    let t_57 = t_56 + 0xfbfff7fau;
                                    let t_58 = t_57 < 756u;
                                    check(t_58, 17u, t_57, 0u);
                                    let t_59 = keep(net[select(0u, t_57, t_58)]) - keep(f259_2);
                                    let t_60 = t_56 + 0xfbfff7fbu;
                                    let t_61 = t_60 < 756u;
                                    check(t_61, 18u, t_60, 0u);
                                    let t_62 = keep(net[select(0u, t_60, t_61)]) - keep(f258_2);
                                    let t_63 = t_56 + 0xfbfff7fcu;
                                    let t_64 = t_63 < 756u;
                                    check(t_64, 19u, t_63, 0u);
                                    let t_65 = keep(net[select(0u, t_63, t_64)]) - keep(f257_2);
                                    let t_66 = keep(1.0f / keep(sqrt(fma(t_65, t_65, fma(t_59, t_59, mul_rn(t_62, t_62))))));
                                    let t_67 = (1.0f - select(0.08f, 0.1131368f, r56 != r1 && r60 != 0xffffffffu) * t_66) * args.param_4;
                                    f241_7 = fma(t_59, t_67, keep(f241_6));
                                    f240_7 = fma(t_62, t_67, keep(f240_6));
                                    f239_7 = fma(t_65, t_67, keep(f239_6));
                                }
                                var f241_8: f32;
                                var f240_8: f32;
                                var f239_8: f32;
                                if p27 && r60 == 0u {
                                    f241_8 = f241_7;
                                    f240_8 = f240_7;
                                    f239_8 = f239_7;
                                } else {
                                    let t_68 = u32(i32(r59) >> 2u);
                                    let t_69 = t_68 + 0xfbfff7fdu;
                                    let t_70 = t_69 < 756u;
                                    check(t_70, 20u, t_69, 0u);
                                    let t_71 = keep(net[select(0u, t_69, t_70)]) - keep(f259_2);
                                    let t_72 = t_68 + 0xfbfff7feu;
                                    let t_73 = t_72 < 756u;
                                    check(t_73, 21u, t_72, 0u);
                                    let t_74 = keep(net[select(0u, t_72, t_73)]) - keep(f258_2);
                                    let t_75 = t_68 + 0xfbfff7ffu;
                                    let t_76 = t_75 < 756u;
                                    check(t_76, 22u, t_75, 0u);
                                    let t_77 = keep(net[select(0u, t_75, t_76)]) - keep(f257_2);
                                    let t_78 = keep(1.0f / keep(sqrt(fma(t_77, t_77, fma(t_71, t_71, mul_rn(t_74, t_74))))));
                                    let t_79 = (1.0f - select(0.08f, 0.1131368f, r56 != r1 && r60 != 0u) * t_78) * args.param_4;
                                    f241_8 = fma(t_71, t_79, keep(f241_7));
                                    f240_8 = fma(t_74, t_79, keep(f240_7));
                                    f239_8 = fma(t_77, t_79, keep(f239_7));
                                }
                                var f241_9: f32;
                                var f240_9: f32;
                                var f239_9: f32;
                                if p27 && r58 == 0xfffffffeu {
                                    f241_9 = f241_8;
                                    f240_9 = f240_8;
                                    f239_9 = f239_8;
                                } else {
                                    let t_80 = u32(i32(r59) >> 2u);
                                    let t_81 = t_80 + 0xfbfff800u;
                                    let t_82 = t_81 < 756u;
                                    check(t_82, 23u, t_81, 0u);
                                    let t_83 = keep(net[select(0u, t_81, t_82)]) - keep(f259_2);
                                    let t_84 = t_80 + 0xfbfff801u;
                                    let t_85 = t_84 < 756u;
                                    check(t_85, 24u, t_84, 0u);
                                    let t_86 = keep(net[select(0u, t_84, t_85)]) - keep(f258_2);
                                    let t_87 = t_80 + 0xfbfff802u;
                                    let t_88 = t_87 < 756u;
                                    check(t_88, 25u, t_87, 0u);
                                    let t_89 = keep(net[select(0u, t_87, t_88)]) - keep(f257_2);
                                    let t_90 = keep(1.0f / keep(sqrt(fma(t_89, t_89, fma(t_83, t_83, mul_rn(t_86, t_86))))));
                                    let t_91 = (1.0f - select(0.08f, 0.1131368f, r56 != r1 && r58 != 0xfffffffeu) * t_90) * args.param_4;
                                    f241_9 = fma(t_83, t_91, keep(f241_8));
                                    f240_9 = fma(t_86, t_91, keep(f240_8));
                                    f239_9 = fma(t_89, t_91, keep(f239_8));
                                }
                                var f241_10: f32;
                                var f240_10: f32;
                                var f239_10: f32;
                                if p27 && r60 == 2u {
                                    f241_10 = f241_9;
                                    f240_10 = f240_9;
                                    f239_10 = f239_9;
                                } else {
                                    let t_92 = u32(i32(r59) >> 2u);
                                    let t_93 = t_92 + 0xfbfff803u;
                                    let t_94 = t_93 < 756u;
                                    check(t_94, 26u, t_93, 0u);
                                    let t_95 = keep(net[select(0u, t_93, t_94)]) - keep(f259_2);
                                    let t_96 = t_92 + 0xfbfff804u;
                                    let t_97 = t_96 < 756u;
                                    check(t_97, 27u, t_96, 0u);
                                    let t_98 = keep(net[select(0u, t_96, t_97)]) - keep(f258_2);
                                    let t_99 = t_92 + 0xfbfff805u;
                                    let t_100 = t_99 < 756u;
                                    check(t_100, 28u, t_99, 0u);
                                    let t_101 = keep(net[select(0u, t_99, t_100)]) - keep(f257_2);
                                    let t_102 = keep(1.0f / keep(sqrt(fma(t_101, t_101, fma(t_95, t_95, mul_rn(t_98, t_98))))));
                                    let t_103 = (1.0f - select(0.08f, 0.1131368f, r56 != r1 && r60 != 2u) * t_102) * args.param_4;
                                    f241_10 = fma(t_95, t_103, keep(f241_9));
                                    f240_10 = fma(t_98, t_103, keep(f240_9));
                                    f239_10 = fma(t_101, t_103, keep(f239_9));
                                }
                                let r60_1 = r60 - 4u;
                                let r59_1 = r59 + 48u;
                                let r58_1 = r58 + 4u;
                                let r61_1 = r61 + 4u;
                                if i32(r61_1) >= i32(r8) {
                                    f241_2 = f241_10;
                                    f240_2 = f240_10;
                                    f239_2 = f239_10;
                                    break;
                                }
                                f241_6 = f241_10;
                                f240_6 = f240_10;
                                f239_6 = f239_10;
                                r61 = r61_1;
                                r60 = r60_1;
                                r59 = r59_1;
                                r58 = r58_1;
                            }
                        }
                    }
                    let r56_1 = r56 + 1u;
                    if i32(r56) >= i32(r5) {
                        f241 = f241_2;
                        f240 = f240_2;
                        f239 = f239_2;
                        break;
                    }
                    f241_1 = f241_2;
                    f240_1 = f240_2;
                    f239_1 = f239_2;
                    r56 = r56_1;
                }
            }
            storageBarrier();
            workgroupBarrier();
            var f259_3: f32;
            var f258_3: f32;
            var f257_3: f32;
            var f262_3: f32;
            var f261_3: f32;
            var f260_3: f32;
            if r2 < 1u {
                f259_3 = f259_2;
                f258_3 = f258_2;
                f257_3 = f257_2;
                f262_3 = f262_2;
                f261_3 = f261_2;
                f260_3 = f260_2;
            } else {
                let t_104 = fma(f241, 0.001f, f262_2);
                let t_105 = fma(keep(f240), 0.001f, f261_2);
                let t_106 = fma(f239, 0.001f, f260_2);
                f259_3 = fma(keep(t_104), 0.001f, f259_2);
                f258_3 = fma(keep(t_105), 0.001f, f258_2);
                f257_3 = fma(keep(t_106), 0.001f, f257_2);
                f262_3 = t_104;
                f261_3 = t_105;
                f260_3 = t_106;
            }
            let t_107 = keep(f269_2) + 0.001f;
            let r55_1 = r55 + 1u;
            if i32(r55_1) >= i32(args.param_5) {
                f259_1 = f259_3;
                f258_1 = f258_3;
                f257_1 = f257_3;
                f262_1 = f262_3;
                f261_1 = f261_3;
                f260_1 = f260_3;
                f269_1 = t_107;
                break;
            }
            f259_2 = f259_3;
            f258_2 = f258_3;
            f257_2 = f257_3;
            f262_2 = f262_3;
            f261_2 = f261_3;
            f260_2 = f260_3;
            f269_2 = t_107;
            r55 = r55_1;
        }
    }
    check(t_2, 29u, t_1, 0u);
    if t_2 { knots[t_1] = f259_1; }
    check(t_4, 30u, t_3, 0u);
    if t_4 { knots[t_3] = f258_1; }
    check(t_6, 31u, t_5, 0u);
    if t_6 { knots[t_5] = f257_1; }
    check(t_8, 32u, t_1, 0u);
    if t_8 { velocities[t_1] = f262_1; }
    check(t_9, 33u, t_3, 0u);
    if t_9 { velocities[t_3] = f261_1; }
    check(t_10, 34u, t_5, 0u);
    if t_10 { velocities[t_5] = f260_1; }
    if (r2 | r1) == 0u {
        check(t_11, 35u, 0u, 0u);
        if t_11 { clock[0] = f269_1; }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn start_budget(budget: u32, threads: u32) {
    turns_left = min(budget, 0xfffffffeu / threads) * threads + 1u;
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
}

fn sin_approx(x: f32) -> f32 {
    let turns = round(x * 0.318309886);
    return select(reduced_sine(x, turns, turns), bitcast<f32>(float_flush(bitcast<u32>(x), 823u)), is_tiny(x));
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
}

// a * b, in a form that costs the same but that a driver cannot regroup with another product.
fn mul_rn(a: f32, b: f32) -> f32 {
    return fma(a, b, bitcast<f32>(0x80000000u ^ opaque_zero()));
}

// Counts a turn of a loop. Now and then it also looks whether the launch has faulted already.
fn runaway(site: u32) -> bool {
    turns_left--;
    if turns_left % 1024u != 0u {
        return false;
    }
    let spent = turns_left == 0u || first_fault.x != 0u || atomicLoad(&report[0]) != 0u;
    check(turns_left != 0u, site, 0u, 0u);
    turns_left = select(turns_left, 1u, spent);
    return spent;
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

var<private> turns_left: u32;

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

// sin(x - turns * pi), negated if `flip` is odd, for `turns` within a half of x / pi.
fn reduced_sine(x: f32, turns: f32, flip: f32) -> f32 {
    // The first part of pi is short, so that its multiples are exact.
    let r = clamp(keep(keep(x) - turns * 3.140625) - turns * 0.000967653589793, -1.6, 1.6);
    let s = r * r;
    let tail = -0.000198410649 + s * (2.75348884e-06 + s * -2.40443949e-08);
    let sine = min(abs(r + r * s * (-0.166666672 + s * (0.00833333284 + s * tail))), 1.0);
    let sign_bit = (bitcast<u32>(r) & 0x80000000u) ^ (u32(i32(flip)) << 31u);
    return bitcast<f32>(select(0x7fffffffu, bitcast<u32>(sine) | sign_bit, is_finite(x)));
}

// A subnormal number becomes a zero of its sign.
fn float_flush(x: u32, format: u32) -> u32 {
    return select(x, x & float_sign_bit(format), (x & float_infinity(format)) == 0u);
}

// Whether x^2 vanishes beside 1.
fn is_tiny(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x39000000u;
}

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

fn is_finite(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x7f800000u;
}

fn float_sign_bit(format: u32) -> u32 {
    return 1u << (format / 100u + fraction_bits(format));
}

fn float_infinity(format: u32) -> u32 {
    return float_sign_bit(format) - float_least_normal(format);
}

fn fraction_bits(format: u32) -> u32 {
    return format % 100u;
}

fn float_least_normal(format: u32) -> u32 {
    return 1u << fraction_bits(format);
}
