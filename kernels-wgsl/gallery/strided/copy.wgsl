struct Args {
    param_3: u32,
    input_bytes: u32,
    output_bytes: u32,
    owner_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@group(0) @binding(3) var<storage, read_write> owner: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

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
    let r1 = block_x * 128u + thread;
    if i32(args.param_3) >= 1i {
        let r23 = args.param_3 & 3u;
        var r22: u32;
        if args.param_3 - 1u < 3u {
            r22 = 0u;
        } else {
            let r18 = args.param_3 * r1;
            var r22_1 = 0u;
            var r21 = args.param_3 - r23;
            var rd29 = 0u;
            var rd28 = 0u;
            var rd27 = 0u;
            loop {
                if runaway(16u) {
                    break;
                }
                let t = args.input_bytes / 4u;
                let rd23 = rd27 + r18;
                let t_1 = args.output_bytes / 4u;
                let rd24 = rd28 + r18;
                let t_2 = rd24 < t_1;
                if t_2 { output[rd24] = input[rd23]; }
                let t_3 = args.owner_bytes / 4u;
                let rd25 = rd29 + r18;
                let t_4 = rd25 < t_3;
                if t_4 { owner[rd25] = r1; }
                let t_5 = rd23 + 1u;
                let t_6 = rd24 + 1u;
                if t_6 < t_1 { output[t_6] = input[t_5]; }
                let t_7 = rd25 + 1u;
                if t_7 < t_3 { owner[t_7] = r1; }
                let t_8 = rd23 + 2u;
                let t_9 = rd24 + 2u;
                if t_9 < t_1 { output[t_9] = input[t_8]; }
                let t_10 = rd25 + 2u;
                if t_10 < t_3 { owner[t_10] = r1; }
                let t_11 = rd23 + 3u;
                let t_12 = rd24 + 3u;
                let t_13 = t_12 < t_1;
                if t_13 { output[t_12] = input[t_11]; }
                let t_14 = rd25 + 3u;
                let t_15 = t_14 < t_3;
                if t_15 { owner[t_14] = r1; }
                let r22_2 = r22_1 + 4u;
                let r21_1 = r21 - 4u;
                let p3 = r21_1 != 0u;
                let rd29_1 = rd29 + 4u;
                let rd28_1 = rd28 + 4u;
                let rd27_1 = rd27 + 4u;
                let t_16 = (((((rd23 < t) & t_2) & t_4) & (t_11 < t)) & t_13) & t_15;
                if !t_16 {
                    check((rd23 < t), 1u, rd23, 0u);
                    check((rd24 < t_1), 2u, rd24, 0u);
                    check((rd25 < t_3), 3u, rd25, 0u);
                    check((t_5 < t), 4u, t_5, 0u);
                    check((t_6 < t_1), 5u, t_6, 0u);
                    check((t_7 < t_3), 6u, t_7, 0u);
                    check((t_8 < t), 7u, t_8, 0u);
                    check((t_9 < t_1), 8u, t_9, 0u);
                    check((t_10 < t_3), 9u, t_10, 0u);
                    check((t_11 < t), 10u, t_11, 0u);
                    check((t_12 < t_1), 11u, t_12, 0u);
                    check((t_14 < t_3), 12u, t_14, 0u);
                }
                if !p3 {
                    r22 = r22_2;
                    break;
                }
                r22_1 = r22_2;
                r21 = r21_1;
                rd29 = rd29_1;
                rd28 = rd28_1;
                rd27 = rd27_1;
            }
        }
        if r23 != 0u {
            let r19 = args.param_3 * r1 + r22;
            var r23_1 = r23;
            var rd32 = r19;
            var rd31 = r19;
            var rd30 = r19;
            loop {
                if runaway(17u) {
                    break;
                }
                let t_17 = args.input_bytes / 4u;
                let t_18 = args.output_bytes / 4u;
                let t_19 = rd31 < t_18;
                if t_19 { output[rd31] = input[rd30]; }
                let t_20 = args.owner_bytes / 4u;
                let t_21 = rd32 < t_20;
                if t_21 { owner[rd32] = r1; }
                let r23_2 = r23_1 - 1u;
                let p5 = r23_2 != 0u;
                let rd32_1 = rd32 + 1u;
                let rd31_1 = rd31 + 1u;
                let rd30_1 = rd30 + 1u;
                if !(((rd30 < t_17) & t_19) & t_21) {
                    check((rd30 < t_17), 13u, rd30, 0u);
                    check((rd31 < t_18), 14u, rd31, 0u);
                    check((rd32 < t_20), 15u, rd32, 0u);
                }
                if !p5 {
                    break;
                }
                r23_1 = r23_2;
                rd32 = rd32_1;
                rd31 = rd31_1;
                rd30 = rd30_1;
            }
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
