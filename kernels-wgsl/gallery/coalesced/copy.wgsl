struct Args {
    param_3: u32,
    grid_x: u32,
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
    let r4 = block_x * 128u + thread;
    let r6 = args.grid_x * 128u;
    if i32(args.param_3) >= 1i {
        let r30 = args.param_3 & 3u;
        var r28: u32;
        if args.param_3 - 1u < 3u {
            r28 = 0u;
        } else {
            let r8 = r6 << 2u;
            let r9 = r30 - args.param_3;
            var r28_1 = 0u;
            var r26 = r4;
            loop {
                if runaway(16u) {
                    break;
                }
                let t = args.input_bytes / 4u;
                let t_1 = args.output_bytes / 4u;
                let t_2 = r26 < t_1;
                if t_2 { output[r26] = input[r26]; }
                let t_3 = args.owner_bytes / 4u;
                let t_4 = r26 < t_3;
                if t_4 { owner[r26] = r4; }
                let rd12 = r26 + r6;
                let t_5 = rd12 < t_1;
                if t_5 { output[rd12] = input[rd12]; }
                let t_6 = rd12 < t_3;
                if t_6 { owner[rd12] = r4; }
                let rd15 = rd12 + r6;
                let t_7 = rd15 < t_1;
                if t_7 { output[rd15] = input[rd15]; }
                let t_8 = rd15 < t_3;
                if t_8 { owner[rd15] = r4; }
                let rd18 = rd15 + r6;
                let t_9 = rd18 < t_1;
                if t_9 { output[rd18] = input[rd18]; }
                let t_10 = rd18 < t_3;
                if t_10 { owner[rd18] = r4; }
                let r26_1 = r26 + r8;
                let r28_2 = r28_1 + 4u;
                let p3 = r9 + r28_2 != 0u;
                let t_11 = (((((r26 < t) & t_2) & t_4) & (rd12 < t)) & t_5) & t_6;
                let t_12 = ((((t_11 & (rd15 < t)) & t_7) & t_8) & (rd18 < t)) & t_9;
                if !(t_12 & t_10) {
                    check((r26 < t), 1u, r26, 0u);
                    check((r26 < t_1), 2u, r26, 0u);
                    check((r26 < t_3), 3u, r26, 0u);
                    check((rd12 < t), 4u, rd12, 0u);
                    check((rd12 < t_1), 5u, rd12, 0u);
                    check((rd12 < t_3), 6u, rd12, 0u);
                    check((rd15 < t), 7u, rd15, 0u);
                    check((rd15 < t_1), 8u, rd15, 0u);
                    check((rd15 < t_3), 9u, rd15, 0u);
                    check((rd18 < t), 10u, rd18, 0u);
                    check((rd18 < t_1), 11u, rd18, 0u);
                    check((rd18 < t_3), 12u, rd18, 0u);
                }
                if !p3 {
                    r28 = r28_2;
                    break;
                }
                r28_1 = r28_2;
                r26 = r26_1;
            }
        }
        if r30 != 0u {
            var r30_1 = r30;
            var r29 = (args.grid_x * r28 + block_x) * 128u + thread;
            loop {
                if runaway(17u) {
                    break;
                }
                let t_13 = args.input_bytes / 4u;
                let t_14 = args.output_bytes / 4u;
                let t_15 = r29 < t_14;
                if t_15 { output[r29] = input[r29]; }
                let t_16 = args.owner_bytes / 4u;
                let t_17 = r29 < t_16;
                if t_17 { owner[r29] = r4; }
                let r29_1 = r29 + r6;
                let r30_2 = r30_1 - 1u;
                let p5 = r30_2 != 0u;
                if !(((r29 < t_13) & t_15) & t_17) {
                    check((r29 < t_13), 13u, r29, 0u);
                    check((r29 < t_14), 14u, r29, 0u);
                    check((r29 < t_16), 15u, r29, 0u);
                }
                if !p5 {
                    break;
                }
                r30_1 = r30_2;
                r29 = r29_1;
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
