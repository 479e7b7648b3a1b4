struct Args {
    param_3: u32,
    param_4: u32,
    param_5: u32,
    distance_bytes: u32,
    queue_bytes: u32,
    terrain_bytes: u32,
    loop_budget: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> terrain: array<u32>;
@group(0) @binding(2) var<storage, read_write> distance_1: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> queue: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> queued: array<atomic<u32>, 4>;

@compute @workgroup_size(128)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    start_budget(args.loop_budget, 1u);
    var r7: u32;
    var r33: u32;
    var r6: u32;
    var r8: u32;
    var p7 = false;
    var r9: u32;
    var r10: u32;
    var r37: u32;
    var r12: u32;
    var r14: u32;
    var r65: u32;
    var r64: u32;
    var r66: u32;
    var r3: u32;
    var t: u32;
    var point: u32;
    var wait: u32;
    var detail: u32;
    var result: u32;
    var round_number: u32;
    var t_1 = false;
    var target_1: u32;
    start_machine(thread);
    workgroupBarrier();
    wait = 0u;
    point = 0u;
    round_number = 1u;
    loop {
        if wait == 0u {
            var to_line_81 = false;
            var to_line_76 = false;
            var to_line_266 = false;
            if point < 3u {
                if point < 1u {
                    if thread != 0u {
                        r65 = 2u;
                        r64 = 0u;
                        to_line_81 = true;
                    } else {
                        let r26 = u32(i32(args.param_3 + (args.param_3 >> 31u)) >> 1u);
                        let r27 = u32(i32(args.param_4 + (args.param_4 >> 31u)) >> 1u) * args.param_3 + r26;
                        let t_2 = args.distance_bytes / 4u;
                        let t_3 = r27 < t_2;
                        if t_3 { atomicStore(&distance_1[r27], 1u); }
                        let t_4 = args.queue_bytes / 4u;
                        let t_5 = t_4 > 0u;
                        if t_5 { queue[0] = r27; }
                        atomicStore(&queued[0], 1u);
                        if !(t_3 & t_5) {
                            check((r27 < t_2), 1u, r27, 0u);
                            check((t_4 > 0u), 2u, 0u, 0u);
                        }
                        r65 = 2u;
                        r64 = 0u;
                        to_line_81 = true;
                    }
                } else {
                    if point < 2u {
                        r3 = atomicLoad(&queued[0]);
                        point = 2u;
                        wait = 3u;
                    } else {
                        if r64 == r3 {
                            wait = 1u;
                        } else {
                            let r66_1 = r64 + thread;
                            if i32(r3) <= i32(r66_1) {
                                to_line_76 = true;
                            } else {
                                r66 = r66_1;
                                target_1 = 1u;
                                to_line_266 = true;
                            }
                        }
                    }
                }
            } else {
                if point < 5u {
                    if point < 4u {
                        let t_6 = r37 < args.distance_bytes / 4u;
                        var r39: u32;
                        if t_6 { r39 = compare_swap_distance_1(r37, r65, 0u); }
                        check(t_6, 5u, r37, 0u);
                        if r39 != 0u {
                            target_1 = 2u;
                            to_line_266 = true;
                        } else {
                            let r41 = atomicAdd(&queued[0], 1u);
                            let t_7 = r41 < t;
                            if t_7 { queue[r41] = r33 + r8; }
                            check(t_7, 6u, r41, 0u);
                            target_1 = 2u;
                            to_line_266 = true;
                        }
                    } else {
                        let t_8 = r10 < args.distance_bytes / 4u;
                        var r46: u32;
                        if t_8 { r46 = compare_swap_distance_1(r10, r65, 0u); }
                        check(t_8, 8u, r10, 0u);
                        if r46 != 0u {
                            target_1 = 3u;
                            to_line_266 = true;
                        } else {
                            let r48 = atomicAdd(&queued[0], 1u);
                            let t_9 = r48 < t;
                            if t_9 { queue[r48] = r10; }
                            check(t_9, 9u, r48, 0u);
                            target_1 = 3u;
                            to_line_266 = true;
                        }
                    }
                } else {
                    if point < 6u {
                        let t_10 = r12 < args.distance_bytes / 4u;
                        var r53: u32;
                        if t_10 { r53 = compare_swap_distance_1(r12, r65, 0u); }
                        check(t_10, 11u, r12, 0u);
                        if r53 != 0u {
                            target_1 = 4u;
                            to_line_266 = true;
                        } else {
                            let r55 = atomicAdd(&queued[0], 1u);
                            let t_11 = r55 < t;
                            if t_11 { queue[r55] = r12; }
                            check(t_11, 12u, r55, 0u);
                            target_1 = 4u;
                            to_line_266 = true;
                        }
                    } else {
                        let t_12 = r14 < args.distance_bytes / 4u;
                        var r60: u32;
                        if t_12 { r60 = compare_swap_distance_1(r14, r65, 0u); }
                        check(t_12, 14u, r14, 0u);
                        if r60 != 0u {
                            target_1 = 0u;
                            to_line_266 = true;
                        } else {
                            let r62 = atomicAdd(&queued[0], 1u);
                            let t_13 = r62 < t;
                            if t_13 { queue[r62] = r14; }
                            check(t_13, 15u, r62, 0u);
                            target_1 = 0u;
                            to_line_266 = true;
                        }
                    }
                }
            }
            var to_line_128 = false;
            var to_line_173 = false;
            var to_line_210 = false;
            var to_line_247 = false;
            if to_line_266 {
                loop {
                    if runaway(30u) {
                        break;
                    }
                    if target_1 < 2u {
                        if target_1 < 1u {
                            let r66_2 = r66 + 128u;
                            if i32(r66_2) >= i32(r3) {
                                to_line_76 = true;
                                break;
                            }
                            r66 = r66_2;
                            target_1 = 1u;
                            continue;
                        }
                        t = args.queue_bytes / 4u;
                        let r32 = queue[r66];
                        let t_14 = args.param_3 == 0u;
                        note_zero_divisor(t_14);
                        r7 = select(u32(i32(r32) / i32(args.param_3)), 0xffffffffu, t_14);
                        r33 = r7 * args.param_3;
                        r6 = r32 - r33;
                        r8 = r6 + 1u;
                        p7 = i32(r7) >= i32(args.param_4);
                        r9 = r6 - 1u;
                        r10 = r33 + r9;
                        check((r66 < t), 3u, r66, 0u);
                        if p7 | ((i32(r8) >= i32(args.param_3)) | (i32(r7 | r8) < 0i)) {
                            target_1 = 2u;
                        } else {
                            let t_15 = r10 + 2u;
                            let p9 = i32((terrain[t_15 >> 2u] >> ((t_15 * 8u) & 31u)) & 255u) < i32(args.param_5);
                            check((t_15 < args.terrain_bytes), 4u, t_15, 0u);
                            if !p9 {
                                to_line_128 = true;
                                break;
                            }
                            target_1 = 2u;
                        }
                    } else {
                        if target_1 < 3u {
                            if p7 | ((i32(r9) >= i32(args.param_3)) | (i32(r7 | r9) < 0i)) {
                                target_1 = 3u;
                            } else {
                                let p16 = i32((terrain[r10 >> 2u] >> ((r10 * 8u) & 31u)) & 255u) < i32(args.param_5);
                                check((r10 < args.terrain_bytes), 7u, r10, 0u);
                                if !p16 {
                                    to_line_173 = true;
                                    break;
                                }
                                target_1 = 3u;
                            }
                        } else {
                            if target_1 < 4u {
                                let r11 = r7 + 1u;
                                if (i32(r11) >= i32(args.param_4)) | (i32((r11 | r6) | args.param_3) < 0i) {
                                    target_1 = 4u;
                                } else {
                                    r12 = r11 * args.param_3 + r6;
                                    let p21 = i32((terrain[r12 >> 2u] >> ((r12 * 8u) & 31u)) & 255u) < i32(args.param_5);
                                    check((r12 < args.terrain_bytes), 10u, r12, 0u);
                                    if !p21 {
                                        to_line_210 = true;
                                        break;
                                    }
                                    target_1 = 4u;
                                }
                            } else {
                                let r13 = r7 - 1u;
                                if (i32(r13) >= i32(args.param_4)) | (i32((r13 | r6) | args.param_3) < 0i) {
                                    target_1 = 0u;
                                } else {
                                    r14 = r13 * args.param_3 + r6;
                                    let p26 = i32((terrain[r14 >> 2u] >> ((r14 * 8u) & 31u)) & 255u) < i32(args.param_5);
                                    check((r14 < args.terrain_bytes), 13u, r14, 0u);
                                    if !p26 {
                                        to_line_247 = true;
                                        break;
                                    }
                                    target_1 = 0u;
                                }
                            }
                        }
                    }
                }
            }
            if to_line_76 {
                r65 = r65 + 1u;
                r64 = r3;
                to_line_81 = true;
            }
            if to_line_81 {
                point = 1u;
                wait = 3u;
            }
            if to_line_128 {
                r37 = r33 + r6 + 1u;
                point = 3u;
                wait = 2u;
            }
            if to_line_173 {
                point = 4u;
                wait = 2u;
            }
            if to_line_210 {
                point = 5u;
                wait = 2u;
            }
            if to_line_247 {
                point = 6u;
                wait = 2u;
            }
        } else {
        }
        let t_16 = vec4(round_number, thread, wait, detail);
        post_block(t_16);
        storageBarrier();
        workgroupBarrier();
        let t_17 = poll_round(t_16);
        let t_18 = poll_block(t_16);
        let t_19 = t_17.y | t_18.y;
        let t_20 = (t_17.x | t_18.x) != 0u;
        note_progress(round_number, t_20);
        workgroupBarrier();
        copy_progress(thread);
        let t_21 = copied_progress();
        t_1 = t_21 == round_number;
        let t_22 = select(wait, 0u, t_20);
        let t_23 = round_number + 1u;
        if !(t_1 & (round_number < (args.loop_budget >> 4u) + 13u)) {
            break;
        }
        wait = t_22;
        result = t_19;
        round_number = t_23;
    }
    check((wait == 1u), point * 2u + select(16u, 17u, t_1), 0u, 0u);
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_budget();
    report_zero_divisor();
}

