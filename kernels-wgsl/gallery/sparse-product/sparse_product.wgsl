struct Args {
    param_5: u32,
    starts_bytes: u32,
    columns_bytes: u32,
    rank_bytes: u32,
    values_bytes: u32,
    between_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    grid_x: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> starts: array<u32>;
@group(0) @binding(2) var<storage, read> columns: array<u32>;
@group(0) @binding(3) var<storage, read> values: array<f32>;
@group(0) @binding(4) var<storage, read> rank: array<f32>;
@group(0) @binding(5) var<storage, read_write> between: array<f32>;
@group(0) @binding(6) var<storage, read_write> report: array<atomic<u32>>;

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
        if i32(r1) < i32(args.param_5) {
            let t = args.starts_bytes / 4u;
            let t_1 = r1 < t;
            check(t_1, 1u, r1, 0u);
            let r2 = starts[select(0u, r1, t_1)];
            let t_2 = r1 + 1u;
            let t_3 = t_2 < t;
            check(t_3, 2u, t_2, 0u);
            let r3 = starts[select(0u, t_2, t_3)];
            var f29: f32;
            if i32(r3) <= i32(r2) {
                f29 = 0.0f;
            } else {
                let r4 = u32(max(i32(r3), i32(r2 + 1u)));
                let r27 = (r4 - r2) & 3u;
                let t_4 = keep(0.0f);
                var f29_1: f32;
                var r28: u32;
                if r27 == 0u {
                    f29_1 = t_4;
                    r28 = r2;
                } else {
                    let t_5 = r2 << 2u;
                    let t_6 = (u32(i32(r2) >> 31u) << 2u) + (r2 >> 30u);
                    var f29_2 = keep(0.0f);
                    var r27_1 = r27;
                    var r28_1 = r2;
                    var rd42 = t_5;
                    var rd42_1 = t_6 + 512u;
                    var rd41 = t_5;
                    var rd41_1 = t_6 + 768u;
                    loop {
                        if runaway(19u) {
                            break;
                        }
                        let t_7 = rd42 >> 2u;
                        let t_8 = rd42_1 - 512u == 0u && t_7 < args.columns_bytes / 4u;
                        check(t_8, 3u, rd42, rd42_1);
                        let r19 = columns[select(0u, t_7, t_8)];
                        let t_9 = r19 < args.rank_bytes / 4u;
                        check(t_9, 4u, r19, 0u);
                        let t_10 = rd41 >> 2u;
                        let t_11 = rd41_1 - 768u == 0u && t_10 < args.values_bytes / 4u;
                        check(t_11, 5u, rd41, rd41_1);
                        let t_12 = fma(values[select(0u, t_10, t_11)], rank[select(0u, r19, t_9)], f29_2);
                        let r28_2 = r28_1 + 1u;
                        let t_13 = rd42 + 4u;
                        let t_14 = rd42_1 + u32(t_13 < 4u);
                        let t_15 = rd41 + 4u;
                        let t_16 = rd41_1 + u32(t_15 < 4u);
                        let r27_2 = r27_1 - 1u;
                        if r27_2 == 0u {
                            f29_1 = t_12;
                            r28 = r28_2;
                            break;
                        }
                        f29_2 = t_12;
                        r27_1 = r27_2;
                        r28_1 = r28_2;
                        rd42 = t_13;
                        rd42_1 = t_14;
                        rd41 = t_15;
                        rd41_1 = t_16;
                    }
                }
                if r4 + ~r2 < 3u {
                    f29 = f29_1;
                } else {
                    let t_17 = (u32(i32(r28) >> 31u) << 2u) + (r28 >> 30u);
                    let t_18 = (r28 << 2u) + 8u;
                    let t_19 = u32(t_18 < 8u);
                    var f29_3 = f29_1;
                    var r28_3 = r28;
                    var rd44 = t_18;
                    var rd44_1 = t_17 + 768u + t_19;
                    var rd43 = t_18;
                    var rd43_1 = t_17 + 512u + t_19;
                    loop {
                        if runaway(20u) {
                            break;
                        }
                        let t_20 = rd43 - 8u;
                        let t_21 = rd43_1 - 1u;
                        let t_22 = u32(t_20 < 0xfffffff8u);
                        let t_23 = args.columns_bytes / 4u;
                        let t_24 = rd43_1 - 513u;
                        let t_25 = t_20 >> 2u;
                        let t_26 = t_24 + t_22 == 0u && t_25 < t_23;
                        check(t_26, 6u, t_20, t_21 + t_22);
                        let r22 = columns[select(0u, t_25, t_26)];
                        let t_27 = args.rank_bytes / 4u;
                        let t_28 = r22 < t_27;
                        check(t_28, 7u, r22, 0u);
                        let t_29 = rd44 - 8u;
                        let t_30 = rd44_1 - 1u;
                        let t_31 = u32(t_29 < 0xfffffff8u);
                        let t_32 = args.values_bytes / 4u;
                        let t_33 = rd44_1 - 769u;
                        let t_34 = t_29 >> 2u;
                        let t_35 = t_33 + t_31 == 0u && t_34 < t_32;
                        check(t_35, 8u, t_29, t_30 + t_31);
                        let t_36 = fma(values[select(0u, t_34, t_35)], rank[select(0u, r22, t_28)], f29_3);
                        let t_37 = rd43 - 4u;
                        let t_38 = u32(t_37 < 0xfffffffcu);
                        let t_39 = t_37 >> 2u;
                        let t_40 = t_24 + t_38 == 0u && t_39 < t_23;
                        check(t_40, 9u, t_37, t_21 + t_38);
                        let r23 = columns[select(0u, t_39, t_40)];
                        let t_41 = r23 < t_27;
                        check(t_41, 10u, r23, 0u);
                        let t_42 = rd44 - 4u;
                        let t_43 = u32(t_42 < 0xfffffffcu);
                        let t_44 = t_42 >> 2u;
                        let t_45 = t_33 + t_43 == 0u && t_44 < t_32;
                        check(t_45, 11u, t_42, t_30 + t_43);
                        let t_46 = fma(values[select(0u, t_44, t_45)], rank[select(0u, r23, t_41)], t_36);
                        let t_47 = rd43_1 - 512u;
                        let t_48 = rd43 >> 2u;
                        let t_49 = t_47 == 0u && t_48 < t_23;
                        check(t_49, 12u, rd43, rd43_1);
                        let r24 = columns[select(0u, t_48, t_49)];
                        let t_50 = r24 < t_27;
                        check(t_50, 13u, r24, 0u);
                        let t_51 = rd44_1 - 768u;
                        let t_52 = rd44 >> 2u;
                        let t_53 = t_51 == 0u && t_52 < t_32;
                        check(t_53, 14u, rd44, rd44_1);
                        let t_54 = fma(values[select(0u, t_52, t_53)], rank[select(0u, r24, t_50)], t_46);
                        let t_55 = rd43 + 4u;
                        let t_56 = u32(t_55 < 4u);
                        let t_57 = t_55 >> 2u;
                        let t_58 = t_47 + t_56 == 0u && t_57 < t_23;
                        check(t_58, 15u, t_55, rd43_1 + t_56);
                        let r25 = columns[select(0u, t_57, t_58)];
                        let t_59 = r25 < t_27;
                        check(t_59, 16u, r25, 0u);
                        let t_60 = rd44 + 4u;
                        let t_61 = u32(t_60 < 4u);
                        let t_62 = t_60 >> 2u;
                        let t_63 = t_51 + t_61 == 0u && t_62 < t_32;
                        check(t_63, 17u, t_60, rd44_1 + t_61);
                        let t_64 = fma(values[select(0u, t_62, t_63)], rank[select(0u, r25, t_59)], t_54);
                        let t_65 = rd44 + 16u;
                        let t_66 = rd44_1 + u32(t_65 < 16u);
                        let t_67 = rd43 + 16u;
                        let t_68 = rd43_1 + u32(t_67 < 16u);
                        let r28_4 = r28_3 + 4u;
                        if i32(r28_4) >= i32(r3) {
                            f29 = t_64;
                            break;
                        }
                        f29_3 = t_64;
                        r28_3 = r28_4;
                        rd44 = t_65;
                        rd44_1 = t_66;
                        rd43 = t_67;
                        rd43_1 = t_68;
                    }
                }
            }
            let t_69 = r1 < args.between_bytes / 4u;
            check(t_69, 18u, r1, 0u);
            if t_69 { between[r1] = f29; }
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn start_budget(budget: u32, threads: u32) {
    turns_left = min(budget, 0xfffffffeu / threads) * threads + 1u;
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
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

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}
