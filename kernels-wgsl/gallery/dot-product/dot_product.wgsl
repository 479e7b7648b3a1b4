struct Args {
    param_4: u32,
    grid_x: u32,
    b_bytes: u32,
    a_bytes: u32,
    parts_bytes: u32,
    result_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> parts: array<u32>;
@group(0) @binding(4) var<storage, read_write> result: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> sums: array<u32, 256>;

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
    let r13 = (block_x << 8u) + thread;
    var f35: u32;
    if i32(r13) >= i32(args.param_4) {
        f35 = 0u;
    } else {
        let r4 = args.grid_x << 8u;
        var r13_1 = r13;
        var f35_1 = keep(0.0f);
        loop {
            if runaway(13u) {
                break;
            }
            let t = args.b_bytes / 4u;
            let t_1 = args.a_bytes / 4u;
            let f35_2 = fma(a[r13_1], b[r13_1], f35_1);
            let f35_3 = bitcast<u32>(f35_2);
            let r13_2 = r13_1 + r4;
            let p2 = i32(r13_2) < i32(args.param_4);
            if !((r13_1 < t) & (r13_1 < t_1)) {
                check((r13_1 < t), 1u, r13_1, 0u);
                check((r13_1 < t_1), 2u, r13_1, 0u);
            }
            if !p2 {
                f35 = f35_3;
                break;
            }
            r13_1 = r13_2;
            f35_1 = f35_2;
        }
    }
    sums[thread] = f35;
    workgroupBarrier();
    if thread <= 127u {
        let t_2 = thread + 128u;
        let t_3 = t_2 < 256u;
        let f10 = bitcast<u32>(bitcast<f32>(sums[select(0u, t_2, t_3)]) + bitcast<f32>(sums[thread]));
        sums[thread] = f10;
        check(t_3, 3u, t_2, 0u);
    }
    workgroupBarrier();
    if thread <= 63u {
        let t_4 = thread + 64u;
        let t_5 = t_4 < 256u;
        let f13 = bitcast<u32>(bitcast<f32>(sums[select(0u, t_4, t_5)]) + bitcast<f32>(sums[thread]));
        sums[thread] = f13;
        check(t_5, 4u, t_4, 0u);
    }
    workgroupBarrier();
    if thread <= 31u {
        let t_6 = thread + 32u;
        let t_7 = t_6 < 256u;
        let f16_1 = bitcast<u32>(bitcast<f32>(sums[select(0u, t_6, t_7)]) + bitcast<f32>(sums[thread]));
        sums[thread] = f16_1;
        check(t_7, 5u, t_6, 0u);
    }
    workgroupBarrier();
    if thread <= 15u {
        let t_8 = thread + 16u;
        let t_9 = t_8 < 256u;
        let f19 = bitcast<u32>(bitcast<f32>(sums[select(0u, t_8, t_9)]) + bitcast<f32>(sums[thread]));
        sums[thread] = f19;
        check(t_9, 6u, t_8, 0u);
    }
    workgroupBarrier();
    if thread <= 7u {
        let t_10 = thread + 8u;
        let t_11 = t_10 < 256u;
        let f22 = bitcast<u32>(bitcast<f32>(sums[select(0u, t_10, t_11)]) + bitcast<f32>(sums[thread]));
        sums[thread] = f22;
        check(t_11, 7u, t_10, 0u);
    }
    workgroupBarrier();
    if thread <= 3u {
        let t_12 = thread + 4u;
        let t_13 = t_12 < 256u;
        let f25 = bitcast<u32>(bitcast<f32>(sums[select(0u, t_12, t_13)]) + bitcast<f32>(sums[thread]));
        sums[thread] = f25;
        check(t_13, 8u, t_12, 0u);
    }
    workgroupBarrier();
    if thread <= 1u {
        let t_14 = thread + 2u;
        let t_15 = t_14 < 256u;
        let f28 = bitcast<u32>(bitcast<f32>(sums[select(0u, t_14, t_15)]) + bitcast<f32>(sums[thread]));
        sums[thread] = f28;
        check(t_15, 9u, t_14, 0u);
    }
    workgroupBarrier();
    if thread <= 0u {
        let t_16 = thread + 1u;
        let t_17 = t_16 < 256u;
        let f31 = bitcast<u32>(bitcast<f32>(sums[select(0u, t_16, t_17)]) + bitcast<f32>(sums[thread]));
        sums[thread] = f31;
        check(t_17, 10u, t_16, 0u);
    }
    workgroupBarrier();
    if thread == 0u {
        let f32_1 = sums[0];
        let t_18 = args.parts_bytes / 4u;
        let t_19 = block_x < t_18;
        if t_19 { parts[block_x] = f32_1; }
        let t_20 = args.result_bytes / 4u;
        let t_21 = t_20 > 0u;
        if t_21 { atomic_add_f32_native_result(0u, f32_1); }
        if !(t_19 & t_21) {
            check((block_x < t_18), 11u, block_x, 0u);
            check((t_20 > 0u), 12u, 0u, 0u);
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_budget();
}

fn atomic_add_f32_native_result(index: u32, x: u32) -> u32 {
    var old = atomicLoad(&result[index]);
    loop {
        let seen = atomicCompareExchangeWeak(&result[index], old, atomic_add_f32_native(old, x));
        if seen.exchanged {
            break;
        }
        old = seen.old_value;
    }
    return old;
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

fn atomic_add_f32_native(old: u32, x: u32) -> u32 {
    return bitcast<u32>(bitcast<f32>(old) + keep(bitcast<f32>(x)));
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
