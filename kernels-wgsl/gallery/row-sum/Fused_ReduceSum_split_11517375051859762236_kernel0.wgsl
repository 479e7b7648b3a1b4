struct Args {
    input_bytes: u32,
    sums_bytes: u32,
    loop_budget: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> sums: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> parts: array<f32, 1024>;
var<workgroup> exchange: array<f32, 1024>;
const BLOCK_WARPS = 32u;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    var r1 = array<u32, 4>();
    var r2 = array<u32, 4>();
    var t = array<u32, 4>();
    var t_1 = array<u32, 4>();
    var t_2 = array<u32, 4>();
    var f46 = array<f32, 4>();
    var t_3 = array<u32, 4>();
    var f48 = array<f32, 4>();
    var t_4 = array<u32, 4>();
    var f50 = array<f32, 4>();
    var t_5 = array<u32, 4>();
    var f52 = array<f32, 4>();
    var t_6 = array<u32, 4>();
    var p2 = array<bool, 4>();
    var t_7 = array<u32, 4>();
    var f44 = array<f32, 4>();
    var r19 = array<f32, 4>();
    var r22 = array<f32, 4>();
    var r25 = array<f32, 4>();
    var r27 = array<f32, 4>();
    var r30 = array<f32, 4>();
    var point = array<u32, 4>();
    var wait = array<u32, 4>();
    var detail = array<u32, 4>();
    var result = array<u32, 4>();
    var round_number = array<u32, 4>();
    var t_8 = array<vec4<u32>, 4>();
    var t_9 = array<u32, 4>();
    var t_10 = array<bool, 4>();
    var t_11 = array<bool, 4>();
    var t_12 = array<bool, 4>();
    var t_13 = array<u32, 4>();
    var t_14 = array<u32, 4>();
    {
        var turn = 0u;
        start_machine((turn * 256u + invocation));
        start_lanes((turn * 256u + invocation));
    }
    {
        var turn = 1u;
        start_machine((turn * 256u + invocation));
        start_lanes((turn * 256u + invocation));
    }
    {
        var turn = 2u;
        start_machine((turn * 256u + invocation));
        start_lanes((turn * 256u + invocation));
    }
    {
        var turn = 3u;
        start_machine((turn * 256u + invocation));
        start_lanes((turn * 256u + invocation));
    }
    workgroupBarrier();
    {
        var turn = 0u;
        wait[turn] = 0u;
        point[turn] = 0u;
        round_number[turn] = 1u;
    }
    {
        var turn = 1u;
        wait[turn] = 0u;
        point[turn] = 0u;
        round_number[turn] = 1u;
    }
    {
        var turn = 2u;
        wait[turn] = 0u;
        point[turn] = 0u;
        round_number[turn] = 1u;
    }
    {
        var turn = 3u;
        wait[turn] = 0u;
        point[turn] = 0u;
        round_number[turn] = 1u;
    }
    loop {
        {
            var turn = 0u;
            if wait[turn] == 0u {
                var to_line_0 = false;
                if point[turn] < 7u {
                    if point[turn] < 3u {
                        if point[turn] < 1u {
                            let r6 = (turn * 256u + invocation) / 128u;
                            r1[turn] = (block_y << 3u) + r6;
                            let r7 = r1[turn] << 16u;
                            r2[turn] = (turn * 256u + invocation) % 128u;
                            let rd7 = (block_x << 10u) + r2[turn];
                            let rd8 = rd7 + r7;
                            let t_15 = u32(rd7 < r2[turn]) + u32(i32(r7) >> 31u) + u32(rd8 < r7);
                            let t_16 = rd8 << 2u;
                            let t_17 = (t_15 << 2u) | (rd8 >> 30u);
                            let t_18 = t_17 + 256u;
                            let t_19 = args.input_bytes / 4u;
                            let t_20 = t_16 >> 2u;
                            let t_21 = (t_17 == 0u) & (t_20 < t_19);
                            let f2 = input[t_20];
                            let t_22 = keep(f2 + keep(0.0f));
                            let t_23 = rd8 + 128u;
                            let t_24 = keep(input[t_23] - keep(t_22 - keep(f2)));
                            let t_25 = keep(t_22 + t_24);
                            let t_26 = rd8 + 256u;
                            let t_27 = keep(input[t_26] - keep(keep(t_25 - t_22) - t_24));
                            let t_28 = keep(t_25 + t_27);
                            let t_29 = rd8 + 384u;
                            let t_30 = keep(input[t_29] - keep(keep(t_28 - t_25) - t_27));
                            let t_31 = keep(t_28 + t_30);
                            let t_32 = rd8 + 512u;
                            let t_33 = keep(input[t_32] - keep(keep(t_31 - t_28) - t_30));
                            let t_34 = keep(t_31 + t_33);
                            let t_35 = rd8 + 640u;
                            let t_36 = keep(input[t_35] - keep(keep(t_34 - t_31) - t_33));
                            let t_37 = keep(t_34 + t_36);
                            let t_38 = rd8 + 768u;
                            let t_39 = keep(input[t_38] - keep(keep(t_37 - t_34) - t_36));
                            let t_40 = keep(t_37 + t_39);
                            let t_41 = rd8 + 896u;
                            let t_42 = keep(input[t_41] - keep(keep(t_40 - t_37) - t_39));
                            t_7[turn] = r6 * 128u + r2[turn];
                            parts[t_7[turn]] = t_40 + t_42;
                            if !((t_21 & (t_23 < t_19)) & (t_41 < t_19)) {
                                check(t_21, 1u | (turn << 22u), t_16, t_18);
                                check((t_23 < t_19), 2u | (turn << 22u), t_23, 0u);
                                check((t_26 < t_19), 3u | (turn << 22u), t_26, 0u);
                                check((t_29 < t_19), 4u | (turn << 22u), t_29, 0u);
                                check((t_32 < t_19), 5u | (turn << 22u), t_32, 0u);
                                check((t_35 < t_19), 6u | (turn << 22u), t_35, 0u);
                                check((t_38 < t_19), 7u | (turn << 22u), t_38, 0u);
                                check((t_41 < t_19), 8u | (turn << 22u), t_41, 0u);
                            }
                            point[turn] = 1u;
                            wait[turn] = 3u;
                        } else {
                            if point[turn] < 2u {
                                if r2[turn] <= 63u {
                                    let t_43 = t_7[turn] + 64u;
                                    let t_44 = t_43 < 1024u;
                                    parts[t_7[turn]] = parts[select(0u, t_43, t_44)] + parts[t_7[turn]];
                                    check(t_44, 9u | (turn << 22u), t_43, 0u);
                                }
                                point[turn] = 2u;
                                wait[turn] = 3u;
                            } else {
                                p2[turn] = r2[turn] > 31u;
                                if !p2[turn] {
                                    let t_45 = t_7[turn] + 32u;
                                    let t_46 = t_45 < 1024u;
                                    parts[t_7[turn]] = parts[select(0u, t_45, t_46)] + parts[t_7[turn]];
                                    check(t_46, 10u | (turn << 22u), t_45, 0u);
                                }
                                point[turn] = 3u;
                                wait[turn] = 3u;
                            }
                        }
                    } else {
                        if point[turn] < 5u {
                            if point[turn] < 4u {
                                if p2[turn] {
                                    to_line_0 = true;
                                } else {
                                    f44[turn] = parts[t_7[turn]];
                                    t[turn] = (turn * 256u + invocation) & 31u;
                                    let t_47 = t[turn] + 16u;
                                    t_1[turn] = select(t[turn], t_47, t_47 <= 31u);
                                    exchange[(turn * 256u + invocation)] = f44[turn];
                                    point[turn] = 4u;
                                    wait[turn] = 5u;
                                }
                            } else {
                                t_2[turn] = (turn * 256u + invocation) & 0xffffffe0u;
                                let t_48 = t_2[turn] + t_1[turn];
                                r19[turn] = exchange[select(0u, t_48, t_48 < 1024u)];
                                point[turn] = 5u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 6u {
                                f46[turn] = f44[turn] + keep(r19[turn]);
                                let t_49 = t[turn] + 8u;
                                t_3[turn] = select(t[turn], t_49, t_49 <= 31u);
                                exchange[(turn * 256u + invocation)] = f46[turn];
                                point[turn] = 6u;
                                wait[turn] = 5u;
                            } else {
                                let t_50 = t_2[turn] + t_3[turn];
                                r22[turn] = exchange[select(0u, t_50, t_50 < 1024u)];
                                point[turn] = 7u;
                                wait[turn] = 5u;
                            }
                        }
                    }
                } else {
                    if point[turn] < 10u {
                        if point[turn] < 8u {
                            f48[turn] = keep(f46[turn]) + keep(r22[turn]);
                            let t_51 = t[turn] + 4u;
                            t_4[turn] = select(t[turn], t_51, t_51 <= 31u);
                            exchange[(turn * 256u + invocation)] = f48[turn];
                            point[turn] = 8u;
                            wait[turn] = 5u;
                        } else {
                            if point[turn] < 9u {
                                let t_52 = t_2[turn] + t_4[turn];
                                r25[turn] = exchange[select(0u, t_52, t_52 < 1024u)];
                                point[turn] = 9u;
                                wait[turn] = 5u;
                            } else {
                                f50[turn] = keep(f48[turn]) + keep(r25[turn]);
                                let t_53 = t[turn] + 2u;
                                t_5[turn] = select(t[turn], t_53, t_53 <= 31u);
                                exchange[(turn * 256u + invocation)] = f50[turn];
                                point[turn] = 10u;
                                wait[turn] = 5u;
                            }
                        }
                    } else {
                        if point[turn] < 12u {
                            if point[turn] < 11u {
                                let t_54 = t_2[turn] + t_5[turn];
                                r27[turn] = exchange[select(0u, t_54, t_54 < 1024u)];
                                point[turn] = 11u;
                                wait[turn] = 5u;
                            } else {
                                f52[turn] = keep(f50[turn]) + keep(r27[turn]);
                                let t_55 = t[turn] + 1u;
                                t_6[turn] = select(t[turn], t_55, t_55 <= 31u);
                                exchange[(turn * 256u + invocation)] = f52[turn];
                                point[turn] = 12u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 13u {
                                let t_56 = t_2[turn] + t_6[turn];
                                r30[turn] = exchange[select(0u, t_56, t_56 < 1024u)];
                                point[turn] = 13u;
                                wait[turn] = 5u;
                            } else {
                                let f1 = bitcast<u32>(keep(f52[turn]) + keep(r30[turn]));
                                if r2[turn] != 0u {
                                    to_line_0 = true;
                                } else {
                                    let t_57 = r1[turn] < args.sums_bytes / 4u;
                                    if t_57 { atomic_add_f32_native_sums(r1[turn], f1); }
                                    check(t_57, 11u | (turn << 22u), r1[turn], 0u);
                                    to_line_0 = true;
                                }
                            }
                        }
                    }
                }
                if to_line_0 {
                    wait[turn] = 1u;
                }
            } else {
            }
            t_8[turn] = vec4(round_number[turn], (turn * 256u + invocation), wait[turn], detail[turn]);
            post_block(t_8[turn]);
            post_lanes(t_8[turn]);
        }
        {
            var turn = 1u;
            if wait[turn] == 0u {
                var to_line_0 = false;
                if point[turn] < 7u {
                    if point[turn] < 3u {
                        if point[turn] < 1u {
                            let r6 = (turn * 256u + invocation) / 128u;
                            r1[turn] = (block_y << 3u) + r6;
                            let r7 = r1[turn] << 16u;
                            r2[turn] = (turn * 256u + invocation) % 128u;
                            let rd7 = (block_x << 10u) + r2[turn];
                            let rd8 = rd7 + r7;
                            let t_15 = u32(rd7 < r2[turn]) + u32(i32(r7) >> 31u) + u32(rd8 < r7);
                            let t_16 = rd8 << 2u;
                            let t_17 = (t_15 << 2u) | (rd8 >> 30u);
                            let t_18 = t_17 + 256u;
                            let t_19 = args.input_bytes / 4u;
                            let t_20 = t_16 >> 2u;
                            let t_21 = (t_17 == 0u) & (t_20 < t_19);
                            let f2 = input[t_20];
                            let t_22 = keep(f2 + keep(0.0f));
                            let t_23 = rd8 + 128u;
                            let t_24 = keep(input[t_23] - keep(t_22 - keep(f2)));
                            let t_25 = keep(t_22 + t_24);
                            let t_26 = rd8 + 256u;
                            let t_27 = keep(input[t_26] - keep(keep(t_25 - t_22) - t_24));
                            let t_28 = keep(t_25 + t_27);
                            let t_29 = rd8 + 384u;
                            let t_30 = keep(input[t_29] - keep(keep(t_28 - t_25) - t_27));
                            let t_31 = keep(t_28 + t_30);
                            let t_32 = rd8 + 512u;
                            let t_33 = keep(input[t_32] - keep(keep(t_31 - t_28) - t_30));
                            let t_34 = keep(t_31 + t_33);
                            let t_35 = rd8 + 640u;
                            let t_36 = keep(input[t_35] - keep(keep(t_34 - t_31) - t_33));
                            let t_37 = keep(t_34 + t_36);
                            let t_38 = rd8 + 768u;
                            let t_39 = keep(input[t_38] - keep(keep(t_37 - t_34) - t_36));
                            let t_40 = keep(t_37 + t_39);
                            let t_41 = rd8 + 896u;
                            let t_42 = keep(input[t_41] - keep(keep(t_40 - t_37) - t_39));
                            t_7[turn] = r6 * 128u + r2[turn];
                            parts[t_7[turn]] = t_40 + t_42;
                            if !((t_21 & (t_23 < t_19)) & (t_41 < t_19)) {
                                check(t_21, 1u | (turn << 22u), t_16, t_18);
                                check((t_23 < t_19), 2u | (turn << 22u), t_23, 0u);
                                check((t_26 < t_19), 3u | (turn << 22u), t_26, 0u);
                                check((t_29 < t_19), 4u | (turn << 22u), t_29, 0u);
                                check((t_32 < t_19), 5u | (turn << 22u), t_32, 0u);
                                check((t_35 < t_19), 6u | (turn << 22u), t_35, 0u);
                                check((t_38 < t_19), 7u | (turn << 22u), t_38, 0u);
                                check((t_41 < t_19), 8u | (turn << 22u), t_41, 0u);
                            }
                            point[turn] = 1u;
                            wait[turn] = 3u;
                        } else {
                            if point[turn] < 2u {
                                if r2[turn] <= 63u {
                                    let t_43 = t_7[turn] + 64u;
                                    let t_44 = t_43 < 1024u;
                                    parts[t_7[turn]] = parts[select(0u, t_43, t_44)] + parts[t_7[turn]];
                                    check(t_44, 9u | (turn << 22u), t_43, 0u);
                                }
                                point[turn] = 2u;
                                wait[turn] = 3u;
                            } else {
                                p2[turn] = r2[turn] > 31u;
                                if !p2[turn] {
                                    let t_45 = t_7[turn] + 32u;
                                    let t_46 = t_45 < 1024u;
                                    parts[t_7[turn]] = parts[select(0u, t_45, t_46)] + parts[t_7[turn]];
                                    check(t_46, 10u | (turn << 22u), t_45, 0u);
                                }
                                point[turn] = 3u;
                                wait[turn] = 3u;
                            }
                        }
                    } else {
                        if point[turn] < 5u {
                            if point[turn] < 4u {
                                if p2[turn] {
                                    to_line_0 = true;
                                } else {
                                    f44[turn] = parts[t_7[turn]];
                                    t[turn] = (turn * 256u + invocation) & 31u;
                                    let t_47 = t[turn] + 16u;
                                    t_1[turn] = select(t[turn], t_47, t_47 <= 31u);
                                    exchange[(turn * 256u + invocation)] = f44[turn];
                                    point[turn] = 4u;
                                    wait[turn] = 5u;
                                }
                            } else {
                                t_2[turn] = (turn * 256u + invocation) & 0xffffffe0u;
                                let t_48 = t_2[turn] + t_1[turn];
                                r19[turn] = exchange[select(0u, t_48, t_48 < 1024u)];
                                point[turn] = 5u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 6u {
                                f46[turn] = f44[turn] + keep(r19[turn]);
                                let t_49 = t[turn] + 8u;
                                t_3[turn] = select(t[turn], t_49, t_49 <= 31u);
                                exchange[(turn * 256u + invocation)] = f46[turn];
                                point[turn] = 6u;
                                wait[turn] = 5u;
                            } else {
                                let t_50 = t_2[turn] + t_3[turn];
                                r22[turn] = exchange[select(0u, t_50, t_50 < 1024u)];
                                point[turn] = 7u;
                                wait[turn] = 5u;
                            }
                        }
                    }
                } else {
                    if point[turn] < 10u {
                        if point[turn] < 8u {
                            f48[turn] = keep(f46[turn]) + keep(r22[turn]);
                            let t_51 = t[turn] + 4u;
                            t_4[turn] = select(t[turn], t_51, t_51 <= 31u);
                            exchange[(turn * 256u + invocation)] = f48[turn];
                            point[turn] = 8u;
                            wait[turn] = 5u;
                        } else {
                            if point[turn] < 9u {
                                let t_52 = t_2[turn] + t_4[turn];
                                r25[turn] = exchange[select(0u, t_52, t_52 < 1024u)];
                                point[turn] = 9u;
                                wait[turn] = 5u;
                            } else {
                                f50[turn] = keep(f48[turn]) + keep(r25[turn]);
                                let t_53 = t[turn] + 2u;
                                t_5[turn] = select(t[turn], t_53, t_53 <= 31u);
                                exchange[(turn * 256u + invocation)] = f50[turn];
                                point[turn] = 10u;
                                wait[turn] = 5u;
                            }
                        }
                    } else {
                        if point[turn] < 12u {
                            if point[turn] < 11u {
                                let t_54 = t_2[turn] + t_5[turn];
                                r27[turn] = exchange[select(0u, t_54, t_54 < 1024u)];
                                point[turn] = 11u;
                                wait[turn] = 5u;
                            } else {
                                f52[turn] = keep(f50[turn]) + keep(r27[turn]);
                                let t_55 = t[turn] + 1u;
                                t_6[turn] = select(t[turn], t_55, t_55 <= 31u);
                                exchange[(turn * 256u + invocation)] = f52[turn];
                                point[turn] = 12u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 13u {
                                let t_56 = t_2[turn] + t_6[turn];
                                r30[turn] = exchange[select(0u, t_56, t_56 < 1024u)];
                                point[turn] = 13u;
                                wait[turn] = 5u;
                            } else {
                                let f1 = bitcast<u32>(keep(f52[turn]) + keep(r30[turn]));
                                if r2[turn] != 0u {
                                    to_line_0 = true;
                                } else {
                                    let t_57 = r1[turn] < args.sums_bytes / 4u;
                                    if t_57 { atomic_add_f32_native_sums(r1[turn], f1); }
                                    check(t_57, 11u | (turn << 22u), r1[turn], 0u);
                                    to_line_0 = true;
                                }
                            }
                        }
                    }
                }
                if to_line_0 {
                    wait[turn] = 1u;
                }
            } else {
            }
            t_8[turn] = vec4(round_number[turn], (turn * 256u + invocation), wait[turn], detail[turn]);
            post_block(t_8[turn]);
            post_lanes(t_8[turn]);
        }
        {
            var turn = 2u;
            if wait[turn] == 0u {
                var to_line_0 = false;
                if point[turn] < 7u {
                    if point[turn] < 3u {
                        if point[turn] < 1u {
                            let r6 = (turn * 256u + invocation) / 128u;
                            r1[turn] = (block_y << 3u) + r6;
                            let r7 = r1[turn] << 16u;
                            r2[turn] = (turn * 256u + invocation) % 128u;
                            let rd7 = (block_x << 10u) + r2[turn];
                            let rd8 = rd7 + r7;
                            let t_15 = u32(rd7 < r2[turn]) + u32(i32(r7) >> 31u) + u32(rd8 < r7);
                            let t_16 = rd8 << 2u;
                            let t_17 = (t_15 << 2u) | (rd8 >> 30u);
                            let t_18 = t_17 + 256u;
                            let t_19 = args.input_bytes / 4u;
                            let t_20 = t_16 >> 2u;
                            let t_21 = (t_17 == 0u) & (t_20 < t_19);
                            let f2 = input[t_20];
                            let t_22 = keep(f2 + keep(0.0f));
                            let t_23 = rd8 + 128u;
                            let t_24 = keep(input[t_23] - keep(t_22 - keep(f2)));
                            let t_25 = keep(t_22 + t_24);
                            let t_26 = rd8 + 256u;
                            let t_27 = keep(input[t_26] - keep(keep(t_25 - t_22) - t_24));
                            let t_28 = keep(t_25 + t_27);
                            let t_29 = rd8 + 384u;
                            let t_30 = keep(input[t_29] - keep(keep(t_28 - t_25) - t_27));
                            let t_31 = keep(t_28 + t_30);
                            let t_32 = rd8 + 512u;
                            let t_33 = keep(input[t_32] - keep(keep(t_31 - t_28) - t_30));
                            let t_34 = keep(t_31 + t_33);
                            let t_35 = rd8 + 640u;
                            let t_36 = keep(input[t_35] - keep(keep(t_34 - t_31) - t_33));
                            let t_37 = keep(t_34 + t_36);
                            let t_38 = rd8 + 768u;
                            let t_39 = keep(input[t_38] - keep(keep(t_37 - t_34) - t_36));
                            let t_40 = keep(t_37 + t_39);
                            let t_41 = rd8 + 896u;
                            let t_42 = keep(input[t_41] - keep(keep(t_40 - t_37) - t_39));
                            t_7[turn] = r6 * 128u + r2[turn];
                            parts[t_7[turn]] = t_40 + t_42;
                            if !((t_21 & (t_23 < t_19)) & (t_41 < t_19)) {
                                check(t_21, 1u | (turn << 22u), t_16, t_18);
                                check((t_23 < t_19), 2u | (turn << 22u), t_23, 0u);
                                check((t_26 < t_19), 3u | (turn << 22u), t_26, 0u);
                                check((t_29 < t_19), 4u | (turn << 22u), t_29, 0u);
                                check((t_32 < t_19), 5u | (turn << 22u), t_32, 0u);
                                check((t_35 < t_19), 6u | (turn << 22u), t_35, 0u);
                                check((t_38 < t_19), 7u | (turn << 22u), t_38, 0u);
                                check((t_41 < t_19), 8u | (turn << 22u), t_41, 0u);
                            }
                            point[turn] = 1u;
                            wait[turn] = 3u;
                        } else {
                            if point[turn] < 2u {
                                if r2[turn] <= 63u {
                                    let t_43 = t_7[turn] + 64u;
                                    let t_44 = t_43 < 1024u;
                                    parts[t_7[turn]] = parts[select(0u, t_43, t_44)] + parts[t_7[turn]];
                                    check(t_44, 9u | (turn << 22u), t_43, 0u);
                                }
                                point[turn] = 2u;
                                wait[turn] = 3u;
                            } else {
                                p2[turn] = r2[turn] > 31u;
                                if !p2[turn] {
                                    let t_45 = t_7[turn] + 32u;
                                    let t_46 = t_45 < 1024u;
                                    parts[t_7[turn]] = parts[select(0u, t_45, t_46)] + parts[t_7[turn]];
                                    check(t_46, 10u | (turn << 22u), t_45, 0u);
                                }
                                point[turn] = 3u;
                                wait[turn] = 3u;
                            }
                        }
                    } else {
                        if point[turn] < 5u {
                            if point[turn] < 4u {
                                if p2[turn] {
                                    to_line_0 = true;
                                } else {
                                    f44[turn] = parts[t_7[turn]];
                                    t[turn] = (turn * 256u + invocation) & 31u;
                                    let t_47 = t[turn] + 16u;
                                    t_1[turn] = select(t[turn], t_47, t_47 <= 31u);
                                    exchange[(turn * 256u + invocation)] = f44[turn];
                                    point[turn] = 4u;
                                    wait[turn] = 5u;
                                }
                            } else {
                                t_2[turn] = (turn * 256u + invocation) & 0xffffffe0u;
                                let t_48 = t_2[turn] + t_1[turn];
                                r19[turn] = exchange[select(0u, t_48, t_48 < 1024u)];
                                point[turn] = 5u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 6u {
                                f46[turn] = f44[turn] + keep(r19[turn]);
                                let t_49 = t[turn] + 8u;
                                t_3[turn] = select(t[turn], t_49, t_49 <= 31u);
                                exchange[(turn * 256u + invocation)] = f46[turn];
                                point[turn] = 6u;
                                wait[turn] = 5u;
                            } else {
                                let t_50 = t_2[turn] + t_3[turn];
                                r22[turn] = exchange[select(0u, t_50, t_50 < 1024u)];
                                point[turn] = 7u;
                                wait[turn] = 5u;
                            }
                        }
                    }
                } else {
                    if point[turn] < 10u {
                        if point[turn] < 8u {
                            f48[turn] = keep(f46[turn]) + keep(r22[turn]);
                            let t_51 = t[turn] + 4u;
                            t_4[turn] = select(t[turn], t_51, t_51 <= 31u);
                            exchange[(turn * 256u + invocation)] = f48[turn];
                            point[turn] = 8u;
                            wait[turn] = 5u;
                        } else {
                            if point[turn] < 9u {
                                let t_52 = t_2[turn] + t_4[turn];
                                r25[turn] = exchange[select(0u, t_52, t_52 < 1024u)];
                                point[turn] = 9u;
                                wait[turn] = 5u;
                            } else {
                                f50[turn] = keep(f48[turn]) + keep(r25[turn]);
                                let t_53 = t[turn] + 2u;
                                t_5[turn] = select(t[turn], t_53, t_53 <= 31u);
                                exchange[(turn * 256u + invocation)] = f50[turn];
                                point[turn] = 10u;
                                wait[turn] = 5u;
                            }
                        }
                    } else {
                        if point[turn] < 12u {
                            if point[turn] < 11u {
                                let t_54 = t_2[turn] + t_5[turn];
                                r27[turn] = exchange[select(0u, t_54, t_54 < 1024u)];
                                point[turn] = 11u;
                                wait[turn] = 5u;
                            } else {
                                f52[turn] = keep(f50[turn]) + keep(r27[turn]);
                                let t_55 = t[turn] + 1u;
                                t_6[turn] = select(t[turn], t_55, t_55 <= 31u);
                                exchange[(turn * 256u + invocation)] = f52[turn];
                                point[turn] = 12u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 13u {
                                let t_56 = t_2[turn] + t_6[turn];
                                r30[turn] = exchange[select(0u, t_56, t_56 < 1024u)];
                                point[turn] = 13u;
                                wait[turn] = 5u;
                            } else {
                                let f1 = bitcast<u32>(keep(f52[turn]) + keep(r30[turn]));
                                if r2[turn] != 0u {
                                    to_line_0 = true;
                                } else {
                                    let t_57 = r1[turn] < args.sums_bytes / 4u;
                                    if t_57 { atomic_add_f32_native_sums(r1[turn], f1); }
                                    check(t_57, 11u | (turn << 22u), r1[turn], 0u);
                                    to_line_0 = true;
                                }
                            }
                        }
                    }
                }
                if to_line_0 {
                    wait[turn] = 1u;
                }
            } else {
            }
            t_8[turn] = vec4(round_number[turn], (turn * 256u + invocation), wait[turn], detail[turn]);
            post_block(t_8[turn]);
            post_lanes(t_8[turn]);
        }
        {
            var turn = 3u;
            if wait[turn] == 0u {
                var to_line_0 = false;
                if point[turn] < 7u {
                    if point[turn] < 3u {
                        if point[turn] < 1u {
                            let r6 = (turn * 256u + invocation) / 128u;
                            r1[turn] = (block_y << 3u) + r6;
                            let r7 = r1[turn] << 16u;
                            r2[turn] = (turn * 256u + invocation) % 128u;
                            let rd7 = (block_x << 10u) + r2[turn];
                            let rd8 = rd7 + r7;
                            let t_15 = u32(rd7 < r2[turn]) + u32(i32(r7) >> 31u) + u32(rd8 < r7);
                            let t_16 = rd8 << 2u;
                            let t_17 = (t_15 << 2u) | (rd8 >> 30u);
                            let t_18 = t_17 + 256u;
                            let t_19 = args.input_bytes / 4u;
                            let t_20 = t_16 >> 2u;
                            let t_21 = (t_17 == 0u) & (t_20 < t_19);
                            let f2 = input[t_20];
                            let t_22 = keep(f2 + keep(0.0f));
                            let t_23 = rd8 + 128u;
                            let t_24 = keep(input[t_23] - keep(t_22 - keep(f2)));
                            let t_25 = keep(t_22 + t_24);
                            let t_26 = rd8 + 256u;
                            let t_27 = keep(input[t_26] - keep(keep(t_25 - t_22) - t_24));
                            let t_28 = keep(t_25 + t_27);
                            let t_29 = rd8 + 384u;
                            let t_30 = keep(input[t_29] - keep(keep(t_28 - t_25) - t_27));
                            let t_31 = keep(t_28 + t_30);
                            let t_32 = rd8 + 512u;
                            let t_33 = keep(input[t_32] - keep(keep(t_31 - t_28) - t_30));
                            let t_34 = keep(t_31 + t_33);
                            let t_35 = rd8 + 640u;
                            let t_36 = keep(input[t_35] - keep(keep(t_34 - t_31) - t_33));
                            let t_37 = keep(t_34 + t_36);
                            let t_38 = rd8 + 768u;
                            let t_39 = keep(input[t_38] - keep(keep(t_37 - t_34) - t_36));
                            let t_40 = keep(t_37 + t_39);
                            let t_41 = rd8 + 896u;
                            let t_42 = keep(input[t_41] - keep(keep(t_40 - t_37) - t_39));
                            t_7[turn] = r6 * 128u + r2[turn];
                            parts[t_7[turn]] = t_40 + t_42;
                            if !((t_21 & (t_23 < t_19)) & (t_41 < t_19)) {
                                check(t_21, 1u | (turn << 22u), t_16, t_18);
                                check((t_23 < t_19), 2u | (turn << 22u), t_23, 0u);
                                check((t_26 < t_19), 3u | (turn << 22u), t_26, 0u);
                                check((t_29 < t_19), 4u | (turn << 22u), t_29, 0u);
                                check((t_32 < t_19), 5u | (turn << 22u), t_32, 0u);
                                check((t_35 < t_19), 6u | (turn << 22u), t_35, 0u);
                                check((t_38 < t_19), 7u | (turn << 22u), t_38, 0u);
                                check((t_41 < t_19), 8u | (turn << 22u), t_41, 0u);
                            }
                            point[turn] = 1u;
                            wait[turn] = 3u;
                        } else {
                            if point[turn] < 2u {
                                if r2[turn] <= 63u {
                                    let t_43 = t_7[turn] + 64u;
                                    let t_44 = t_43 < 1024u;
                                    parts[t_7[turn]] = parts[select(0u, t_43, t_44)] + parts[t_7[turn]];
                                    check(t_44, 9u | (turn << 22u), t_43, 0u);
                                }
                                point[turn] = 2u;
                                wait[turn] = 3u;
                            } else {
                                p2[turn] = r2[turn] > 31u;
                                if !p2[turn] {
                                    let t_45 = t_7[turn] + 32u;
                                    let t_46 = t_45 < 1024u;
                                    parts[t_7[turn]] = parts[select(0u, t_45, t_46)] + parts[t_7[turn]];
                                    check(t_46, 10u | (turn << 22u), t_45, 0u);
                                }
                                point[turn] = 3u;
                                wait[turn] = 3u;
                            }
                        }
                    } else {
                        if point[turn] < 5u {
                            if point[turn] < 4u {
                                if p2[turn] {
                                    to_line_0 = true;
                                } else {
                                    f44[turn] = parts[t_7[turn]];
                                    t[turn] = (turn * 256u + invocation) & 31u;
                                    let t_47 = t[turn] + 16u;
                                    t_1[turn] = select(t[turn], t_47, t_47 <= 31u);
                                    exchange[(turn * 256u + invocation)] = f44[turn];
                                    point[turn] = 4u;
                                    wait[turn] = 5u;
                                }
                            } else {
                                t_2[turn] = (turn * 256u + invocation) & 0xffffffe0u;
                                let t_48 = t_2[turn] + t_1[turn];
                                r19[turn] = exchange[select(0u, t_48, t_48 < 1024u)];
                                point[turn] = 5u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 6u {
                                f46[turn] = f44[turn] + keep(r19[turn]);
                                let t_49 = t[turn] + 8u;
                                t_3[turn] = select(t[turn], t_49, t_49 <= 31u);
                                exchange[(turn * 256u + invocation)] = f46[turn];
                                point[turn] = 6u;
                                wait[turn] = 5u;
                            } else {
                                let t_50 = t_2[turn] + t_3[turn];
                                r22[turn] = exchange[select(0u, t_50, t_50 < 1024u)];
                                point[turn] = 7u;
                                wait[turn] = 5u;
                            }
                        }
                    }
                } else {
                    if point[turn] < 10u {
                        if point[turn] < 8u {
                            f48[turn] = keep(f46[turn]) + keep(r22[turn]);
                            let t_51 = t[turn] + 4u;
                            t_4[turn] = select(t[turn], t_51, t_51 <= 31u);
                            exchange[(turn * 256u + invocation)] = f48[turn];
                            point[turn] = 8u;
                            wait[turn] = 5u;
                        } else {
                            if point[turn] < 9u {
                                let t_52 = t_2[turn] + t_4[turn];
                                r25[turn] = exchange[select(0u, t_52, t_52 < 1024u)];
                                point[turn] = 9u;
                                wait[turn] = 5u;
                            } else {
                                f50[turn] = keep(f48[turn]) + keep(r25[turn]);
                                let t_53 = t[turn] + 2u;
                                t_5[turn] = select(t[turn], t_53, t_53 <= 31u);
                                exchange[(turn * 256u + invocation)] = f50[turn];
                                point[turn] = 10u;
                                wait[turn] = 5u;
                            }
                        }
                    } else {
                        if point[turn] < 12u {
                            if point[turn] < 11u {
                                let t_54 = t_2[turn] + t_5[turn];
                                r27[turn] = exchange[select(0u, t_54, t_54 < 1024u)];
                                point[turn] = 11u;
                                wait[turn] = 5u;
                            } else {
                                f52[turn] = keep(f50[turn]) + keep(r27[turn]);
                                let t_55 = t[turn] + 1u;
                                t_6[turn] = select(t[turn], t_55, t_55 <= 31u);
                                exchange[(turn * 256u + invocation)] = f52[turn];
                                point[turn] = 12u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 13u {
                                let t_56 = t_2[turn] + t_6[turn];
                                r30[turn] = exchange[select(0u, t_56, t_56 < 1024u)];
                                point[turn] = 13u;
                                wait[turn] = 5u;
                            } else {
                                let f1 = bitcast<u32>(keep(f52[turn]) + keep(r30[turn]));
                                if r2[turn] != 0u {
                                    to_line_0 = true;
                                } else {
                                    let t_57 = r1[turn] < args.sums_bytes / 4u;
                                    if t_57 { atomic_add_f32_native_sums(r1[turn], f1); }
                                    check(t_57, 11u | (turn << 22u), r1[turn], 0u);
                                    to_line_0 = true;
                                }
                            }
                        }
                    }
                }
                if to_line_0 {
                    wait[turn] = 1u;
                }
            } else {
            }
            t_8[turn] = vec4(round_number[turn], (turn * 256u + invocation), wait[turn], detail[turn]);
            post_block(t_8[turn]);
            post_lanes(t_8[turn]);
        }
        storageBarrier();
        workgroupBarrier();
        {
            var turn = 0u;
            let t_58 = poll_block(t_8[turn]);
            let t_59 = poll_warp(t_8[turn]);
            t_9[turn] = t_58.y | t_59.y;
            t_10[turn] = (t_58.x | t_59.x) != 0u;
            note_progress(round_number[turn], t_10[turn]);
        }
        {
            var turn = 1u;
            let t_58 = poll_block(t_8[turn]);
            let t_59 = poll_warp(t_8[turn]);
            t_9[turn] = t_58.y | t_59.y;
            t_10[turn] = (t_58.x | t_59.x) != 0u;
            note_progress(round_number[turn], t_10[turn]);
        }
        {
            var turn = 2u;
            let t_58 = poll_block(t_8[turn]);
            let t_59 = poll_warp(t_8[turn]);
            t_9[turn] = t_58.y | t_59.y;
            t_10[turn] = (t_58.x | t_59.x) != 0u;
            note_progress(round_number[turn], t_10[turn]);
        }
        {
            var turn = 3u;
            let t_58 = poll_block(t_8[turn]);
            let t_59 = poll_warp(t_8[turn]);
            t_9[turn] = t_58.y | t_59.y;
            t_10[turn] = (t_58.x | t_59.x) != 0u;
            note_progress(round_number[turn], t_10[turn]);
        }
        let t_60 = latest_progress();
        {
            var turn = 0u;
            t_11[turn] = t_60 == round_number[turn];
            t_12[turn] = t_11[turn] & (round_number[turn] < (args.loop_budget >> 4u) + 27u);
            t_13[turn] = select(wait[turn], 0u, t_10[turn]);
            t_14[turn] = round_number[turn] + 1u;
        }
        {
            var turn = 1u;
            t_11[turn] = t_60 == round_number[turn];
            t_12[turn] = t_11[turn] & (round_number[turn] < (args.loop_budget >> 4u) + 27u);
            t_13[turn] = select(wait[turn], 0u, t_10[turn]);
            t_14[turn] = round_number[turn] + 1u;
        }
        {
            var turn = 2u;
            t_11[turn] = t_60 == round_number[turn];
            t_12[turn] = t_11[turn] & (round_number[turn] < (args.loop_budget >> 4u) + 27u);
            t_13[turn] = select(wait[turn], 0u, t_10[turn]);
            t_14[turn] = round_number[turn] + 1u;
        }
        {
            var turn = 3u;
            t_11[turn] = t_60 == round_number[turn];
            t_12[turn] = t_11[turn] & (round_number[turn] < (args.loop_budget >> 4u) + 27u);
            t_13[turn] = select(wait[turn], 0u, t_10[turn]);
            t_14[turn] = round_number[turn] + 1u;
        }
        if !t_12[0] {
            break;
        }
        {
            var turn = 0u;
            wait[turn] = t_13[turn];
            result[turn] = t_9[turn];
            round_number[turn] = t_14[turn];
        }
        {
            var turn = 1u;
            wait[turn] = t_13[turn];
            result[turn] = t_9[turn];
            round_number[turn] = t_14[turn];
        }
        {
            var turn = 2u;
            wait[turn] = t_13[turn];
            result[turn] = t_9[turn];
            round_number[turn] = t_14[turn];
        }
        {
            var turn = 3u;
            wait[turn] = t_13[turn];
            result[turn] = t_9[turn];
            round_number[turn] = t_14[turn];
        }
    }
    {
        var turn = 0u;
        check((wait[turn] == 1u), (point[turn] * 2u + select(12u, 13u, t_11[turn])) | (turn << 22u), 0u, 0u);
    }
    {
        var turn = 1u;
        check((wait[turn] == 1u), (point[turn] * 2u + select(12u, 13u, t_11[turn])) | (turn << 22u), 0u, 0u);
    }
    {
        var turn = 2u;
        check((wait[turn] == 1u), (point[turn] * 2u + select(12u, 13u, t_11[turn])) | (turn << 22u), 0u, 0u);
    }
    {
        var turn = 3u;
        check((wait[turn] == 1u), (point[turn] * 2u + select(12u, 13u, t_11[turn])) | (turn << 22u), 0u, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn atomic_add_f32_native_sums(index: u32, x: u32) -> u32 {
    var old = atomicLoad(&sums[index]);
    loop {
        let seen = atomicCompareExchangeWeak(&sums[index], old, atomic_add_f32_native(old, x));
        if seen.exchanged {
            break;
        }
        old = seen.old_value;
    }
    return old;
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

fn post_block(w: vec4<u32>) {
    if w.z != GONE && w.z != WAIT_BLOCK && w.z != WAIT_VOTE {
        atomicStore(&absent_round, w.x);
    }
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

fn poll_block(w: vec4<u32>) -> vec2<u32> {
    return vec2(u32(w.z == WAIT_BLOCK && atomicLoad(&absent_round) != w.x), 0u);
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

fn atomic_add_f32_native(old: u32, x: u32) -> u32 {
    return bitcast<u32>(bitcast<f32>(old) + keep(bitcast<f32>(x)));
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

const GONE = 1u;

const WAIT_BLOCK = 3u;

const WAIT_VOTE = 4u;

// Where the masks of a thread's warp start for a round.
fn masks_at(round_number: u32, thread: u32) -> u32 {
    return thread / 32u * 8u + (round_number & 1u) * 4u;
}

// For each warp and parity, masks of its lanes: the live ones, those that wait for a mask, those
// that wait to converge, and those at a named barrier.
var<workgroup> lane_masks: array<atomic<u32>, 8 * BLOCK_WARPS>;

const WAIT_WARP = 5u;

const WAIT_NAMED = 8u;
