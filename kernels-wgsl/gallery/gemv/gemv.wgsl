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
            let r17 = block_x * args.param_3 + thread;
            var f48_2 = keep(0.0f);
            var r22_1 = r22;
            var r23_1 = thread;
            var rd27 = thread << 2u;
            var rd27_1 = (thread >> 30u) + 512u;
            var rd26 = r17 << 2u;
            var rd26_1 = (u32(i32(r17) >> 31u) << 2u) + (r17 >> 30u) + 256u;
            loop {
                if runaway(18u) {
                    break;
                }
                let t_1 = rd27 >> 2u;
                let t_2 = rd27_1 - 512u == 0u && t_1 < args.x_bytes / 4u;
                check(t_2, 1u, rd27, rd27_1);
                let t_3 = rd26 >> 2u;
                let t_4 = rd26_1 - 256u == 0u && t_3 < args.a_bytes / 4u;
                check(t_4, 2u, rd26, rd26_1);
                let t_5 = fma(a[select(0u, t_3, t_4)], x[select(0u, t_1, t_2)], f48_2);
                let r23_2 = r23_1 + 64u;
                let t_6 = rd27 + 256u;
                let t_7 = rd27_1 + u32(t_6 < 256u);
                let t_8 = rd26 + 256u;
                let t_9 = rd26_1 + u32(t_8 < 256u);
                let r22_2 = r22_1 - 1u;
                if r22_2 == 0u {
                    f48_1 = t_5;
                    r23 = r23_2;
                    break;
                }
                f48_2 = t_5;
                r22_1 = r22_2;
                r23_1 = r23_2;
                rd27 = t_6;
                rd27_1 = t_7;
                rd26 = t_8;
                rd26_1 = t_9;
            }
        }
        if r3 < 192u {
            f48 = f48_1;
        } else {
            let r18 = block_x * args.param_3 + r23;
            let t_10 = (r23 << 2u) + 512u;
            let t_11 = u32(t_10 < 512u);
            var f48_3 = f48_1;
            var r23_3 = r23;
            var rd29 = r18 << 2u;
            var rd29_1 = (u32(i32(r18) >> 31u) << 2u) + (r18 >> 30u) + 256u;
            var rd28 = t_10;
            var rd28_1 = (u32(i32(r23) >> 31u) << 2u) + (r23 >> 30u) + 512u + t_11;
            loop {
                if runaway(19u) {
                    break;
                }
                let t_12 = rd28 - 512u;
                let t_13 = rd28_1 - 1u;
                let t_14 = u32(t_12 < 0xfffffe00u);
                let t_15 = args.x_bytes / 4u;
                let t_16 = rd28_1 - 513u;
                let t_17 = t_12 >> 2u;
                let t_18 = t_16 + t_14 == 0u && t_17 < t_15;
                check(t_18, 3u, t_12, t_13 + t_14);
                let t_19 = args.a_bytes / 4u;
                let t_20 = rd29_1 - 256u;
                let t_21 = rd29 >> 2u;
                let t_22 = t_20 == 0u && t_21 < t_19;
                check(t_22, 4u, rd29, rd29_1);
                let t_23 = fma(a[select(0u, t_21, t_22)], x[select(0u, t_17, t_18)], f48_3);
                let t_24 = rd28 - 256u;
                let t_25 = u32(t_24 < 0xffffff00u);
                let t_26 = t_24 >> 2u;
                let t_27 = t_16 + t_25 == 0u && t_26 < t_15;
                check(t_27, 5u, t_24, t_13 + t_25);
                let t_28 = rd29 + 256u;
                let t_29 = u32(t_28 < 256u);
                let t_30 = t_28 >> 2u;
                let t_31 = t_20 + t_29 == 0u && t_30 < t_19;
                check(t_31, 6u, t_28, rd29_1 + t_29);
                let t_32 = fma(a[select(0u, t_30, t_31)], x[select(0u, t_26, t_27)], t_23);
                let t_33 = rd28_1 - 512u;
                let t_34 = rd28 >> 2u;
                let t_35 = t_33 == 0u && t_34 < t_15;
                check(t_35, 7u, rd28, rd28_1);
                let t_36 = rd29 + 512u;
                let t_37 = u32(t_36 < 512u);
                let t_38 = t_36 >> 2u;
                let t_39 = t_20 + t_37 == 0u && t_38 < t_19;
                check(t_39, 8u, t_36, rd29_1 + t_37);
                let t_40 = fma(a[select(0u, t_38, t_39)], x[select(0u, t_34, t_35)], t_32);
                let t_41 = rd28 + 256u;
                let t_42 = u32(t_41 < 256u);
                let t_43 = t_41 >> 2u;
                let t_44 = t_33 + t_42 == 0u && t_43 < t_15;
                check(t_44, 9u, t_41, rd28_1 + t_42);
                let t_45 = rd29 + 768u;
                let t_46 = u32(t_45 < 768u);
                let t_47 = t_45 >> 2u;
                let t_48 = t_20 + t_46 == 0u && t_47 < t_19;
                check(t_48, 10u, t_45, rd29_1 + t_46);
                let t_49 = fma(a[select(0u, t_47, t_48)], x[select(0u, t_43, t_44)], t_40);
                let t_50 = rd29 + 1024u;
                let t_51 = rd29_1 + u32(t_50 < 1024u);
                let t_52 = rd28 + 1024u;
                let t_53 = rd28_1 + u32(t_52 < 1024u);
                let r23_4 = r23_3 + 256u;
                if i32(r23_4) >= i32(args.param_3) {
                    f48 = t_49;
                    break;
                }
                f48_3 = t_49;
                r23_3 = r23_4;
                rd29 = t_50;
                rd29_1 = t_51;
                rd28 = t_52;
                rd28_1 = t_53;
            }
        }
    }
    sums[thread] = f48;
    workgroupBarrier();
    if thread <= 31u {
        let t_54 = thread + 32u;
        let t_55 = t_54 < 64u;
        check(t_55, 11u, t_54, 0u);
        sums[thread] = keep(sums[select(0u, t_54, t_55)]) + keep(sums[thread]);
    }
    workgroupBarrier();
    if thread <= 15u {
        let t_56 = thread + 16u;
        let t_57 = t_56 < 64u;
        check(t_57, 12u, t_56, 0u);
        sums[thread] = keep(sums[select(0u, t_56, t_57)]) + keep(sums[thread]);
    }
    workgroupBarrier();
    if thread <= 7u {
        let t_58 = thread + 8u;
        let t_59 = t_58 < 64u;
        check(t_59, 13u, t_58, 0u);
        sums[thread] = keep(sums[select(0u, t_58, t_59)]) + keep(sums[thread]);
    }
    workgroupBarrier();
    if thread <= 3u {
        let t_60 = thread + 4u;
        let t_61 = t_60 < 64u;
        check(t_61, 14u, t_60, 0u);
        sums[thread] = keep(sums[select(0u, t_60, t_61)]) + keep(sums[thread]);
    }
    workgroupBarrier();
    if thread <= 1u {
        let t_62 = thread + 2u;
        let t_63 = t_62 < 64u;
        check(t_63, 15u, t_62, 0u);
        sums[thread] = keep(sums[select(0u, t_62, t_63)]) + keep(sums[thread]);
    }
    workgroupBarrier();
    if thread <= 0u {
        let t_64 = thread + 1u;
        let t_65 = t_64 < 64u;
        check(t_65, 16u, t_64, 0u);
        sums[thread] = keep(sums[select(0u, t_64, t_65)]) + keep(sums[thread]);
    }
    workgroupBarrier();
    if thread == 0u {
        let t_66 = block_x < args.y_bytes / 4u;
        check(t_66, 17u, block_x, 0u);
        if t_66 { y[block_x] = sums[0]; }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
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

var<private> turns_left: u32;

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
