struct Args {
    param_3: u32,
    param_4: u32,
    x_bytes: u32,
    a_bytes: u32,
    y_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    grid_x: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> x: array<f32>;
@group(0) @binding(3) var<storage, read_write> y: array<f32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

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
        if i32(r1) < i32(args.param_4) {
            var f29: f32;
            if i32(args.param_3) < 1i {
                f29 = 0.0f;
            } else {
                let r23 = args.param_3 & 3u;
                let t = keep(0.0f);
                var f29_1: f32;
                var r22: u32;
                if args.param_3 - 1u < 3u {
                    f29_1 = t;
                    r22 = 0u;
                } else {
                    var f29_2 = keep(0.0f);
                    var r22_1 = 0u;
                    var r21 = args.param_3 - r23;
                    var rd29 = r1;
                    var rd28 = 0u;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t_1 = args.x_bytes / 4u;
                        let t_2 = args.a_bytes / 4u;
                        let t_3 = rd28 + 1u;
                        let rd20 = rd29 + args.param_4;
                        let f17 = fma(a[rd20], x[t_3], fma(a[rd29], x[rd28], f29_2));
                        let t_4 = rd28 + 2u;
                        let rd21 = rd20 + args.param_4;
                        let t_5 = rd28 + 3u;
                        let rd22 = rd21 + args.param_4;
                        let f29_3 = fma(a[rd22], x[t_5], fma(a[rd21], x[t_4], f17));
                        let r22_2 = r22_1 + 4u;
                        let r21_1 = r21 - 4u;
                        let p4 = r21_1 != 0u;
                        let rd29_1 = rd22 + args.param_4;
                        let rd28_1 = rd28 + 4u;
                        let t_6 = (((rd28 < t_1) & (rd29 < t_2)) & (rd20 < t_2)) & (rd21 < t_2);
                        if !((t_6 & (t_5 < t_1)) & (rd22 < t_2)) {
                            check((rd28 < t_1), 1u, rd28, 0u);
                            check((rd29 < t_2), 2u, rd29, 0u);
                            check((t_3 < t_1), 3u, t_3, 0u);
                            check((rd20 < t_2), 4u, rd20, 0u);
                            check((t_4 < t_1), 5u, t_4, 0u);
                            check((rd21 < t_2), 6u, rd21, 0u);
                            check((t_5 < t_1), 7u, t_5, 0u);
                            check((rd22 < t_2), 8u, rd22, 0u);
                        }
                        if !p4 {
                            f29_1 = f29_3;
                            r22 = r22_2;
                            break;
                        }
                        f29_2 = f29_3;
                        r22_1 = r22_2;
                        r21 = r21_1;
                        rd29 = rd29_1;
                        rd28 = rd28_1;
                    }
                }
                if r23 == 0u {
                    f29 = f29_1;
                } else {
                    var f29_4 = f29_1;
                    var r23_1 = r23;
                    var rd30 = r22 * args.param_4 + r1;
                    var rd31 = r22;
                    loop {
                        if runaway(13u) {
                            break;
                        }
                        let t_7 = args.x_bytes / 4u;
                        let t_8 = args.a_bytes / 4u;
                        let f29_5 = fma(a[rd30], x[rd31], f29_4);
                        let r23_2 = r23_1 - 1u;
                        let p6 = r23_2 != 0u;
                        let rd30_1 = rd30 + args.param_4;
                        let rd31_1 = rd31 + 1u;
                        if !((rd31 < t_7) & (rd30 < t_8)) {
                            check((rd31 < t_7), 9u, rd31, 0u);
                            check((rd30 < t_8), 10u, rd30, 0u);
                        }
                        if !p6 {
                            f29 = f29_5;
                            break;
                        }
                        f29_4 = f29_5;
                        r23_1 = r23_2;
                        rd30 = rd30_1;
                        rd31 = rd31_1;
                    }
                }
            }
            let t_9 = r1 < args.y_bytes / 4u;
            if t_9 { y[r1] = f29; }
            check(t_9, 11u, r1, 0u);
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
