struct Args {
    param_3: u32,
    x_bytes: u32,
    a_bytes: u32,
    y_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    grid_x: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<u32>;
@group(0) @binding(2) var<storage, read> x: array<u32>;
@group(0) @binding(3) var<storage, read_write> y: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x * 8u + invocation / 32u;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation % 32u;
    start_budget(args.loop_budget, 1u);
    if block_x < args.grid_x {
        let r1 = block_x * 32u + thread;
        if i32(r1) < i32(args.param_3) {
            let r2 = u32(i32(args.param_3 + (u32(i32(args.param_3) >> 31u) >> 30u)) >> 2u);
            var r56: u32;
            if i32(args.param_3) < 4i {
                r56 = 0u;
            } else {
                let r55 = r2 & 3u;
                var r56_1: u32;
                var r52: u32;
                if r2 - 1u < 3u {
                    r56_1 = 0u;
                    r52 = 0u;
                } else {
                    let r33 = r2 * r1;
                    var r56_2 = 0u;
                    var r52_1 = 0u;
                    var r50 = r2 - r55;
                    var rd24 = r33 << 2u;
                    var rd24_1 = (u32(i32(r33) >> 31u) << 2u) + (r33 >> 30u) + 256u;
                    var rd23 = 0u;
                    var rd23_1 = 512u;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t = rd23 + 12u;
                        let t_1 = u32(t < 12u);
                        let t_2 = args.x_bytes / 4u;
                        let t_3 = rd23_1 - 512u;
                        let t_4 = t >> 2u;
                        let t_5 = t_3 + t_1 == 0u && t_4 < t_2;
                        check(t_5, 1u, t, rd23_1 + t_1);
                        let r34 = x[select(0u, t_4, t_5)];
                        let t_6 = rd24 + 12u;
                        let t_7 = u32(t_6 < 12u);
                        let t_8 = args.a_bytes / 4u;
                        let t_9 = rd24_1 - 256u;
                        let t_10 = t_6 >> 2u;
                        let t_11 = t_9 + t_7 == 0u && t_10 < t_8;
                        check(t_11, 2u, t_6, rd24_1 + t_7);
                        let r35 = a[select(0u, t_10, t_11)];
                        let t_12 = u32(i32((r34 >> 8u) << 24u) >> 24u) * u32(i32((r35 >> 8u) << 24u) >> 24u);
                        let t_13 = r56_2 + u32(i32(r34 << 24u) >> 24u) * u32(i32(r35 << 24u) >> 24u) + t_12;
                        let t_14 = u32(i32((r34 >> 16u) << 24u) >> 24u) * u32(i32((r35 >> 16u) << 24u) >> 24u);
                        let t_15 = u32(i32((r34 >> 24u) << 24u) >> 24u) * u32(i32((r35 >> 24u) << 24u) >> 24u);
                        let t_16 = rd23 + 8u;
                        let t_17 = u32(t_16 < 8u);
                        let t_18 = t_16 >> 2u;
                        let t_19 = t_3 + t_17 == 0u && t_18 < t_2;
                        check(t_19, 3u, t_16, rd23_1 + t_17);
                        let r37 = x[select(0u, t_18, t_19)];
                        let t_20 = rd24 + 8u;
                        let t_21 = u32(t_20 < 8u);
                        let t_22 = t_20 >> 2u;
                        let t_23 = t_9 + t_21 == 0u && t_22 < t_8;
                        check(t_23, 4u, t_20, rd24_1 + t_21);
                        let r38 = a[select(0u, t_22, t_23)];
                        let t_24 = u32(i32(r37 << 24u) >> 24u) * u32(i32(r38 << 24u) >> 24u);
                        let t_25 = u32(i32((r37 >> 8u) << 24u) >> 24u) * u32(i32((r38 >> 8u) << 24u) >> 24u);
                        let t_26 = u32(i32((r37 >> 16u) << 24u) >> 24u) * u32(i32((r38 >> 16u) << 24u) >> 24u);
                        let t_27 = u32(i32((r37 >> 24u) << 24u) >> 24u) * u32(i32((r38 >> 24u) << 24u) >> 24u);
                        let t_28 = rd23 + 4u;
                        let t_29 = u32(t_28 < 4u);
                        let t_30 = t_28 >> 2u;
                        let t_31 = t_3 + t_29 == 0u && t_30 < t_2;
                        check(t_31, 5u, t_28, rd23_1 + t_29);
                        let r40 = x[select(0u, t_30, t_31)];
                        let t_32 = rd24 + 4u;
                        let t_33 = u32(t_32 < 4u);
                        let t_34 = t_32 >> 2u;
                        let t_35 = t_9 + t_33 == 0u && t_34 < t_8;
                        check(t_35, 6u, t_32, rd24_1 + t_33);
                        let r41 = a[select(0u, t_34, t_35)];
                        let t_36 = u32(i32(r40 << 24u) >> 24u) * u32(i32(r41 << 24u) >> 24u);
                        let t_37 = t_13 + t_14 + t_15 + t_24 + t_25 + t_26 + t_27 + t_36;
                        let t_38 = u32(i32((r40 >> 8u) << 24u) >> 24u) * u32(i32((r41 >> 8u) << 24u) >> 24u);
                        let t_39 = u32(i32((r40 >> 16u) << 24u) >> 24u) * u32(i32((r41 >> 16u) << 24u) >> 24u);
                        let t_40 = u32(i32((r40 >> 24u) << 24u) >> 24u) * u32(i32((r41 >> 24u) << 24u) >> 24u);
                        let t_41 = rd23 >> 2u;
                        let t_42 = t_3 == 0u && t_41 < t_2;
                        check(t_42, 7u, rd23, rd23_1);
                        let r43 = x[select(0u, t_41, t_42)];
                        let t_43 = rd24 >> 2u;
                        let t_44 = t_9 == 0u && t_43 < t_8;
                        check(t_44, 8u, rd24, rd24_1);
                        let r44 = a[select(0u, t_43, t_44)];
                        let t_45 = u32(i32(r43 << 24u) >> 24u) * u32(i32(r44 << 24u) >> 24u);
                        let t_46 = u32(i32((r43 >> 8u) << 24u) >> 24u) * u32(i32((r44 >> 8u) << 24u) >> 24u);
                        let t_47 = u32(i32((r43 >> 16u) << 24u) >> 24u) * u32(i32((r44 >> 16u) << 24u) >> 24u);
                        let t_48 = u32(i32((r43 >> 24u) << 24u) >> 24u) * u32(i32((r44 >> 24u) << 24u) >> 24u);
                        let r56_3 = t_37 + t_38 + t_39 + t_40 + t_45 + t_46 + t_47 + t_48;
                        let r52_2 = r52_1 + 4u;
                        let t_49 = rd24 + 16u;
                        let t_50 = rd24_1 + u32(t_49 < 16u);
                        let t_51 = rd23 + 16u;
                        let t_52 = rd23_1 + u32(t_51 < 16u);
                        let r50_1 = r50 - 4u;
                        if r50_1 == 0u {
                            r56_1 = r56_3;
                            r52 = r52_2;
                            break;
                        }
                        r56_2 = r56_3;
                        r52_1 = r52_2;
                        r50 = r50_1;
                        rd24 = t_49;
                        rd24_1 = t_50;
                        rd23 = t_51;
                        rd23_1 = t_52;
                    }
                }
                if r55 == 0u {
                    r56 = r56_1;
                } else {
                    let r45 = r2 * r1 + r52;
                    var r56_4 = r56_1;
                    var r55_1 = r55;
                    var rd26 = r52 << 2u;
                    var rd26_1 = (u32(i32(r52) >> 31u) << 2u) + (r52 >> 30u) + 512u;
                    var rd25 = r45 << 2u;
                    var rd25_1 = (u32(i32(r45) >> 31u) << 2u) + (r45 >> 30u) + 256u;
                    loop {
                        if runaway(13u) {
                            break;
                        }
                        let t_53 = rd26 >> 2u;
                        let t_54 = rd26_1 - 512u == 0u && t_53 < args.x_bytes / 4u;
                        check(t_54, 9u, rd26, rd26_1);
                        let r46 = x[select(0u, t_53, t_54)];
                        let t_55 = rd25 >> 2u;
                        let t_56 = rd25_1 - 256u == 0u && t_55 < args.a_bytes / 4u;
                        check(t_56, 10u, rd25, rd25_1);
                        let r47 = a[select(0u, t_55, t_56)];
                        let t_57 = u32(i32((r46 >> 8u) << 24u) >> 24u) * u32(i32((r47 >> 8u) << 24u) >> 24u);
                        let t_58 = r56_4 + u32(i32(r46 << 24u) >> 24u) * u32(i32(r47 << 24u) >> 24u) + t_57;
                        let t_59 = u32(i32((r46 >> 16u) << 24u) >> 24u) * u32(i32((r47 >> 16u) << 24u) >> 24u);
                        let t_60 = u32(i32((r46 >> 24u) << 24u) >> 24u) * u32(i32((r47 >> 24u) << 24u) >> 24u);
                        let r56_5 = t_58 + t_59 + t_60;
                        let t_61 = rd26 + 4u;
                        let t_62 = rd26_1 + u32(t_61 < 4u);
                        let t_63 = rd25 + 4u;
                        let t_64 = rd25_1 + u32(t_63 < 4u);
                        let r55_2 = r55_1 - 1u;
                        if r55_2 == 0u {
                            r56 = r56_5;
                            break;
                        }
                        r56_4 = r56_5;
                        r55_1 = r55_2;
                        rd26 = t_61;
                        rd26_1 = t_62;
                        rd25 = t_63;
                        rd25_1 = t_64;
                    }
                }
            }
            let t_65 = r1 < args.y_bytes / 4u;
            check(t_65, 11u, r1, 0u);
            if t_65 { y[r1] = r56; }
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn start_budget(budget: u32, threads: u32) {
    turns_left = min(budget, 0xfffffffeu / threads) * threads + 1u;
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

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
