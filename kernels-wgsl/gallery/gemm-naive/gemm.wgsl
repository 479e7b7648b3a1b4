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
    if !(i32(r1) >= i32(args.param_3) || i32(r2) >= i32(args.param_3)) {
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
                let t_1 = r3 << 2u;
                let t_2 = (u32(i32(r3) >> 31u) << 2u) + (r3 >> 30u);
                let t_3 = args.param_3 << 2u;
                let t_4 = (u32(i32(args.param_3) >> 31u) << 2u) + (args.param_3 >> 30u);
                var f29_2 = keep(0.0f);
                var r28_1 = 0u;
                var r27 = args.param_3 - r29;
                var rd30 = r1 << 2u;
                var rd30_1 = (u32(i32(r1) >> 31u) << 2u) + (r1 >> 30u) + 512u;
                var rd31 = 0u;
                var rd31_1 = 256u;
                loop {
                    if runaway(12u) {
                        break;
                    }
                    let t_5 = rd31 + t_1;
                    let t_6 = rd31_1 + t_2 + u32(t_5 < t_1);
                    let t_7 = args.b_bytes / 4u;
                    let t_8 = rd30 >> 2u;
                    let t_9 = rd30_1 - 512u == 0u && t_8 < t_7;
                    check(t_9, 1u, rd30, rd30_1);
                    let t_10 = args.a_bytes / 4u;
                    let t_11 = t_6 - 256u;
                    let t_12 = t_5 >> 2u;
                    let t_13 = t_11 == 0u && t_12 < t_10;
                    check(t_13, 2u, t_5, t_6);
                    let t_14 = fma(a[select(0u, t_12, t_13)], b[select(0u, t_8, t_9)], f29_2);
                    let t_15 = rd30 + t_3;
                    let t_16 = rd30_1 + t_4 + u32(t_15 < t_3);
                    let t_17 = t_15 >> 2u;
                    let t_18 = t_16 - 512u == 0u && t_17 < t_7;
                    check(t_18, 3u, t_15, t_16);
                    let t_19 = t_5 + 4u;
                    let t_20 = u32(t_19 < 4u);
                    let t_21 = t_19 >> 2u;
                    let t_22 = t_11 + t_20 == 0u && t_21 < t_10;
                    check(t_22, 4u, t_19, t_6 + t_20);
                    let t_23 = fma(a[select(0u, t_21, t_22)], b[select(0u, t_17, t_18)], t_14);
                    let t_24 = t_15 + t_3;
                    let t_25 = t_16 + t_4 + u32(t_24 < t_3);
                    let t_26 = t_24 >> 2u;
                    let t_27 = t_25 - 512u == 0u && t_26 < t_7;
                    check(t_27, 5u, t_24, t_25);
                    let t_28 = t_5 + 8u;
                    let t_29 = u32(t_28 < 8u);
                    let t_30 = t_28 >> 2u;
                    let t_31 = t_11 + t_29 == 0u && t_30 < t_10;
                    check(t_31, 6u, t_28, t_6 + t_29);
                    let t_32 = fma(a[select(0u, t_30, t_31)], b[select(0u, t_26, t_27)], t_23);
                    let t_33 = t_24 + t_3;
                    let t_34 = t_25 + t_4 + u32(t_33 < t_3);
                    let t_35 = t_33 + t_3;
                    let t_36 = t_34 + t_4 + u32(t_35 < t_3);
                    let t_37 = t_33 >> 2u;
                    let t_38 = t_34 - 512u == 0u && t_37 < t_7;
                    check(t_38, 7u, t_33, t_34);
                    let t_39 = t_5 + 12u;
                    let t_40 = u32(t_39 < 12u);
                    let t_41 = t_39 >> 2u;
                    let t_42 = t_11 + t_40 == 0u && t_41 < t_10;
                    check(t_42, 8u, t_39, t_6 + t_40);
                    let t_43 = fma(a[select(0u, t_41, t_42)], b[select(0u, t_37, t_38)], t_32);
                    let r28_2 = r28_1 + 4u;
                    let t_44 = rd31 + 16u;
                    let t_45 = rd31_1 + u32(t_44 < 16u);
                    let r27_1 = r27 - 4u;
                    if r27_1 == 0u {
                        f29_1 = t_43;
                        r28 = r28_2;
                        break;
                    }
                    f29_2 = t_43;
                    r28_1 = r28_2;
                    r27 = r27_1;
                    rd30 = t_35;
                    rd30_1 = t_36;
                    rd31 = t_44;
                    rd31_1 = t_45;
                }
            }
            if r29 == 0u {
                f29 = f29_1;
            } else {
                let r23 = r28 * args.param_3 + r1;
                let t_46 = args.param_3 << 2u;
                let t_47 = (u32(i32(args.param_3) >> 31u) << 2u) + (args.param_3 >> 30u);
                let r24 = r28 + r3;
                var f29_3 = f29_1;
                var r29_1 = r29;
                var rd33 = r23 << 2u;
                var rd33_1 = (u32(i32(r23) >> 31u) << 2u) + (r23 >> 30u) + 512u;
                var rd32 = r24 << 2u;
                var rd32_1 = (u32(i32(r24) >> 31u) << 2u) + (r24 >> 30u) + 256u;
                loop {
                    if runaway(13u) {
                        break;
                    }
                    let t_48 = rd33 >> 2u;
                    let t_49 = rd33_1 - 512u == 0u && t_48 < args.b_bytes / 4u;
                    check(t_49, 9u, rd33, rd33_1);
                    let t_50 = rd32 >> 2u;
                    let t_51 = rd32_1 - 256u == 0u && t_50 < args.a_bytes / 4u;
                    check(t_51, 10u, rd32, rd32_1);
                    let t_52 = fma(a[select(0u, t_50, t_51)], b[select(0u, t_48, t_49)], f29_3);
                    let t_53 = rd33 + t_46;
                    let t_54 = rd33_1 + t_47 + u32(t_53 < t_46);
                    let t_55 = rd32 + 4u;
                    let t_56 = rd32_1 + u32(t_55 < 4u);
                    let r29_2 = r29_1 - 1u;
                    if r29_2 == 0u {
                        f29 = t_52;
                        break;
                    }
                    f29_3 = t_52;
                    r29_1 = r29_2;
                    rd33 = t_53;
                    rd33_1 = t_54;
                    rd32 = t_55;
                    rd32_1 = t_56;
                }
            }
        }
        let r25 = r3 + r1;
        let t_57 = r25 < args.c_bytes / 4u;
        check(t_57, 11u, r25, 0u);
        if t_57 { c[r25] = f29; }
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
