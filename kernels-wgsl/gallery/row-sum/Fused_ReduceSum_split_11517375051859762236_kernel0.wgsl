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
    var t_3 = array<f32, 4>();
    var t_4 = array<u32, 4>();
    var t_5 = array<f32, 4>();
    var t_6 = array<u32, 4>();
    var t_7 = array<f32, 4>();
    var t_8 = array<u32, 4>();
    var t_9 = array<f32, 4>();
    var t_10 = array<u32, 4>();
    var p2 = array<bool, 4>();
    var t_11 = array<u32, 4>();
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
    var t_12 = array<vec4<u32>, 4>();
    var t_13 = array<u32, 4>();
    var t_14 = array<bool, 4>();
    var t_15 = array<bool, 4>();
    var t_16 = array<bool, 4>();
    var t_17 = array<u32, 4>();
    var t_18 = array<u32, 4>();
    for (var turn = 0u; turn < 4u; turn++) {
        start_machine((turn * 256u + invocation));
        start_lanes((turn * 256u + invocation));
    }
    workgroupBarrier();
    for (var turn = 0u; turn < 4u; turn++) {
        wait[turn] = 0u;
        point[turn] = 0u;
        round_number[turn] = 1u;
    }
    loop {
        for (var turn = 0u; turn < 4u; turn++) {
            if wait[turn] == 0u {
                var to_line_0 = false;
                if point[turn] < 7u {
                    if point[turn] < 3u {
                        if point[turn] < 1u {
                            let r6 = (turn * 256u + invocation) / 128u;
                            r1[turn] = (block_y << 3u) + r6;
                            let r7 = r1[turn] << 16u;
                            r2[turn] = (turn * 256u + invocation) % 128u;
                            let t_19 = (block_x << 10u) + r2[turn];
                            let t_20 = t_19 + r7;
                            let t_21 = u32(t_19 < r2[turn]) + u32(i32(r7) >> 31u) + u32(t_20 < r7);
                            let t_22 = t_20 << 2u;
                            let t_23 = (t_21 << 2u) + (t_20 >> 30u);
                            let t_24 = t_23 + 256u;
                            let t_25 = args.input_bytes / 4u;
                            let t_26 = t_22 >> 2u;
                            let t_27 = t_23 == 0u && t_26 < t_25;
                            check(t_27, 1u | (turn << 22u), t_22, t_24);
                            let f2 = input[select(0u, t_26, t_27)];
                            let t_28 = keep(f2 + keep(0.0f));
                            let t_29 = t_22 + 512u;
                            let t_30 = u32(t_29 < 512u);
                            let t_31 = t_29 >> 2u;
                            let t_32 = t_23 + t_30 == 0u && t_31 < t_25;
                            check(t_32, 2u | (turn << 22u), t_29, t_24 + t_30);
                            let t_33 = keep(input[select(0u, t_31, t_32)] - keep(t_28 - keep(f2)));
                            let t_34 = keep(t_28 + t_33);
                            let t_35 = t_22 + 1024u;
                            let t_36 = u32(t_35 < 1024u);
                            let t_37 = t_35 >> 2u;
                            let t_38 = t_23 + t_36 == 0u && t_37 < t_25;
                            check(t_38, 3u | (turn << 22u), t_35, t_24 + t_36);
                            let t_39 = input[select(0u, t_37, t_38)] - keep(keep(t_34 - t_28) - t_33);
                            let t_40 = keep(t_39);
                            let t_41 = keep(t_34 + t_40);
                            let t_42 = t_22 + 1536u;
                            let t_43 = u32(t_42 < 1536u);
                            let t_44 = t_42 >> 2u;
                            let t_45 = t_23 + t_43 == 0u && t_44 < t_25;
                            check(t_45, 4u | (turn << 22u), t_42, t_24 + t_43);
                            let t_46 = input[select(0u, t_44, t_45)] - keep(keep(t_41 - t_34) - t_40);
                            let t_47 = keep(t_46);
                            let t_48 = keep(t_41 + t_47);
                            let t_49 = t_22 + 2048u;
                            let t_50 = u32(t_49 < 2048u);
                            let t_51 = t_49 >> 2u;
                            let t_52 = t_23 + t_50 == 0u && t_51 < t_25;
                            check(t_52, 5u | (turn << 22u), t_49, t_24 + t_50);
                            let t_53 = input[select(0u, t_51, t_52)] - keep(keep(t_48 - t_41) - t_47);
                            let t_54 = keep(t_53);
                            let t_55 = keep(t_48 + t_54);
                            let t_56 = t_22 + 2560u;
                            let t_57 = u32(t_56 < 2560u);
                            let t_58 = t_56 >> 2u;
                            let t_59 = t_23 + t_57 == 0u && t_58 < t_25;
                            check(t_59, 6u | (turn << 22u), t_56, t_24 + t_57);
                            let t_60 = input[select(0u, t_58, t_59)] - keep(keep(t_55 - t_48) - t_54);
                            let t_61 = keep(t_60);
                            let t_62 = keep(t_55 + t_61);
                            let t_63 = t_22 + 3072u;
                            let t_64 = u32(t_63 < 3072u);
                            let t_65 = t_63 >> 2u;
                            let t_66 = t_23 + t_64 == 0u && t_65 < t_25;
                            check(t_66, 7u | (turn << 22u), t_63, t_24 + t_64);
                            let t_67 = input[select(0u, t_65, t_66)] - keep(keep(t_62 - t_55) - t_61);
                            let t_68 = keep(t_67);
                            let t_69 = keep(t_62 + t_68);
                            let t_70 = t_22 + 3584u;
                            let t_71 = u32(t_70 < 3584u);
                            let t_72 = t_70 >> 2u;
                            let t_73 = t_23 + t_71 == 0u && t_72 < t_25;
                            check(t_73, 8u | (turn << 22u), t_70, t_24 + t_71);
                            let t_74 = input[select(0u, t_72, t_73)] - keep(keep(t_69 - t_62) - t_68);
                            t_11[turn] = r6 * 128u + r2[turn];
                            parts[t_11[turn]] = t_69 + keep(t_74);
                            point[turn] = 1u;
                            wait[turn] = 3u;
                        } else {
                            if point[turn] < 2u {
                                if r2[turn] <= 63u {
                                    let t_75 = t_11[turn] + 64u;
                                    let t_76 = t_75 < 1024u;
                                    check(t_76, 9u | (turn << 22u), t_75, 0u);
                                    parts[t_11[turn]] = parts[select(0u, t_75, t_76)] + parts[t_11[turn]];
                                }
                                point[turn] = 2u;
                                wait[turn] = 3u;
                            } else {
                                p2[turn] = r2[turn] > 31u;
                                if !p2[turn] {
                                    let t_77 = t_11[turn] + 32u;
                                    let t_78 = t_77 < 1024u;
                                    check(t_78, 10u | (turn << 22u), t_77, 0u);
                                    parts[t_11[turn]] = parts[select(0u, t_77, t_78)] + parts[t_11[turn]];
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
                                    f44[turn] = parts[t_11[turn]];
                                    t[turn] = (turn * 256u + invocation) & 31u;
                                    let t_79 = t[turn] + 16u;
                                    t_1[turn] = select(t[turn], t_79, t_79 <= 31u);
                                    exchange[(turn * 256u + invocation)] = f44[turn];
                                    point[turn] = 4u;
                                    wait[turn] = 5u;
                                }
                            } else {
                                t_2[turn] = (turn * 256u + invocation) & 0xffffffe0u;
                                let t_80 = t_2[turn] + t_1[turn];
                                r19[turn] = exchange[select(0u, t_80, t_80 < 1024u)];
                                point[turn] = 5u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 6u {
                                t_3[turn] = f44[turn] + keep(r19[turn]);
                                let t_81 = t[turn] + 8u;
                                t_4[turn] = select(t[turn], t_81, t_81 <= 31u);
                                exchange[(turn * 256u + invocation)] = t_3[turn];
                                point[turn] = 6u;
                                wait[turn] = 5u;
                            } else {
                                let t_82 = t_2[turn] + t_4[turn];
                                r22[turn] = exchange[select(0u, t_82, t_82 < 1024u)];
                                point[turn] = 7u;
                                wait[turn] = 5u;
                            }
                        }
                    }
                } else {
                    if point[turn] < 10u {
                        if point[turn] < 8u {
                            t_5[turn] = keep(t_3[turn]) + keep(r22[turn]);
                            let t_83 = t[turn] + 4u;
                            t_6[turn] = select(t[turn], t_83, t_83 <= 31u);
                            exchange[(turn * 256u + invocation)] = t_5[turn];
                            point[turn] = 8u;
                            wait[turn] = 5u;
                        } else {
                            if point[turn] < 9u {
                                let t_84 = t_2[turn] + t_6[turn];
                                r25[turn] = exchange[select(0u, t_84, t_84 < 1024u)];
                                point[turn] = 9u;
                                wait[turn] = 5u;
                            } else {
                                t_7[turn] = keep(t_5[turn]) + keep(r25[turn]);
                                let t_85 = t[turn] + 2u;
                                t_8[turn] = select(t[turn], t_85, t_85 <= 31u);
                                exchange[(turn * 256u + invocation)] = t_7[turn];
                                point[turn] = 10u;
                                wait[turn] = 5u;
                            }
                        }
                    } else {
                        if point[turn] < 12u {
                            if point[turn] < 11u {
                                let t_86 = t_2[turn] + t_8[turn];
                                r27[turn] = exchange[select(0u, t_86, t_86 < 1024u)];
                                point[turn] = 11u;
                                wait[turn] = 5u;
                            } else {
                                t_9[turn] = keep(t_7[turn]) + keep(r27[turn]);
                                let t_87 = t[turn] + 1u;
                                t_10[turn] = select(t[turn], t_87, t_87 <= 31u);
                                exchange[(turn * 256u + invocation)] = t_9[turn];
                                point[turn] = 12u;
                                wait[turn] = 5u;
                            }
                        } else {
                            if point[turn] < 13u {
                                let t_88 = t_2[turn] + t_10[turn];
                                r30[turn] = exchange[select(0u, t_88, t_88 < 1024u)];
                                point[turn] = 13u;
                                wait[turn] = 5u;
                            } else {
                                let f1 = bitcast<u32>(keep(t_9[turn]) + keep(r30[turn]));
                                if r2[turn] != 0u {
                                    to_line_0 = true;
                                } else {
                                    let t_89 = r1[turn] < args.sums_bytes / 4u;
                                    check(t_89, 11u | (turn << 22u), r1[turn], 0u);
                                    if t_89 { atomic_add_f32_native_sums(r1[turn], f1); }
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
            t_12[turn] = vec4(round_number[turn], (turn * 256u + invocation), wait[turn], detail[turn]);
            post_block(t_12[turn]);
            post_lanes(t_12[turn]);
        }
        storageBarrier();
        workgroupBarrier();
        for (var turn = 0u; turn < 4u; turn++) {
            let t_90 = poll_block(t_12[turn]);
            let t_91 = poll_warp(t_12[turn]);
            t_13[turn] = t_90.y | t_91.y;
            t_14[turn] = (t_90.x | t_91.x) != 0u;
            note_progress(round_number[turn], t_14[turn]);
        }
        let t_92 = latest_progress();
        for (var turn = 0u; turn < 4u; turn++) {
            t_15[turn] = t_92 == round_number[turn];
            t_16[turn] = t_15[turn] && round_number[turn] < (args.loop_budget >> 4u) + 27u;
            t_17[turn] = select(wait[turn], 0u, t_14[turn]);
            t_18[turn] = round_number[turn] + 1u;
        }
        if !t_16[0] {
            break;
        }
        for (var turn = 0u; turn < 4u; turn++) {
            wait[turn] = t_17[turn];
            result[turn] = t_13[turn];
            round_number[turn] = t_18[turn];
        }
    }
    for (var turn = 0u; turn < 4u; turn++) {
        check((wait[turn] == 1u), (point[turn] * 2u + select(12u, 13u, t_15[turn])) | (turn << 22u), 0u, 0u);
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

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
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

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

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
