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
    let rd8 = (r1 * 21u + r2) * 3u;
    let t_1 = rd8 < t;
    let f259 = knots[rd8];
    let t_2 = rd8 + 1u;
    let t_3 = t_2 < t;
    let f258 = knots[t_2];
    let t_4 = rd8 + 2u;
    let t_5 = t_4 < t;
    let f257 = knots[t_4];
    let t_6 = args.velocities_bytes / 4u;
    let t_7 = rd8 < t_6;
    let f262 = velocities[rd8];
    let t_8 = t_2 < t_6;
    let f261 = velocities[t_2];
    let t_9 = t_4 < t_6;
    let f260 = velocities[t_4];
    let t_10 = args.clock_bytes / 4u;
    let t_11 = t_10 > 0u;
    let f269 = clock[0];
    let p1 = i32(args.param_5) < 1i;
    if !((((t_1 & t_5) & t_7) & t_9) & t_11) {
        check((rd8 < t), 1u, rd8, 0u);
        check((t_2 < t), 2u, t_2, 0u);
        check((t_4 < t), 3u, t_4, 0u);
        check((rd8 < t_6), 4u, rd8, 0u);
        check((t_2 < t_6), 5u, t_2, 0u);
        check((t_4 < t_6), 6u, t_4, 0u);
        check((t_10 > 0u), 7u, 0u, 0u);
    }
    var f259_1: f32;
    var f258_1: f32;
    var f257_1: f32;
    var f262_1: f32;
    var f261_1: f32;
    var f260_1: f32;
    var f269_1: f32;
    if p1 {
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
            let f100 = sin_approx(fma(keep(f258_2), 2.0f, fma(keep(f269_2), 9.0f, mul_rn(keep(f259_2), -6.0f))));
            let f241 = args.param_3 - keep(f262_2 + f262_2);
            let f240 = -2.0f - keep(f261_2 + f261_2);
            let f239 = mul_rn(f100, 0.6f) * args.param_3 - keep(f260_2 + f260_2);
            var f241_1: f32;
            var f240_1: f32;
            var f239_1: f32;
            if r5 < r4 {
                f241_1 = f241;
                f240_1 = f240;
                f239_1 = f239;
            } else {
                var f241_2 = f241;
                var f240_2 = f240;
                var f239_2 = f239;
                var r56 = r4;
                loop {
                    if runaway(37u) {
                        break;
                    }
                    var f241_3: f32;
                    var f240_3: f32;
                    var f239_3: f32;
                    if r8 < r7 {
                        f241_3 = f241_2;
                        f240_3 = f240_2;
                        f239_3 = f239_2;
                    } else {
                        var f241_4: f32;
                        var f240_4: f32;
                        var f239_4: f32;
                        var r57: u32;
                        if r10 == 0u {
                            f241_4 = f241_2;
                            f240_4 = f240_2;
                            f239_4 = f239_2;
                            r57 = r7;
                        } else {
                            let p5 = r56 == r1;
                            let r17 = r7 * 12u + (r56 * 252u + 0x10002000u);
                            var f241_5: f32;
                            var f240_5: f32;
                            var f239_5: f32;
                            if p5 & (r7 == r2) {
                                f241_5 = f241_2;
                                f240_5 = f240_2;
                                f239_5 = f239_2;
                            } else {
                                let t_13 = u32(i32(r17 + 0xefffe000u) >> 2u);
                                let t_14 = t_13 < 756u;
                                let f109 = net[select(0u, t_13, t_14)] - keep(f259_2);
                                let t_15 = t_13 + 1u;
                                let f111 = net[select(0u, t_15, t_15 < 756u)] - keep(f258_2);
                                let t_16 = t_13 + 2u;
                                let t_17 = t_16 < 756u;
                                let f113 = net[select(0u, t_16, t_17)] - keep(f257_2);
                                let t_18 = keep(1.0f / keep(sqrt(fma(f113, f113, fma(f109, f109, mul_rn(f111, f111))))));
                                let f122 = (1.0f - select(0.08f, 0.1131368f, (r56 != r1) & (r7 != r2)) * t_18) * args.param_4;
                                let f241_6 = fma(f109, f122, keep(f241_2));
                                let f240_6 = fma(f111, f122, keep(f240_2));
                                let f239_6 = fma(f113, f122, keep(f239_2));
                                if !(t_14 & t_17) {
                                    check((t_13 < 756u), 8u, t_13, 0u);
                                    check((t_15 < 756u), 9u, t_15, 0u);
                                    check((t_16 < 756u), 10u, t_16, 0u);
                                }
                                f241_5 = f241_6;
                                f240_5 = f240_6;
                                f239_5 = f239_6;
                            }
                            if r10 == 1u {
                                f241_4 = f241_5;
                                f240_4 = f240_5;
                                f239_4 = f239_5;
                                r57 = r11;
                            } else {
                                var f241_7: f32;
                                var f240_7: f32;
                                var f239_7: f32;
                                if p5 & (r11 == r2) {
                                    f241_7 = f241_5;
                                    f240_7 = f240_5;
                                    f239_7 = f239_5;
                                } else {
                                    let t_19 = u32(i32(r17 + 0xefffe000u) >> 2u);
                                    let t_20 = t_19 + 3u;
                                    let t_21 = t_20 < 756u;
                                    let f124 = net[select(0u, t_20, t_21)] - keep(f259_2);
                                    let t_22 = t_19 + 4u;
                                    let f126 = net[select(0u, t_22, t_22 < 756u)] - keep(f258_2);
                                    let t_23 = t_19 + 5u;
                                    let t_24 = t_23 < 756u;
                                    let f128 = net[select(0u, t_23, t_24)] - keep(f257_2);
                                    let t_25 = keep(1.0f / keep(sqrt(fma(f128, f128, fma(f124, f124, mul_rn(f126, f126))))));
                                    let f137 = (1.0f - select(0.08f, 0.1131368f, (r56 != r1) & (r11 != r2)) * t_25) * args.param_4;
                                    let f241_8 = fma(f124, f137, keep(f241_5));
                                    let f240_8 = fma(f126, f137, keep(f240_5));
                                    let f239_8 = fma(f128, f137, keep(f239_5));
                                    if !(t_21 & t_24) {
                                        check((t_20 < 756u), 11u, t_20, 0u);
                                        check((t_22 < 756u), 12u, t_22, 0u);
                                        check((t_23 < 756u), 13u, t_23, 0u);
                                    }
                                    f241_7 = f241_8;
                                    f240_7 = f240_8;
                                    f239_7 = f239_8;
                                }
                                if r10 == 2u {
                                    f241_4 = f241_7;
                                    f240_4 = f240_7;
                                    f239_4 = f239_7;
                                    r57 = r12;
                                } else {
                                    if p5 & (r12 == r2) {
                                        f241_4 = f241_7;
                                        f240_4 = f240_7;
                                        f239_4 = f239_7;
                                        r57 = r13;
                                    } else {
                                        let t_26 = u32(i32(r17 + 0xefffe000u) >> 2u);
                                        let t_27 = t_26 + 6u;
                                        let t_28 = t_27 < 756u;
                                        let f139 = net[select(0u, t_27, t_28)] - keep(f259_2);
                                        let t_29 = t_26 + 7u;
                                        let f141 = net[select(0u, t_29, t_29 < 756u)] - keep(f258_2);
                                        let t_30 = t_26 + 8u;
                                        let t_31 = t_30 < 756u;
                                        let f143 = net[select(0u, t_30, t_31)] - keep(f257_2);
                                        let t_32 = keep(1.0f / keep(sqrt(fma(f143, f143, fma(f139, f139, mul_rn(f141, f141))))));
                                        let f152 = (1.0f - select(0.08f, 0.1131368f, (r56 != r1) & (r12 != r2)) * t_32) * args.param_4;
                                        let f241_9 = fma(f139, f152, keep(f241_7));
                                        let f240_9 = fma(f141, f152, keep(f240_7));
                                        let f239_9 = fma(f143, f152, keep(f239_7));
                                        if !(t_28 & t_31) {
                                            check((t_27 < 756u), 14u, t_27, 0u);
                                            check((t_29 < 756u), 15u, t_29, 0u);
                                            check((t_30 < 756u), 16u, t_30, 0u);
                                        }
                                        f241_4 = f241_9;
                                        f240_4 = f240_9;
                                        f239_4 = f239_9;
                                        r57 = r13;
                                    }
                                }
                            }
                        }
                        if r9 < 3u {
                            f241_3 = f241_4;
                            f240_3 = f240_4;
                            f239_3 = f239_4;
                        } else {
                            var f241_10 = f241_4;
                            var f240_10 = f240_4;
                            var f239_10 = f239_4;
                            var r61 = r57 - 1u;
                            var r60 = r6 - r57;
                            var r59 = (r56 * 21u + r57) * 12u + 0x10002018u;
                            var r58 = 0u - r2 + r57;
                            loop {
                                if runaway(36u) {
                                    break;
                                }
                                let p27 = r56 == r1;
                                var f241_11: f32;
                                var f240_11: f32;
                                var f239_11: f32;
                                if p27 & (r60 == 0xffffffffu) {
                                    f241_11 = f241_10;
                                    f240_11 = f240_10;
                                    f239_11 = f239_10;
                                } else {
                                    let t_33 = u32(i32(r59 + 0xefffe000u) >> 2u);
                                    let t_34 = t_33 - 6u;
                                    let t_35 = t_34 < 756u;
                                    let f154 = net[select(0u, t_34, t_35)] - keep(f259_2);
                                    let t_36 = t_33 - 5u;
                                    let f156 = net[select(0u, t_36, t_36 < 756u)] - keep(f258_2);
                                    let t_37 = t_33 - 4u;
                                    let t_38 = t_37 < 756u;
                                    let f158 = net[select(0u, t_37, t_38)] - keep(f257_2);
                                    let t_39 = keep(1.0f / keep(sqrt(fma(f158, f158, fma(f154, f154, mul_rn(f156, f156))))));
                                    let f167 = (1.0f - select(0.08f, 0.1131368f, (r56 != r1) & (r60 != 0xffffffffu)) * t_39) * args.param_4;
                                    let f241_12 = fma(f154, f167, keep(f241_10));
                                    let f240_12 = fma(f156, f167, keep(f240_10));
                                    let f239_12 = fma(f158, f167, keep(f239_10));
                                    if !(t_35 & t_38) {
                                        check((t_34 < 756u), 17u, t_34, 0u);
                                        check((t_36 < 756u), 18u, t_36, 0u);
                                        check((t_37 < 756u), 19u, t_37, 0u);
                                    }
                                    f241_11 = f241_12;
                                    f240_11 = f240_12;
                                    f239_11 = f239_12;
                                }
                                var f241_13: f32;
                                var f240_13: f32;
                                var f239_13: f32;
                                if p27 & (r60 == 0u) {
                                    f241_13 = f241_11;
                                    f240_13 = f240_11;
                                    f239_13 = f239_11;
                                } else {
                                    let t_40 = u32(i32(r59 + 0xefffe000u) >> 2u);
                                    let t_41 = t_40 - 3u;
                                    let t_42 = t_41 < 756u;
                                    let f169 = net[select(0u, t_41, t_42)] - keep(f259_2);
                                    let t_43 = t_40 - 2u;
                                    let f171 = net[select(0u, t_43, t_43 < 756u)] - keep(f258_2);
                                    let t_44 = t_40 - 1u;
                                    let t_45 = t_44 < 756u;
                                    let f173 = net[select(0u, t_44, t_45)] - keep(f257_2);
                                    let t_46 = keep(1.0f / keep(sqrt(fma(f173, f173, fma(f169, f169, mul_rn(f171, f171))))));
                                    let f182 = (1.0f - select(0.08f, 0.1131368f, (r56 != r1) & (r60 != 0u)) * t_46) * args.param_4;
                                    let f241_14 = fma(f169, f182, keep(f241_11));
                                    let f240_14 = fma(f171, f182, keep(f240_11));
                                    let f239_14 = fma(f173, f182, keep(f239_11));
                                    if !(t_42 & t_45) {
                                        check((t_41 < 756u), 20u, t_41, 0u);
                                        check((t_43 < 756u), 21u, t_43, 0u);
                                        check((t_44 < 756u), 22u, t_44, 0u);
                                    }
                                    f241_13 = f241_14;
                                    f240_13 = f240_14;
                                    f239_13 = f239_14;
                                }
                                var f241_15: f32;
                                var f240_15: f32;
                                var f239_15: f32;
                                if p27 & (r58 == 0xfffffffeu) {
                                    f241_15 = f241_13;
                                    f240_15 = f240_13;
                                    f239_15 = f239_13;
                                } else {
                                    let t_47 = u32(i32(r59 + 0xefffe000u) >> 2u);
                                    let t_48 = t_47 < 756u;
                                    let f184 = net[select(0u, t_47, t_48)] - keep(f259_2);
                                    let t_49 = t_47 + 1u;
                                    let f186 = net[select(0u, t_49, t_49 < 756u)] - keep(f258_2);
                                    let t_50 = t_47 + 2u;
                                    let t_51 = t_50 < 756u;
                                    let f188 = net[select(0u, t_50, t_51)] - keep(f257_2);
                                    let t_52 = keep(1.0f / keep(sqrt(fma(f188, f188, fma(f184, f184, mul_rn(f186, f186))))));
                                    let f197 = (1.0f - select(0.08f, 0.1131368f, (r56 != r1) & (r58 != 0xfffffffeu)) * t_52) * args.param_4;
                                    let f241_16 = fma(f184, f197, keep(f241_13));
                                    let f240_16 = fma(f186, f197, keep(f240_13));
                                    let f239_16 = fma(f188, f197, keep(f239_13));
                                    if !(t_48 & t_51) {
                                        check((t_47 < 756u), 23u, t_47, 0u);
                                        check((t_49 < 756u), 24u, t_49, 0u);
                                        check((t_50 < 756u), 25u, t_50, 0u);
                                    }
                                    f241_15 = f241_16;
                                    f240_15 = f240_16;
                                    f239_15 = f239_16;
                                }
                                var f241_17: f32;
                                var f240_17: f32;
                                var f239_17: f32;
                                if p27 & (r60 == 2u) {
                                    f241_17 = f241_15;
                                    f240_17 = f240_15;
                                    f239_17 = f239_15;
                                } else {
                                    let t_53 = u32(i32(r59 + 0xefffe000u) >> 2u);
                                    let t_54 = t_53 + 3u;
                                    let t_55 = t_54 < 756u;
                                    let f199 = net[select(0u, t_54, t_55)] - keep(f259_2);
                                    let t_56 = t_53 + 4u;
                                    let f201 = net[select(0u, t_56, t_56 < 756u)] - keep(f258_2);
                                    let t_57 = t_53 + 5u;
                                    let t_58 = t_57 < 756u;
                                    let f203 = net[select(0u, t_57, t_58)] - keep(f257_2);
                                    let t_59 = keep(1.0f / keep(sqrt(fma(f203, f203, fma(f199, f199, mul_rn(f201, f201))))));
                                    let f212 = (1.0f - select(0.08f, 0.1131368f, (r56 != r1) & (r60 != 2u)) * t_59) * args.param_4;
                                    let f241_18 = fma(f199, f212, keep(f241_15));
                                    let f240_18 = fma(f201, f212, keep(f240_15));
                                    let f239_18 = fma(f203, f212, keep(f239_15));
                                    if !(t_55 & t_58) {
                                        check((t_54 < 756u), 26u, t_54, 0u);
                                        check((t_56 < 756u), 27u, t_56, 0u);
                                        check((t_57 < 756u), 28u, t_57, 0u);
                                    }
                                    f241_17 = f241_18;
                                    f240_17 = f240_18;
                                    f239_17 = f239_18;
                                }
                                let r60_1 = r60 - 4u;
                                let r59_1 = r59 + 48u;
                                let r58_1 = r58 + 4u;
                                let r61_1 = r61 + 4u;
                                if i32(r61_1) >= i32(r8) {
                                    f241_3 = f241_17;
                                    f240_3 = f240_17;
                                    f239_3 = f239_17;
                                    break;
                                }
                                f241_10 = f241_17;
                                f240_10 = f240_17;
                                f239_10 = f239_17;
                                r61 = r61_1;
                                r60 = r60_1;
                                r59 = r59_1;
                                r58 = r58_1;
                            }
                        }
                    }
                    let r56_1 = r56 + 1u;
                    if i32(r56) >= i32(r5) {
                        f241_1 = f241_3;
                        f240_1 = f240_3;
                        f239_1 = f239_3;
                        break;
                    }
                    f241_2 = f241_3;
                    f240_2 = f240_3;
                    f239_2 = f239_3;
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
                let f262_4 = fma(f241_1, 0.001f, f262_2);
                let f261_4 = fma(keep(f240_1), 0.001f, f261_2);
                let f260_4 = fma(f239_1, 0.001f, f260_2);
                f259_3 = fma(keep(f262_4), 0.001f, f259_2);
                f258_3 = fma(keep(f261_4), 0.001f, f258_2);
                f257_3 = fma(keep(f260_4), 0.001f, f257_2);
                f262_3 = f262_4;
                f261_3 = f261_4;
                f260_3 = f260_4;
            }
            let f269_3 = keep(f269_2) + 0.001f;
            let r55_1 = r55 + 1u;
            if i32(r55_1) >= i32(args.param_5) {
                f259_1 = f259_3;
                f258_1 = f258_3;
                f257_1 = f257_3;
                f262_1 = f262_3;
                f261_1 = f261_3;
                f260_1 = f260_3;
                f269_1 = f269_3;
                break;
            }
            f259_2 = f259_3;
            f258_2 = f258_3;
            f257_2 = f257_3;
            f262_2 = f262_3;
            f261_2 = f261_3;
            f260_2 = f260_3;
            f269_2 = f269_3;
            r55 = r55_1;
        }
    }
    if t_1 { knots[rd8] = f259_1; }
    if t_3 { knots[t_2] = f258_1; }
    if t_5 { knots[t_4] = f257_1; }
    if t_7 { velocities[rd8] = f262_1; }
    if t_8 { velocities[t_2] = f261_1; }
    if t_9 { velocities[t_4] = f260_1; }
    let p54 = (r2 | r1) != 0u;
    if !(((t_1 & t_5) & t_7) & t_9) {
        check((rd8 < t), 29u, rd8, 0u);
        check((t_2 < t), 30u, t_2, 0u);
        check((t_4 < t), 31u, t_4, 0u);
        check((rd8 < t_6), 32u, rd8, 0u);
        check((t_2 < t_6), 33u, t_2, 0u);
        check((t_4 < t_6), 34u, t_4, 0u);
    }
    if !p54 {
        if t_11 { clock[0] = f269_1; }
        check(t_11, 35u, 0u, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_budget();
}

fn start_budget(budget: u32, threads: u32) {
    let all_turns = min(budget, 0xffffffffu / threads) * threads;
    turns_left = min(all_turns, 4096u) + 1u;
    turns_in_reserve = all_turns - (turns_left - 1u);
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

fn sin_approx(x: f32) -> f32 {
    let turns = round(x * 0.318309886);
    return select(reduced_sine(x, turns, turns), bitcast<f32>(float_flush(bitcast<u32>(x), 823u)), is_tiny(x));
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
}

// a * b, in a form that costs the same but that a driver cannot regroup with another product.
fn mul_rn(a: f32, b: f32) -> f32 {
    return fma(a, b, bitcast<f32>(0x80000000u ^ opaque_zero()));
}

fn runaway(site: u32) -> bool {
    turns_left--;
    var spent = false;
    if turns_left == 0u {
        check(turns_in_reserve != 0u, site, 0u, 0u);
        spent = (first_fault.x | atomicLoad(&report[0])) != 0u;
        turns_left = select(min(turns_in_reserve, 4096u), 1u, spent);
        turns_in_reserve -= min(turns_in_reserve, turns_left);
    }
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

// Another thread may have written the record, for a fault that came of this one leaving its loop.
fn report_budget() {
    if first_fault.x != 0u && turns_in_reserve == 0u {
        atomicOr(&report[0], 8u);
    }
}

// The budget is handed out in parts, and each time the launch may be found to have faulted.
var<private> turns_left: u32;

var<private> turns_in_reserve: u32;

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
