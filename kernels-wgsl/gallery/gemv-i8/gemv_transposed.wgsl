struct Args {
    param_3: u32,
    x_bytes: u32,
    a_bytes: u32,
    y_transposed_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    grid_x: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<u32>;
@group(0) @binding(2) var<storage, read> x: array<u32>;
@group(0) @binding(3) var<storage, read_write> y_transposed: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x * 8u + invocation / 32u;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation % 32u;
    start_budget(args.loop_budget, 1u);
    if block_x < args.grid_x {
        let r1 = block_x * 32u;
        let r3 = r1 + thread;
        if i32(r3) < i32(args.param_3) {
            var r61: u32;
            if i32(args.param_3) < 1i {
                r61 = 0u;
            } else {
                let r60 = args.param_3 & 3u;
                var r61_1: u32;
                var r57: u32;
                if args.param_3 - 1u < 3u {
                    r61_1 = 0u;
                    r57 = 0u;
                } else {
                    let r30 = args.param_3 << 2u;
                    var r61_2 = 0u;
                    var r57_1 = 0u;
                    var r55 = args.param_3 - r60;
                    var rd41 = r3;
                    var rd40 = args.param_3 * 3u + r3;
                    var rd38 = thread + args.param_3 + r1;
                    var rd37 = r3 + (args.param_3 << 1u);
                    var rd39 = 0u;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t = rd39 + 3u;
                        let t_1 = four_bytes(x[rd39 >> 2u], x[t >> 2u], rd39);
                        let t_2 = rd39 + 2u;
                        let r38 = permute_bytes((t_1 >> 16u) & 255u, t_1 >> 24u, 30212u);
                        let t_3 = rd39 + 1u;
                        let r42 = permute_bytes(permute_bytes(t_1 & 255u, (t_1 >> 8u) & 255u, 30212u), r38, 4180u);
                        let r43 = (a[rd40 >> 2u] >> ((rd40 * 8u) & 31u)) & 255u;
                        let r45 = permute_bytes((a[rd37 >> 2u] >> ((rd37 * 8u) & 31u)) & 255u, r43, 30212u);
                        let r46 = (a[rd38 >> 2u] >> ((rd38 * 8u) & 31u)) & 255u;
                        let r48 = permute_bytes((a[rd41 >> 2u] >> ((rd41 * 8u) & 31u)) & 255u, r46, 30212u);
                        let r49 = permute_bytes(r48, r45, 4180u);
                        let t_4 = u32(i32((r42 >> 8u) << 24u) >> 24u) * u32(i32((r49 >> 8u) << 24u) >> 24u);
                        let t_5 = r61_2 + u32(i32(r42 << 24u) >> 24u) * u32(i32(r49 << 24u) >> 24u) + t_4;
                        let t_6 = u32(i32((r42 >> 16u) << 24u) >> 24u) * u32(i32((r49 >> 16u) << 24u) >> 24u);
                        let t_7 = u32(i32((r42 >> 24u) << 24u) >> 24u) * u32(i32((r49 >> 24u) << 24u) >> 24u);
                        let r61_3 = t_5 + t_6 + t_7;
                        let r57_2 = r57_1 + 4u;
                        let t_8 = rd41 + r30;
                        let t_9 = rd40 + r30;
                        let t_10 = rd39 + 4u;
                        let t_11 = rd38 + r30;
                        let t_12 = rd37 + r30;
                        let r55_1 = r55 - 4u;
                        let p4 = r55_1 != 0u;
                        let t_13 = (((t < args.x_bytes) & (rd39 < args.x_bytes)) & (rd40 < args.a_bytes)) & (rd37 < args.a_bytes);
                        if !((t_13 & (rd38 < args.a_bytes)) & (rd41 < args.a_bytes)) {
                            check((t < args.x_bytes), 1u, t, 0u);
                            check((t_2 < args.x_bytes), 2u, t_2, 0u);
                            check((t_3 < args.x_bytes), 3u, t_3, 0u);
                            check((rd39 < args.x_bytes), 4u, rd39, 0u);
                            check((rd40 < args.a_bytes), 5u, rd40, 0u);
                            check((rd37 < args.a_bytes), 6u, rd37, 0u);
                            check((rd38 < args.a_bytes), 7u, rd38, 0u);
                            check((rd41 < args.a_bytes), 8u, rd41, 0u);
                        }
                        if !p4 {
                            r61_1 = r61_3;
                            r57 = r57_2;
                            break;
                        }
                        r61_2 = r61_3;
                        r57_1 = r57_2;
                        r55 = r55_1;
                        rd41 = t_8;
                        rd40 = t_9;
                        rd38 = t_11;
                        rd37 = t_12;
                        rd39 = t_10;
                    }
                }
                if r60 == 0u {
                    r61 = r61_1;
                } else {
                    var r61_4 = r61_1;
                    var r60_1 = r60;
                    var rd43 = r57;
                    var rd42 = r57 * args.param_3 + r3;
                    loop {
                        if runaway(13u) {
                            break;
                        }
                        let t_14 = ((a[rd42 >> 2u] >> ((rd42 * 8u) & 31u)) & 255u) << 24u;
                        let t_15 = ((x[rd43 >> 2u] >> ((rd43 * 8u) & 31u)) & 255u) << 24u;
                        let r61_5 = u32(i32(t_15) >> 24u) * u32(i32(t_14) >> 24u) + r61_4;
                        let t_16 = rd43 + 1u;
                        let t_17 = rd42 + args.param_3;
                        let r60_2 = r60_1 - 1u;
                        let p6 = r60_2 != 0u;
                        if !((rd42 < args.a_bytes) & (rd43 < args.x_bytes)) {
                            check((rd42 < args.a_bytes), 9u, rd42, 0u);
                            check((rd43 < args.x_bytes), 10u, rd43, 0u);
                        }
                        if !p6 {
                            r61 = r61_5;
                            break;
                        }
                        r61_4 = r61_5;
                        r60_1 = r60_2;
                        rd43 = t_16;
                        rd42 = t_17;
                    }
                }
            }
            let t_18 = r3 < args.y_transposed_bytes / 4u;
            if t_18 { y_transposed[r3] = r61; }
            check(t_18, 11u, r3, 0u);
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_budget();
}

fn start_budget(budget: u32, threads: u32) {
    let all_turns = min(budget, 0xffffffffu / threads) * threads;
    turns_left = min(all_turns, 4096u) + 1u;
    turns_in_reserve = all_turns - (turns_left - 1u);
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

// The four bytes that start at byte `index % 4` of `low`, and go on into `high`.
fn four_bytes(low: u32, high: u32, index: u32) -> u32 {
    let shift = (index * 8u) & 31u;
    return (low >> shift) | ((high << 1u) << (31u - shift));
}

// prmt: each of the low four hex digits of `choices` picks a byte.
fn permute_bytes(a: u32, b: u32, choices: u32) -> u32 {
    let low = chosen_byte(a, b, choices) | (chosen_byte(a, b, choices >> 4u) << 8u);
    return low | (chosen_byte(a, b, choices >> 8u) << 16u) | (chosen_byte(a, b, choices >> 12u) << 24u);
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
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

// The byte of b:a that the low three bits of `choice` name, or its sign if the fourth is set.
fn chosen_byte(a: u32, b: u32, choice: u32) -> u32 {
    let byte = (select(a, b, (choice & 4u) != 0u) >> ((choice & 3u) * 8u)) & 0xffu;
    return select(byte, (byte >> 7u) * 0xffu, (choice & 8u) != 0u);
}
