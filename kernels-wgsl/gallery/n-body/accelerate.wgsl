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
    start_budget(args.loop_budget, 1u);
    var budget_left = args.loop_budget;
    let r12 = (block_x << 7u) + thread;
    let t = u32(i32(r12) >> 31u);
    let t_1 = keep(0.0f);
    let t_2 = keep(0.0f);
    let t_3 = keep(0.0f);
    var f127: f32;
    var f126: f32;
    var f125: f32;
    if i32(args.param_2) < 1i {
        f127 = t_1;
        f126 = t_2;
        f125 = t_3;
    } else {
        let t_4 = args.stars_bytes / 16u;
        let t_5 = r12 < t_4;
        check(t_5, 1u, r12, 0u);
        let t_6 = stars[select(0u, r12, t_5)];
        let f24 = t_6.x;
        let f25 = t_6.y;
        let f26 = t_6.z;
        var f127_1 = keep(0.0f);
        var f126_1 = keep(0.0f);
        var f125_1 = keep(0.0f);
        var r27 = 0u;
        loop {
            if budget_left < 16u {
                check(false, 11u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let r18 = r27 + thread;
            let t_7 = r18 < t_4;
            check(t_7, 2u, r18, 0u);
            tile[thread] = stars[select(0u, r18, t_7)];
            workgroupBarrier();
            var f127_2 = f127_1;
            var f126_2 = f126_1;
            var f125_2 = f125_1;
            var r28 = 32u;
            var r29 = 0x10002000u;
            var t_8: f32;
            var t_9: f32;
            var t_10: f32;
            loop {
                if runaway(10u) {
                    break;
                }
                let t_11 = u32(i32(r29) >> 4u);
                let t_12 = t_11 + 0xfefffe00u;
                let t_13 = t_12 < 128u;
                check(t_13, 3u, t_12, 0u);
                let t_14 = tile[select(0u, t_12, t_13)];
                let t_15 = bitcast<f32>(f24);
                let t_16 = bitcast<f32>(t_14.x) - t_15;
                let t_17 = bitcast<f32>(f25);
                let t_18 = bitcast<f32>(t_14.y) - t_17;
                let t_19 = bitcast<f32>(f26);
                let t_20 = bitcast<f32>(t_14.z) - t_19;
                let t_21 = keep(1.0f / keep(sqrt(fma(t_20, t_20, fma(t_18, t_18, fma(t_16, t_16, 0.01f))))));
                let t_22 = t_21 * mul_rn(t_21, mul_rn(bitcast<f32>(t_14.w), t_21));
                let t_23 = t_11 + 0xfefffe01u;
                let t_24 = t_23 < 128u;
                check(t_24, 4u, t_23, 0u);
                let t_25 = tile[select(0u, t_23, t_24)];
                let t_26 = bitcast<f32>(t_25.x) - t_15;
                let t_27 = bitcast<f32>(t_25.y) - t_17;
                let t_28 = bitcast<f32>(t_25.z) - t_19;
                let t_29 = keep(1.0f / keep(sqrt(fma(t_28, t_28, fma(t_27, t_27, fma(t_26, t_26, 0.01f))))));
                let t_30 = t_29 * mul_rn(t_29, mul_rn(bitcast<f32>(t_25.w), t_29));
                let t_31 = t_11 + 0xfefffe02u;
                let t_32 = t_31 < 128u;
                check(t_32, 5u, t_31, 0u);
                let t_33 = tile[select(0u, t_31, t_32)];
                let t_34 = bitcast<f32>(t_33.x) - t_15;
                let t_35 = bitcast<f32>(t_33.y) - t_17;
                let t_36 = bitcast<f32>(t_33.z) - t_19;
                let t_37 = keep(1.0f / keep(sqrt(fma(t_36, t_36, fma(t_35, t_35, fma(t_34, t_34, 0.01f))))));
                let t_38 = t_37 * mul_rn(t_37, mul_rn(bitcast<f32>(t_33.w), t_37));
                let t_39 = t_11 + 0xfefffe03u;
                let t_40 = t_39 < 128u;
                check(t_40, 6u, t_39, 0u);
                let t_41 = tile[select(0u, t_39, t_40)];
                let t_42 = bitcast<f32>(t_41.x) - t_15;
                let t_43 = bitcast<f32>(t_41.y) - t_17;
                let t_44 = bitcast<f32>(t_41.z) - t_19;
                let t_45 = keep(1.0f / keep(sqrt(fma(t_44, t_44, fma(t_43, t_43, fma(t_42, t_42, 0.01f))))));
                let t_46 = t_45 * mul_rn(t_45, mul_rn(bitcast<f32>(t_41.w), t_45));
                t_8 = fma(t_42, t_46, fma(t_34, t_38, fma(t_26, t_30, fma(t_16, t_22, f127_2))));
                t_9 = fma(t_43, t_46, fma(t_35, t_38, fma(t_27, t_30, fma(t_18, t_22, f126_2))));
                t_10 = fma(t_44, t_46, fma(t_36, t_38, fma(t_28, t_30, fma(t_20, t_22, f125_2))));
                let r29_1 = r29 + 64u;
                let r28_1 = r28 + 64u;
                if r28_1 == 2080u {
                    break;
                }
                f127_2 = t_8;
                f126_2 = t_9;
                f125_2 = t_10;
                r28 = r28_1;
                r29 = r29_1;
            }
            workgroupBarrier();
            let r27_1 = r27 + 128u;
            if i32(r27_1) >= i32(args.param_2) {
                f127 = t_8;
                f126 = t_9;
                f125 = t_10;
                break;
            }
            f127_1 = t_8;
            f126_1 = t_9;
            f125_1 = t_10;
            r27 = r27_1;
        }
    }
    let t_47 = r12 << 4u;
    let t_48 = (t << 4u) + (r12 >> 28u);
    let t_49 = t_48 + 512u;
    let t_50 = r12 < args.velocities_bytes / 16u;
    check(t_50, 7u, r12, 0u);
    let t_51 = select(0u, r12, t_50) * 4u;
    let f112 = velocities[t_51 + 2u];
    let t_52 = fma(f126 * args.param_3, args.param_4, velocities[t_51 + 1u]);
    let t_53 = t_47 >> 3u;
    let t_54 = t_48 == 0u && t_53 < args.velocities_bytes / 8u;
    check(t_54, 8u, t_47, t_49);
    let t_55 = t_53 * 2u;
    if t_54 { velocities[t_55] = fma(f127 * args.param_3, args.param_4, velocities[t_51]); }
    if t_54 { velocities[t_55 + 1u] = t_52; }
    let t_56 = t_47 + 8u;
    let t_57 = u32(t_56 < 8u);
    let t_58 = t_56 >> 2u;
    let t_59 = t_48 + t_57 == 0u && t_58 < args.velocities_bytes / 4u;
    check(t_59, 9u, t_56, t_49 + t_57);
    if t_59 { velocities[t_58] = fma(f125 * args.param_3, args.param_4, f112); }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn start_budget(budget: u32, threads: u32) {
    turns_left = min(budget, 0xfffffffeu / threads) * threads + 1u;
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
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

var<private> turns_left: u32;

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
