struct Args {
    param_3: u32,
    x_bytes: u32,
    a_bytes: u32,
    y_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    grid_x: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<u32>;
@group(0) @binding(2) var<storage, read> x: array<u32>;
@group(0) @binding(3) var<storage, read_write> y: array<u32>;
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
        let r1 = block_x * 32u + thread;
        if i32(r1) < i32(args.param_3) {
            let r2 = u32(i32(args.param_3 + (u32(i32(args.param_3) >> 31u) >> 30u)) >> 2u);
            var r56: u32;
            if i32(args.param_3) < 4i {
                r56 = 0u;
            } else {
                let r55 = r2 & 3u;
                var r56_1: u32;
                var r52: u32;
                if r2 - 1u < 3u {
                    r56_1 = 0u;
                    r52 = 0u;
                } else {
                    var r56_2 = 0u;
                    var r52_1 = 0u;
                    var r50 = r2 - r55;
                    var rd24 = r2 * r1;
                    var rd23 = 0u;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t = args.x_bytes / 4u;
                        let t_1 = rd23 + 3u;
                        let r34 = x[t_1];
                        let t_2 = args.a_bytes / 4u;
                        let t_3 = rd24 + 3u;
                        let r35 = a[t_3];
                        let t_4 = u32(i32((r34 >> 8u) << 24u) >> 24u) * u32(i32((r35 >> 8u) << 24u) >> 24u);
                        let t_5 = r56_2 + u32(i32(r34 << 24u) >> 24u) * u32(i32(r35 << 24u) >> 24u) + t_4;
                        let t_6 = u32(i32((r34 >> 16u) << 24u) >> 24u) * u32(i32((r35 >> 16u) << 24u) >> 24u);
                        let t_7 = u32(i32((r34 >> 24u) << 24u) >> 24u) * u32(i32((r35 >> 24u) << 24u) >> 24u);
                        let t_8 = rd23 + 2u;
                        let r37 = x[t_8];
                        let t_9 = rd24 + 2u;
                        let r38 = a[t_9];
                        let t_10 = u32(i32(r37 << 24u) >> 24u) * u32(i32(r38 << 24u) >> 24u);
                        let t_11 = u32(i32((r37 >> 8u) << 24u) >> 24u) * u32(i32((r38 >> 8u) << 24u) >> 24u);
                        let t_12 = u32(i32((r37 >> 16u) << 24u) >> 24u) * u32(i32((r38 >> 16u) << 24u) >> 24u);
                        let t_13 = u32(i32((r37 >> 24u) << 24u) >> 24u) * u32(i32((r38 >> 24u) << 24u) >> 24u);
                        let t_14 = rd23 + 1u;
                        let r40 = x[t_14];
                        let t_15 = rd24 + 1u;
                        let r41 = a[t_15];
                        let t_16 = u32(i32(r40 << 24u) >> 24u) * u32(i32(r41 << 24u) >> 24u);
                        let t_17 = t_5 + t_6 + t_7 + t_10 + t_11 + t_12 + t_13 + t_16;
                        let t_18 = u32(i32((r40 >> 8u) << 24u) >> 24u) * u32(i32((r41 >> 8u) << 24u) >> 24u);
                        let t_19 = u32(i32((r40 >> 16u) << 24u) >> 24u) * u32(i32((r41 >> 16u) << 24u) >> 24u);
                        let t_20 = u32(i32((r40 >> 24u) << 24u) >> 24u) * u32(i32((r41 >> 24u) << 24u) >> 24u);
                        let r43 = x[rd23];
                        let r44 = a[rd24];
                        let t_21 = u32(i32(r43 << 24u) >> 24u) * u32(i32(r44 << 24u) >> 24u);
                        let t_22 = u32(i32((r43 >> 8u) << 24u) >> 24u) * u32(i32((r44 >> 8u) << 24u) >> 24u);
                        let t_23 = u32(i32((r43 >> 16u) << 24u) >> 24u) * u32(i32((r44 >> 16u) << 24u) >> 24u);
                        let t_24 = u32(i32((r43 >> 24u) << 24u) >> 24u) * u32(i32((r44 >> 24u) << 24u) >> 24u);
                        let r56_3 = t_17 + t_18 + t_19 + t_20 + t_21 + t_22 + t_23 + t_24;
                        let r52_2 = r52_1 + 4u;
                        let r50_1 = r50 - 4u;
                        let p4 = r50_1 != 0u;
                        let rd24_1 = rd24 + 4u;
                        let rd23_1 = rd23 + 4u;
                        let t_25 = (((t_1 < t) & (t_3 < t_2)) & (rd23 < t)) & (rd24 < t_2);
                        if !t_25 {
                            check((t_1 < t), 1u, t_1, 0u);
                            check((t_3 < t_2), 2u, t_3, 0u);
                            check((t_8 < t), 3u, t_8, 0u);
                            check((t_9 < t_2), 4u, t_9, 0u);
                            check((t_14 < t), 5u, t_14, 0u);
                            check((t_15 < t_2), 6u, t_15, 0u);
                            check((rd23 < t), 7u, rd23, 0u);
                            check((rd24 < t_2), 8u, rd24, 0u);
                        }
                        if !p4 {
                            r56_1 = r56_3;
                            r52 = r52_2;
                            break;
                        }
                        r56_2 = r56_3;
                        r52_1 = r52_2;
                        r50 = r50_1;
                        rd24 = rd24_1;
                        rd23 = rd23_1;
                    }
                }
                if r55 == 0u {
                    r56 = r56_1;
                } else {
                    var r56_4 = r56_1;
                    var r55_1 = r55;
                    var rd25 = r2 * r1 + r52;
                    var rd26 = r52;
                    loop {
                        if runaway(13u) {
                            break;
                        }
                        let t_26 = args.x_bytes / 4u;
                        let r46 = x[rd26];
                        let t_27 = args.a_bytes / 4u;
                        let r47 = a[rd25];
                        let t_28 = u32(i32((r46 >> 8u) << 24u) >> 24u) * u32(i32((r47 >> 8u) << 24u) >> 24u);
                        let t_29 = r56_4 + u32(i32(r46 << 24u) >> 24u) * u32(i32(r47 << 24u) >> 24u) + t_28;
                        let t_30 = u32(i32((r46 >> 16u) << 24u) >> 24u) * u32(i32((r47 >> 16u) << 24u) >> 24u);
                        let t_31 = u32(i32((r46 >> 24u) << 24u) >> 24u) * u32(i32((r47 >> 24u) << 24u) >> 24u);
                        let r56_5 = t_29 + t_30 + t_31;
                        let r55_2 = r55_1 - 1u;
                        let p6 = r55_2 != 0u;
                        let rd25_1 = rd25 + 1u;
                        let rd26_1 = rd26 + 1u;
                        if !((rd26 < t_26) & (rd25 < t_27)) {
                            check((rd26 < t_26), 9u, rd26, 0u);
                            check((rd25 < t_27), 10u, rd25, 0u);
                        }
                        if !p6 {
                            r56 = r56_5;
                            break;
                        }
                        r56_4 = r56_5;
                        r55_1 = r55_2;
                        rd25 = rd25_1;
                        rd26 = rd26_1;
                    }
                }
            }
            let t_32 = r1 < args.y_bytes / 4u;
            if t_32 { y[r1] = r56; }
            check(t_32, 11u, r1, 0u);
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
