struct Args {
    param_5: u32,
    starts_bytes: u32,
    columns_bytes: u32,
    rank_bytes: u32,
    values_bytes: u32,
    between_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    grid_x: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> starts: array<u32>;
@group(0) @binding(2) var<storage, read> columns: array<u32>;
@group(0) @binding(3) var<storage, read> values: array<f32>;
@group(0) @binding(4) var<storage, read> rank: array<f32>;
@group(0) @binding(5) var<storage, read_write> between: array<f32>;
@group(0) @binding(6) var<storage, read_write> report: array<atomic<u32>>;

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
        if i32(r1) < i32(args.param_5) {
            let t = args.starts_bytes / 4u;
            let r2 = starts[r1];
            let t_1 = r1 + 1u;
            let r3 = starts[t_1];
            let p2 = i32(r3) <= i32(r2);
            if !((r1 < t) & (t_1 < t)) {
                check((r1 < t), 1u, r1, 0u);
                check((t_1 < t), 2u, t_1, 0u);
            }
            var f29: f32;
            if p2 {
                f29 = 0.0f;
            } else {
                let r4 = u32(max(i32(r3), i32(r2 + 1u)));
                let r27 = (r4 - r2) & 3u;
                let t_2 = keep(0.0f);
                let t_3 = keep(0.0f);
                var f29_1: f32;
                var r28: u32;
                if r27 == 0u {
                    f29_1 = t_2;
                    r28 = r2;
                } else {
                    var f29_2 = t_3;
                    var r27_1 = r27;
                    var r28_1 = r2;
                    var rd41 = r2;
                    var rd42 = r2;
                    loop {
                        if runaway(19u) {
                            break;
                        }
                        let t_4 = args.columns_bytes / 4u;
                        let r19 = columns[rd42];
                        let t_5 = args.rank_bytes / 4u;
                        let t_6 = args.values_bytes / 4u;
                        let f29_3 = fma(values[rd41], rank[r19], f29_2);
                        let r28_2 = r28_1 + 1u;
                        let r27_2 = r27_1 - 1u;
                        let p4 = r27_2 != 0u;
                        let rd41_1 = rd41 + 1u;
                        let rd42_1 = rd42 + 1u;
                        if !(((rd42 < t_4) & (r19 < t_5)) & (rd41 < t_6)) {
                            check((rd42 < t_4), 3u, rd42, 0u);
                            check((r19 < t_5), 4u, r19, 0u);
                            check((rd41 < t_6), 5u, rd41, 0u);
                        }
                        if !p4 {
                            f29_1 = f29_3;
                            r28 = r28_2;
                            break;
                        }
                        f29_2 = f29_3;
                        r27_1 = r27_2;
                        r28_1 = r28_2;
                        rd41 = rd41_1;
                        rd42 = rd42_1;
                    }
                }
                if r4 + ~r2 < 3u {
                    f29 = f29_1;
                } else {
                    let rd29 = r28 + 2u;
                    var f29_4 = f29_1;
                    var r28_3 = r28;
                    var rd44 = rd29;
                    var rd43 = rd29;
                    loop {
                        if runaway(20u) {
                            break;
                        }
                        let t_7 = args.columns_bytes / 4u;
                        let t_8 = rd43 - 2u;
                        let r22 = columns[t_8];
                        let t_9 = args.rank_bytes / 4u;
                        let t_10 = args.values_bytes / 4u;
                        let t_11 = rd44 - 2u;
                        let t_12 = rd43 - 1u;
                        let r23 = columns[t_12];
                        let t_13 = rd44 - 1u;
                        let f19 = fma(values[t_13], rank[r23], fma(values[t_11], rank[r22], f29_4));
                        let r24 = columns[rd43];
                        let t_14 = rd43 + 1u;
                        let r25 = columns[t_14];
                        let t_15 = rd44 + 1u;
                        let t_16 = t_15 < t_10;
                        let f29_5 = fma(values[t_15], rank[r25], fma(values[rd44], rank[r24], f19));
                        let r28_4 = r28_3 + 4u;
                        let p6 = i32(r28_4) < i32(r3);
                        let rd44_1 = rd44 + 4u;
                        let rd43_1 = rd43 + 4u;
                        let t_17 = (((t_8 < t_7) & (r22 < t_9)) & (t_11 < t_10)) & (r23 < t_9);
                        let t_18 = (((t_17 & (r24 < t_9)) & (t_14 < t_7)) & (r25 < t_9)) & t_16;
                        if !t_18 {
                            check((t_8 < t_7), 6u, t_8, 0u);
                            check((r22 < t_9), 7u, r22, 0u);
                            check((t_11 < t_10), 8u, t_11, 0u);
                            check((t_12 < t_7), 9u, t_12, 0u);
                            check((r23 < t_9), 10u, r23, 0u);
                            check((t_13 < t_10), 11u, t_13, 0u);
                            check((rd43 < t_7), 12u, rd43, 0u);
                            check((r24 < t_9), 13u, r24, 0u);
                            check((rd44 < t_10), 14u, rd44, 0u);
                            check((t_14 < t_7), 15u, t_14, 0u);
                            check((r25 < t_9), 16u, r25, 0u);
                            check((t_15 < t_10), 17u, t_15, 0u);
                        }
                        if !p6 {
                            f29 = f29_5;
                            break;
                        }
                        f29_4 = f29_5;
                        r28_3 = r28_4;
                        rd44 = rd44_1;
                        rd43 = rd43_1;
                    }
                }
            }
            let t_19 = r1 < args.between_bytes / 4u;
            if t_19 { between[r1] = f29; }
            check(t_19, 18u, r1, 0u);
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

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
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

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}