fn compare_swap_distance_1(index: u32, x: u32, expected: u32) -> u32 {
    var seen = atomicCompareExchangeWeak(&distance_1[index], expected, x);
    while !seen.exchanged && seen.old_value == expected {
        seen = atomicCompareExchangeWeak(&distance_1[index], expected, x);
    }
    return seen.old_value;
}

fn start_budget(budget: u32, threads: u32) {
    let all_turns = min(budget, 0xffffffffu / threads) * threads;
    turns_left = min(all_turns, 4096u) + 1u;
    turns_in_reserve = all_turns - (turns_left - 1u);
}

fn start_machine(thread: u32) {
    if thread == 0u {
        atomicStore(&progress_round, 0u);
        atomicStore(&absent_round, 0u);
        atomicStore(&round_votes[1], 0u);
    }
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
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

fn note_zero_divisor(is_zero: bool) {
    has_divided_by_zero |= is_zero;
}

fn post_block(w: vec4<u32>) {
    if w.z != GONE && w.z != WAIT_BLOCK && w.z != WAIT_VOTE {
        atomicStore(&absent_round, w.x);
    }
}

fn poll_round(w: vec4<u32>) -> vec2<u32> {
    return vec2(u32(w.z == WAIT_ROUND), 0u);
}

fn poll_block(w: vec4<u32>) -> vec2<u32> {
    return vec2(u32(w.z == WAIT_BLOCK && atomicLoad(&absent_round) != w.x), 0u);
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

// Another thread may have written the record, for a fault that came of this one leaving its loop.
fn report_budget() {
    if first_fault.x != 0u && turns_in_reserve == 0u {
        atomicOr(&report[0], 8u);
    }
}

// It is no fault, since NVIDIA hardware goes on too.
fn report_zero_divisor() {
    if has_divided_by_zero {
        atomicOr(&report[0], 512u);
    }
}

// The budget is handed out in parts, and each time the launch may be found to have faulted.
var<private> turns_left: u32;

var<private> turns_in_reserve: u32;

// The latest round in which some thread became ready.
var<workgroup> progress_round: atomic<u32>;

// The latest round in which some live thread was not at a barrier.
var<workgroup> absent_round: atomic<u32>;

var<workgroup> round_votes: array<atomic<u32>, 2>;

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

var<private> has_divided_by_zero: bool;

const GONE = 1u;

const WAIT_BLOCK = 3u;

const WAIT_VOTE = 4u;

const WAIT_ROUND = 2u;

// naga 28 and earlier refuse that load of an atomic, so for them one thread copies it first.
var<workgroup> copied_round: u32;
