struct Args {
    param_3: u32,
    b_bytes: u32,
    a_bytes: u32,
    c_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> c: array<f32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    start_budget(args.loop_budget, 1u);
    let r1 = block_x * 16u + thread % 16u;
    let r2 = block_y * 16u + thread / 16u;
    if !((i32(r1) >= i32(args.param_3)) | (i32(r2) >= i32(args.param_3))) {
        let r3 = r2 * args.param_3;
        var f29: f32;
        if i32(args.param_3) < 1i {
            f29 = 0.0f;
        } else {
            let r29 = args.param_3 & 3u;
            let t = keep(0.0f);
            var f29_1: f32;
            var r28: u32;
            if args.param_3 - 1u < 3u {
                f29_1 = t;
                r28 = 0u;
            } else {
                var f29_2 = keep(0.0f);
                var r28_1 = 0u;
                var r27 = args.param_3 - r29;
                var rd31 = 0u;
                var rd30 = r1;
                loop {
                    if runaway(12u) {
                        break;
                    }
                    let t_1 = args.b_bytes / 4u;
                    let t_2 = args.a_bytes / 4u;
                    let rd21 = rd31 + r3;
                    let rd22 = rd30 + args.param_3;
                    let t_3 = rd21 + 1u;
                    let f17 = fma(a[t_3], b[rd22], fma(a[rd21], b[rd30], f29_2));
                    let rd23 = rd22 + args.param_3;
                    let t_4 = rd21 + 2u;
                    let rd24 = rd23 + args.param_3;
                    let t_5 = rd21 + 3u;
                    let f29_3 = fma(a[t_5], b[rd24], fma(a[t_4], b[rd23], f17));
                    let r28_2 = r28_1 + 4u;
                    let r27_1 = r27 - 4u;
                    let p6 = r27_1 != 0u;
                    let rd31_1 = rd31 + 4u;
                    let rd30_1 = rd24 + args.param_3;
                    let t_6 = (((rd30 < t_1) & (rd21 < t_2)) & (rd22 < t_1)) & (rd23 < t_1);
                    if !((t_6 & (rd24 < t_1)) & (t_5 < t_2)) {
                        check((rd30 < t_1), 1u, rd30, 0u);
                        check((rd21 < t_2), 2u, rd21, 0u);
                        check((rd22 < t_1), 3u, rd22, 0u);
                        check((t_3 < t_2), 4u, t_3, 0u);
                        check((rd23 < t_1), 5u, rd23, 0u);
                        check((t_4 < t_2), 6u, t_4, 0u);
                        check((rd24 < t_1), 7u, rd24, 0u);
                        check((t_5 < t_2), 8u, t_5, 0u);
                    }
                    if !p6 {
                        f29_1 = f29_3;
                        r28 = r28_2;
                        break;
                    }
                    f29_2 = f29_3;
                    r28_1 = r28_2;
                    r27 = r27_1;
                    rd31 = rd31_1;
                    rd30 = rd30_1;
                }
            }
            if r29 == 0u {
                f29 = f29_1;
            } else {
                var f29_4 = f29_1;
                var r29_1 = r29;
                var rd32 = r28 + r3;
                var rd33 = r28 * args.param_3 + r1;
                loop {
                    if runaway(13u) {
                        break;
                    }
                    let t_7 = args.b_bytes / 4u;
                    let t_8 = args.a_bytes / 4u;
                    let f29_5 = fma(a[rd32], b[rd33], f29_4);
                    let r29_2 = r29_1 - 1u;
                    let p8 = r29_2 != 0u;
                    let rd32_1 = rd32 + 1u;
                    let rd33_1 = rd33 + args.param_3;
                    if !((rd33 < t_7) & (rd32 < t_8)) {
                        check((rd33 < t_7), 9u, rd33, 0u);
                        check((rd32 < t_8), 10u, rd32, 0u);
                    }
                    if !p8 {
                        f29 = f29_5;
                        break;
                    }
                    f29_4 = f29_5;
                    r29_1 = r29_2;
                    rd32 = rd32_1;
                    rd33 = rd33_1;
                }
            }
        }
        let r25 = r3 + r1;
        let t_9 = r25 < args.c_bytes / 4u;
        if t_9 { c[r25] = f29; }
        check(t_9, 11u, r25, 0u);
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
