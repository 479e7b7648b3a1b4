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
            let t = r13_1 < args.b_bytes / 4u;
            check(t, 1u, r13_1, 0u);
            let t_1 = r13_1 < args.a_bytes / 4u;
            check(t_1, 2u, r13_1, 0u);
            let t_2 = fma(a[select(0u, r13_1, t_1)], b[select(0u, r13_1, t)], f35_1);
            let f35_2 = bitcast<u32>(t_2);
            let r13_2 = r13_1 + r4;
            if i32(r13_2) >= i32(args.param_4) {
                f35 = f35_2;
                break;
            }
            r13_1 = r13_2;
            f35_1 = t_2;
        }
    }
    sums[thread] = f35;
    workgroupBarrier();
    if thread <= 127u {
        let t_3 = thread + 128u;
        let t_4 = t_3 < 256u;
        check(t_4, 3u, t_3, 0u);
        let t_5 = keep(bitcast<f32>(sums[thread]));
        sums[thread] = bitcast<u32>(keep(bitcast<f32>(sums[select(0u, t_3, t_4)])) + t_5);
    }
    workgroupBarrier();
    if thread <= 63u {
        let t_6 = thread + 64u;
        let t_7 = t_6 < 256u;
        check(t_7, 4u, t_6, 0u);
        let t_8 = keep(bitcast<f32>(sums[thread]));
        sums[thread] = bitcast<u32>(keep(bitcast<f32>(sums[select(0u, t_6, t_7)])) + t_8);
    }
    workgroupBarrier();
    if thread <= 31u {
        let t_9 = thread + 32u;
        let t_10 = t_9 < 256u;
        check(t_10, 5u, t_9, 0u);
        let t_11 = keep(bitcast<f32>(sums[thread]));
        sums[thread] = bitcast<u32>(keep(bitcast<f32>(sums[select(0u, t_9, t_10)])) + t_11);
    }
    workgroupBarrier();
    if thread <= 15u {
        let t_12 = thread + 16u;
        let t_13 = t_12 < 256u;
        check(t_13, 6u, t_12, 0u);
        let t_14 = keep(bitcast<f32>(sums[thread]));
        sums[thread] = bitcast<u32>(keep(bitcast<f32>(sums[select(0u, t_12, t_13)])) + t_14);
    }
    workgroupBarrier();
    if thread <= 7u {
        let t_15 = thread + 8u;
        let t_16 = t_15 < 256u;
        check(t_16, 7u, t_15, 0u);
        let t_17 = keep(bitcast<f32>(sums[thread]));
        sums[thread] = bitcast<u32>(keep(bitcast<f32>(sums[select(0u, t_15, t_16)])) + t_17);
    }
    workgroupBarrier();
    if thread <= 3u {
        let t_18 = thread + 4u;
        let t_19 = t_18 < 256u;
        check(t_19, 8u, t_18, 0u);
        let t_20 = keep(bitcast<f32>(sums[thread]));
        sums[thread] = bitcast<u32>(keep(bitcast<f32>(sums[select(0u, t_18, t_19)])) + t_20);
    }
    workgroupBarrier();
    if thread <= 1u {
        let t_21 = thread + 2u;
        let t_22 = t_21 < 256u;
        check(t_22, 9u, t_21, 0u);
        let t_23 = keep(bitcast<f32>(sums[thread]));
        sums[thread] = bitcast<u32>(keep(bitcast<f32>(sums[select(0u, t_21, t_22)])) + t_23);
    }
    workgroupBarrier();
    if thread <= 0u {
        let t_24 = thread + 1u;
        let t_25 = t_24 < 256u;
        check(t_25, 10u, t_24, 0u);
        let t_26 = keep(bitcast<f32>(sums[thread]));
        sums[thread] = bitcast<u32>(keep(bitcast<f32>(sums[select(0u, t_24, t_25)])) + t_26);
    }
    workgroupBarrier();
    if thread == 0u {
        let f32_1 = sums[0];
        let t_27 = block_x < args.parts_bytes / 4u;
        check(t_27, 11u, block_x, 0u);
        if t_27 { parts[block_x] = f32_1; }
        let t_28 = args.result_bytes / 4u > 0u;
        check(t_28, 12u, 0u, 0u);
        if t_28 { atomic_add_f32_native_result(0u, f32_1); }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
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
    turns_left = min(budget, 0xfffffffeu / threads) * threads + 1u;
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
}

// Counts a turn of a loop. Now and then it also looks whether the launch has faulted already.
fn runaway(site: u32) -> bool {
    turns_left--;
    if turns_left % 1024u != 0u {
        return false;
    }
    let spent = turns_left == 0u || first_fault.x != 0u || atomicLoad(&report[0]) != 0u;
    check(turns_left != 0u, site, 0u, 0u);
    turns_left = select(turns_left, 1u, spent);
    return spent;
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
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

fn atomic_add_f32_native(old: u32, x: u32) -> u32 {
    return bitcast<u32>(bitcast<f32>(old) + keep(bitcast<f32>(x)));
}

var<private> turns_left: u32;

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
