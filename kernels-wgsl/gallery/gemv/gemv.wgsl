struct Args {
    param_3: u32,
    x_bytes: u32,
    a_bytes: u32,
    y_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> x: array<f32>;
@group(0) @binding(3) var<storage, read_write> y: array<f32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> sums: array<f32, 64>;

@compute @workgroup_size(64)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    start_budget(args.loop_budget, 1u);
    var f48: f32;
    if i32(thread) >= i32(args.param_3) {
        f48 = 0.0f;
    } else {
        let r3 = ~thread + args.param_3;
        let r22 = ((r3 >> 6u) + 1u) & 3u;
        let t = keep(0.0f);
        var f48_1: f32;
        var r23: u32;
        if r22 == 0u {
            f48_1 = t;
            r23 = thread;
        } else {
            var f48_2 = keep(0.0f);
            var r22_1 = r22;
            var r23_1 = thread;
            var rd26 = block_x * args.param_3 + thread;
            var rd27 = thread;
            loop {
                if runaway(18u) {
                    break;
                }
                let t_1 = args.x_bytes / 4u;
                let t_2 = args.a_bytes / 4u;
                let f48_3 = fma(a[rd26], x[rd27], f48_2);
                let r23_2 = r23_1 + 64u;
                let r22_2 = r22_1 - 1u;
                let p3 = r22_2 != 0u;
                let rd26_1 = rd26 + 64u;
                let rd27_1 = rd27 + 64u;
                if !((rd27 < t_1) & (rd26 < t_2)) {
                    check((rd27 < t_1), 1u, rd27, 0u);
                    check((rd26 < t_2), 2u, rd26, 0u);
                }
                if !p3 {
                    f48_1 = f48_3;
                    r23 = r23_2;
                    break;
                }
                f48_2 = f48_3;
                r22_1 = r22_2;
                r23_1 = r23_2;
                rd26 = rd26_1;
                rd27 = rd27_1;
            }
        }
        if r3 < 192u {
            f48 = f48_1;
        } else {
            var f48_4 = f48_1;
            var r23_3 = r23;
            var rd29 = block_x * args.param_3 + r23;
            var rd28 = r23 + 128u;
            loop {
                if runaway(19u) {
                    break;
                }
                let t_3 = args.x_bytes / 4u;
                let t_4 = rd28 - 128u;
                let t_5 = args.a_bytes / 4u;
                let t_6 = rd28 - 64u;
                let t_7 = rd29 + 64u;
                let f19 = fma(a[t_7], x[t_6], fma(a[rd29], x[t_4], f48_4));
                let t_8 = rd29 + 128u;
                let t_9 = rd28 + 64u;
                let t_10 = rd29 + 192u;
                let f48_5 = fma(a[t_10], x[t_9], fma(a[t_8], x[rd28], f19));
                let r23_4 = r23_3 + 256u;
                let p5 = i32(r23_4) < i32(args.param_3);
                let rd29_1 = rd29 + 256u;
                let rd28_1 = rd28 + 256u;
                let t_11 = (((t_4 < t_3) & (rd29 < t_5)) & (t_9 < t_3)) & (t_10 < t_5);
                if !t_11 {
                    check((t_4 < t_3), 3u, t_4, 0u);
                    check((rd29 < t_5), 4u, rd29, 0u);
                    check((t_6 < t_3), 5u, t_6, 0u);
                    check((t_7 < t_5), 6u, t_7, 0u);
                    check((rd28 < t_3), 7u, rd28, 0u);
                    check((t_8 < t_5), 8u, t_8, 0u);
                    check((t_9 < t_3), 9u, t_9, 0u);
                    check((t_10 < t_5), 10u, t_10, 0u);
                }
                if !p5 {
                    f48 = f48_5;
                    break;
                }
                f48_4 = f48_5;
                r23_3 = r23_4;
                rd29 = rd29_1;
                rd28 = rd28_1;
            }
        }
    }
    sums[thread] = f48;
    workgroupBarrier();
    if thread <= 31u {
        let t_12 = thread + 32u;
        let t_13 = t_12 < 64u;
        sums[thread] = sums[select(0u, t_12, t_13)] + sums[thread];
        check(t_13, 11u, t_12, 0u);
    }
    workgroupBarrier();
    if thread <= 15u {
        let t_14 = thread + 16u;
        let t_15 = t_14 < 64u;
        sums[thread] = sums[select(0u, t_14, t_15)] + sums[thread];
        check(t_15, 12u, t_14, 0u);
    }
    workgroupBarrier();
    if thread <= 7u {
        let t_16 = thread + 8u;
        let t_17 = t_16 < 64u;
        sums[thread] = sums[select(0u, t_16, t_17)] + sums[thread];
        check(t_17, 13u, t_16, 0u);
    }
    workgroupBarrier();
    if thread <= 3u {
        let t_18 = thread + 4u;
        let t_19 = t_18 < 64u;
        sums[thread] = sums[select(0u, t_18, t_19)] + sums[thread];
        check(t_19, 14u, t_18, 0u);
    }
    workgroupBarrier();
    if thread <= 1u {
        let t_20 = thread + 2u;
        let t_21 = t_20 < 64u;
        sums[thread] = sums[select(0u, t_20, t_21)] + sums[thread];
        check(t_21, 15u, t_20, 0u);
    }
    workgroupBarrier();
    if thread <= 0u {
        let t_22 = thread + 1u;
        let t_23 = t_22 < 64u;
        sums[thread] = sums[select(0u, t_22, t_23)] + sums[thread];
        check(t_23, 16u, t_22, 0u);
    }
    workgroupBarrier();
    if thread == 0u {
        let t_24 = block_x < args.y_bytes / 4u;
        if t_24 { y[block_x] = sums[0]; }
        check(t_24, 17u, block_x, 0u);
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
