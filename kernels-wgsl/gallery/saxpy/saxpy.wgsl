struct Args {
    param_0: u32,
    param_1: f32,
    grid_x: u32,
    x_bytes: u32,
    y_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;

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
    let r27 = block_x * 128u + thread;
    let r2 = args.grid_x * 128u;
    if i32(r27) < i32(args.param_0) {
        let r3 = (r2 + args.param_0 + ~(r27 + r2)) / r2;
        let r26 = (r3 + 1u) & 3u;
        var r27_1: u32;
        if r26 == 0u {
            r27_1 = r27;
        } else {
            var r27_2 = r27;
            var r26_1 = r26;
            var rd24 = r27;
            var rd23 = r27;
            loop {
                if runaway(16u) {
                    break;
                }
                let t = args.x_bytes / 4u;
                let t_1 = args.y_bytes / 4u;
                let t_2 = rd24 < t_1;
                if t_2 { y[rd24] = fma(x[rd23], args.param_1, y[rd24]); }
                let r27_3 = r27_2 + r2;
                let r26_2 = r26_1 - 1u;
                let p3 = r26_2 != 0u;
                let rd24_1 = rd24 + r2;
                let rd23_1 = rd23 + r2;
                if !(((rd23 < t) & t_2) & t_2) {
                    check((rd23 < t), 1u, rd23, 0u);
                    check((rd24 < t_1), 2u, rd24, 0u);
                    check((rd24 < t_1), 3u, rd24, 0u);
                }
                if !p3 {
                    r27_1 = r27_3;
                    break;
                }
                r27_2 = r27_3;
                r26_1 = r26_2;
                rd24 = rd24_1;
                rd23 = rd23_1;
            }
        }
        if r3 >= 3u {
            var r27_4 = r27_1;
            loop {
                if runaway(17u) {
                    break;
                }
                let t_3 = args.x_bytes / 4u;
                let t_4 = args.y_bytes / 4u;
                let t_5 = r27_4 < t_4;
                if t_5 { y[r27_4] = fma(x[r27_4], args.param_1, y[r27_4]); }
                let rd17 = r27_4 + r2;
                let t_6 = rd17 < t_4;
                if t_6 { y[rd17] = fma(x[rd17], args.param_1, y[rd17]); }
                let r23 = rd17 + r2;
                let t_7 = r23 < t_4;
                if t_7 { y[r23] = fma(x[r23], args.param_1, y[r23]); }
                let r24 = r23 + r2;
                let t_8 = r24 < t_4;
                if t_8 { y[r24] = fma(x[r24], args.param_1, y[r24]); }
                let r27_5 = r24 + r2;
                let p5 = i32(r27_5) < i32(args.param_0);
                let t_9 = (((((r27_4 < t_3) & t_5) & t_5) & (rd17 < t_3)) & t_6) & t_6;
                let t_10 = ((((t_9 & (r23 < t_3)) & t_7) & t_7) & (r24 < t_3)) & t_8;
                if !(t_10 & t_8) {
                    check((r27_4 < t_3), 4u, r27_4, 0u);
                    check((r27_4 < t_4), 5u, r27_4, 0u);
                    check((r27_4 < t_4), 6u, r27_4, 0u);
                    check((rd17 < t_3), 7u, rd17, 0u);
                    check((rd17 < t_4), 8u, rd17, 0u);
                    check((rd17 < t_4), 9u, rd17, 0u);
                    check((r23 < t_3), 10u, r23, 0u);
                    check((r23 < t_4), 11u, r23, 0u);
                    check((r23 < t_4), 12u, r23, 0u);
                    check((r24 < t_3), 13u, r24, 0u);
                    check((r24 < t_4), 14u, r24, 0u);
                    check((r24 < t_4), 15u, r24, 0u);
                }
                if !p5 {
                    break;
                }
                r27_4 = r27_5;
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
