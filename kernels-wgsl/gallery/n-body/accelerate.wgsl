struct Args {
    param_2: u32,
    param_3: f32,
    param_4: f32,
    loop_budget: u32,
    stars_bytes: u32,
    velocities_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> stars: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> velocities: array<f32>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> tile: array<vec4<u32>, 128>;

@compute @workgroup_size(128)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    var budget_left = args.loop_budget;
    let r12 = (block_x << 7u) + thread;
    let t = keep(0.0f);
    let t_1 = keep(0.0f);
    let t_2 = keep(0.0f);
    var f127: f32;
    var f126: f32;
    var f125: f32;
    if i32(args.param_2) < 1i {
        f127 = t;
        f126 = t_1;
        f125 = t_2;
    } else {
        let t_3 = args.stars_bytes / 16u;
        let t_4 = stars[r12];
        let f24 = t_4.x;
        let f25 = t_4.y;
        let f26 = t_4.z;
        check((r12 < t_3), 1u, r12, 0u);
        var f127_1 = keep(0.0f);
        var f126_1 = keep(0.0f);
        var f125_1 = keep(0.0f);
        var r27 = 0u;
        loop {
            if budget_left < 16u {
                check(false, 6u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let r18 = r27 + thread;
            tile[thread] = stars[r18];
            workgroupBarrier();
            check((r18 < t_3), 2u, r18, 0u);
            var f127_2 = f127_1;
            var f126_2 = f126_1;
            var f125_2 = f125_1;
            var r28 = 32u;
            var r29 = 0x10002000u;
            var f127_3: f32;
            var f126_3: f32;
            var f125_3: f32;
            loop {
                let r29_1 = r29 >> 4u;
                let t_5 = tile[r29_1 + 0xfefffe00u];
                let t_6 = bitcast<f32>(f24);
                let f36 = bitcast<f32>(t_5.x) - t_6;
                let t_7 = bitcast<f32>(f25);
                let f37 = bitcast<f32>(t_5.y) - t_7;
                let t_8 = bitcast<f32>(f26);
                let f38 = bitcast<f32>(t_5.z) - t_8;
                let t_9 = keep(1.0f / keep(sqrt(fma(f38, f38, fma(f37, f37, fma(f36, f36, 0.01f))))));
                let f45 = t_9 * mul_rn(t_9, mul_rn(bitcast<f32>(t_5.w), t_9));
                let t_10 = tile[r29_1 + 0xfefffe01u];
                let f57 = bitcast<f32>(t_10.x) - t_6;
                let f58 = bitcast<f32>(t_10.y) - t_7;
                let f59 = bitcast<f32>(t_10.z) - t_8;
                let t_11 = keep(1.0f / keep(sqrt(fma(f59, f59, fma(f58, f58, fma(f57, f57, 0.01f))))));
                let f66 = t_11 * mul_rn(t_11, mul_rn(bitcast<f32>(t_10.w), t_11));
                let t_12 = tile[r29_1 + 0xfefffe02u];
                let f78 = bitcast<f32>(t_12.x) - t_6;
                let f79 = bitcast<f32>(t_12.y) - t_7;
                let f80 = bitcast<f32>(t_12.z) - t_8;
                let t_13 = keep(1.0f / keep(sqrt(fma(f80, f80, fma(f79, f79, fma(f78, f78, 0.01f))))));
                let f87 = t_13 * mul_rn(t_13, mul_rn(bitcast<f32>(t_12.w), t_13));
                let t_14 = tile[r29_1 + 0xfefffe03u];
                let f99 = bitcast<f32>(t_14.x) - t_6;
                let f100 = bitcast<f32>(t_14.y) - t_7;
                let f101 = bitcast<f32>(t_14.z) - t_8;
                let t_15 = keep(1.0f / keep(sqrt(fma(f101, f101, fma(f100, f100, fma(f99, f99, 0.01f))))));
                let f108 = t_15 * mul_rn(t_15, mul_rn(bitcast<f32>(t_14.w), t_15));
                f127_3 = fma(f99, f108, fma(f78, f87, fma(f57, f66, fma(f36, f45, f127_2))));
                f126_3 = fma(f100, f108, fma(f79, f87, fma(f58, f66, fma(f37, f45, f126_2))));
                f125_3 = fma(f101, f108, fma(f80, f87, fma(f59, f66, fma(f38, f45, f125_2))));
                let r29_2 = r29 + 64u;
                let r28_1 = r28 + 64u;
                if r28_1 == 2080u {
                    break;
                }
                f127_2 = f127_3;
                f126_2 = f126_3;
                f125_2 = f125_3;
                r28 = r28_1;
                r29 = r29_2;
            }
            workgroupBarrier();
            let r27_1 = r27 + 128u;
            if i32(r27_1) >= i32(args.param_2) {
                f127 = f127_3;
                f126 = f126_3;
                f125 = f125_3;
                break;
            }
            f127_1 = f127_3;
            f126_1 = f126_3;
            f125_1 = f125_3;
            r27 = r27_1;
        }
    }
    let t_16 = args.velocities_bytes / 16u;
    let rd10 = r12 * 4u;
    let t_17 = rd10 + 1u;
    let t_18 = rd10 + 2u;
    let f112 = velocities[t_18];
    let f118 = fma(f126 * args.param_3, args.param_4, velocities[t_17]);
    let t_19 = args.velocities_bytes / 8u;
    let rd10_1 = r12 * 2u;
    let t_20 = rd10_1 < t_19;
    if t_20 { velocities[rd10] = fma(f127 * args.param_3, args.param_4, velocities[rd10]); }
    if t_20 { velocities[t_17] = f118; }
    let t_21 = args.velocities_bytes / 4u;
    let t_22 = t_18 < t_21;
    if t_22 { velocities[t_18] = fma(f125 * args.param_3, args.param_4, f112); }
    if !(((r12 < t_16) & t_20) & t_22) {
        check((r12 < t_16), 3u, r12, 0u);
        check((rd10_1 < t_19), 4u, rd10_1, 0u);
        check((t_18 < t_21), 5u, t_18, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

// a * b, in a form that costs the same but that a driver cannot regroup with another product.
fn mul_rn(a: f32, b: f32) -> f32 {
    return fma(a, b, bitcast<f32>(0x80000000u ^ opaque_zero()));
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

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
