struct Args {
    param_1: f32,
    param_2: u32,
    error_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    grid_x: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> error: array<f32>;
@group(0) @binding(2) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x * 4u + invocation / 64u;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation % 64u;
    start_budget(args.loop_budget, 1u);
    if block_x < args.grid_x {
        let r1 = block_x * 64u + thread;
        let r2 = r1 * args.param_2;
        let t = keep(0.0f);
        var f40: f32;
        if i32(r2) < 1i {
            f40 = t;
        } else {
            let r16 = r2 & 3u;
            let t_1 = keep(0.0f);
            let t_2 = keep(0.0f);
            var f40_1: f32;
            var f41: f32;
            if r2 - 1u < 3u {
                f40_1 = t_1;
                f41 = t_2;
            } else {
                var f40_2 = keep(0.0f);
                var f41_1 = keep(0.0f);
                var r15 = r2 - r16;
                loop {
                    if runaway(2u) {
                        break;
                    }
                    let t_3 = keep(f40_2);
                    let t_4 = keep(args.param_1 - keep(f41_1));
                    let t_5 = keep(t_3 + t_4);
                    let t_6 = keep(args.param_1 - keep(keep(t_5 - t_3) - t_4));
                    let t_7 = keep(t_5 + t_6);
                    let t_8 = keep(args.param_1 - keep(keep(t_7 - t_5) - t_6));
                    let t_9 = keep(t_7 + t_8);
                    let t_10 = keep(args.param_1 - keep(keep(t_9 - t_7) - t_8));
                    let f40_3 = t_9 + t_10;
                    let f41_2 = keep(keep(f40_3) - t_9) - t_10;
                    let r15_1 = r15 - 4u;
                    if r15_1 == 0u {
                        f40_1 = f40_3;
                        f41 = f41_2;
                        break;
                    }
                    f40_2 = f40_3;
                    f41_1 = f41_2;
                    r15 = r15_1;
                }
            }
            if r16 == 0u {
                f40 = f40_1;
            } else {
                var r16_1 = r16;
                var f41_3 = f41;
                var f44 = f40_1;
                loop {
                    if runaway(3u) {
                        break;
                    }
                    let t_11 = keep(f44);
                    let t_12 = keep(args.param_1 - keep(f41_3));
                    let f40_4 = t_11 + t_12;
                    let f41_4 = keep(keep(f40_4) - t_11) - t_12;
                    let r16_2 = r16_1 - 1u;
                    if r16_2 == 0u {
                        f40 = f40_4;
                        break;
                    }
                    r16_1 = r16_2;
                    f41_3 = f41_4;
                    f44 = f40_4;
                }
            }
        }
        let t_13 = r1 < args.error_bytes / 4u;
        if t_13 { error[r1] = fma(from_i32(0u - r2), args.param_1, keep(f40)); }
        check(t_13, 1u, r1, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_budget();
}

fn start_budget(budget: u32, threads: u32) {
    let all_turns = min(budget, 0xffffffffu / threads) * threads;
    turns_left = min(all_turns, 4096u) + 1u;
    turns_in_reserve = all_turns - (turns_left - 1u);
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

fn from_i32(x: u32) -> f32 {
    return f32(i32(x));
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

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
