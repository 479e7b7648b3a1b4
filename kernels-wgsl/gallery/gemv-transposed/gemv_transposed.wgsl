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
                    let t_1 = args.param_4 << 2u;
                    let t_2 = (u32(i32(args.param_4) >> 31u) << 2u) + (args.param_4 >> 30u);
                    var f29_2 = keep(0.0f);
                    var r22_1 = 0u;
                    var r21 = args.param_3 - r23;
                    var rd29 = r1 << 2u;
                    var rd29_1 = (u32(i32(r1) >> 31u) << 2u) + (r1 >> 30u) + 256u;
                    var rd28 = 0u;
                    var rd28_1 = 512u;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t_3 = args.x_bytes / 4u;
                        let t_4 = rd28_1 - 512u;
                        let t_5 = rd28 >> 2u;
                        let t_6 = t_4 == 0u && t_5 < t_3;
                        check(t_6, 1u, rd28, rd28_1);
                        let t_7 = args.a_bytes / 4u;
                        let t_8 = rd29 >> 2u;
                        let t_9 = rd29_1 - 256u == 0u && t_8 < t_7;
                        check(t_9, 2u, rd29, rd29_1);
                        let t_10 = fma(a[select(0u, t_8, t_9)], x[select(0u, t_5, t_6)], f29_2);
                        let t_11 = rd29 + t_1;
                        let t_12 = rd29_1 + t_2 + u32(t_11 < t_1);
                        let t_13 = rd28 + 4u;
                        let t_14 = u32(t_13 < 4u);
                        let t_15 = t_13 >> 2u;
                        let t_16 = t_4 + t_14 == 0u && t_15 < t_3;
                        check(t_16, 3u, t_13, rd28_1 + t_14);
                        let t_17 = t_11 >> 2u;
                        let t_18 = t_12 - 256u == 0u && t_17 < t_7;
                        check(t_18, 4u, t_11, t_12);
                        let t_19 = fma(a[select(0u, t_17, t_18)], x[select(0u, t_15, t_16)], t_10);
                        let t_20 = t_11 + t_1;
                        let t_21 = t_12 + t_2 + u32(t_20 < t_1);
                        let t_22 = rd28 + 8u;
                        let t_23 = u32(t_22 < 8u);
                        let t_24 = t_22 >> 2u;
                        let t_25 = t_4 + t_23 == 0u && t_24 < t_3;
                        check(t_25, 5u, t_22, rd28_1 + t_23);
                        let t_26 = t_20 >> 2u;
                        let t_27 = t_21 - 256u == 0u && t_26 < t_7;
                        check(t_27, 6u, t_20, t_21);
                        let t_28 = fma(a[select(0u, t_26, t_27)], x[select(0u, t_24, t_25)], t_19);
                        let t_29 = t_20 + t_1;
                        let t_30 = t_21 + t_2 + u32(t_29 < t_1);
                        let t_31 = t_29 + t_1;
                        let t_32 = t_30 + t_2 + u32(t_31 < t_1);
                        let t_33 = rd28 + 12u;
                        let t_34 = u32(t_33 < 12u);
                        let t_35 = t_33 >> 2u;
                        let t_36 = t_4 + t_34 == 0u && t_35 < t_3;
                        check(t_36, 7u, t_33, rd28_1 + t_34);
                        let t_37 = t_29 >> 2u;
                        let t_38 = t_30 - 256u == 0u && t_37 < t_7;
                        check(t_38, 8u, t_29, t_30);
                        let t_39 = fma(a[select(0u, t_37, t_38)], x[select(0u, t_35, t_36)], t_28);
                        let r22_2 = r22_1 + 4u;
                        let t_40 = rd28 + 16u;
                        let t_41 = rd28_1 + u32(t_40 < 16u);
                        let r21_1 = r21 - 4u;
                        if r21_1 == 0u {
                            f29_1 = t_39;
                            r22 = r22_2;
                            break;
                        }
                        f29_2 = t_39;
                        r22_1 = r22_2;
                        r21 = r21_1;
                        rd29 = t_31;
                        rd29_1 = t_32;
                        rd28 = t_40;
                        rd28_1 = t_41;
                    }
                }
                if r23 == 0u {
                    f29 = f29_1;
                } else {
                    let r19 = r22 * args.param_4 + r1;
                    let t_42 = args.param_4 << 2u;
                    let t_43 = (u32(i32(args.param_4) >> 31u) << 2u) + (args.param_4 >> 30u);
                    var f29_3 = f29_1;
                    var r23_1 = r23;
                    var rd31 = r22 << 2u;
                    var rd31_1 = (u32(i32(r22) >> 31u) << 2u) + (r22 >> 30u) + 512u;
                    var rd30 = r19 << 2u;
                    var rd30_1 = (u32(i32(r19) >> 31u) << 2u) + (r19 >> 30u) + 256u;
                    loop {
                        if runaway(13u) {
                            break;
                        }
                        let t_44 = rd31 >> 2u;
                        let t_45 = rd31_1 - 512u == 0u && t_44 < args.x_bytes / 4u;
                        check(t_45, 9u, rd31, rd31_1);
                        let t_46 = rd30 >> 2u;
                        let t_47 = rd30_1 - 256u == 0u && t_46 < args.a_bytes / 4u;
                        check(t_47, 10u, rd30, rd30_1);
                        let t_48 = fma(a[select(0u, t_46, t_47)], x[select(0u, t_44, t_45)], f29_3);
                        let t_49 = rd31 + 4u;
                        let t_50 = rd31_1 + u32(t_49 < 4u);
                        let t_51 = rd30 + t_42;
                        let t_52 = rd30_1 + t_43 + u32(t_51 < t_42);
                        let r23_2 = r23_1 - 1u;
                        if r23_2 == 0u {
                            f29 = t_48;
                            break;
                        }
                        f29_3 = t_48;
                        r23_1 = r23_2;
                        rd31 = t_49;
                        rd31_1 = t_50;
                        rd30 = t_51;
                        rd30_1 = t_52;
                    }
                }
            }
            let t_53 = r1 < args.y_bytes / 4u;
            check(t_53, 11u, r1, 0u);
            if t_53 { y[r1] = f29; }
        }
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
