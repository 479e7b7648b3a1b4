struct Args {
    param_3: u32,
    x_bytes: u32,
    a_bytes: u32,
    y_transposed_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    grid_x: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<u32>;
@group(0) @binding(2) var<storage, read> x: array<u32>;
@group(0) @binding(3) var<storage, read_write> y_transposed: array<u32>;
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
        let r1 = block_x * 32u;
        let r3 = r1 + thread;
        if i32(r3) < i32(args.param_3) {
            var r61: u32;
            if i32(args.param_3) < 1i {
                r61 = 0u;
            } else {
                let r60 = args.param_3 & 3u;
                var r61_1: u32;
                var r57: u32;
                if args.param_3 - 1u < 3u {
                    r61_1 = 0u;
                    r57 = 0u;
                } else {
                    let r30 = args.param_3 << 2u;
                    let t = u32(i32(r30) >> 31u);
                    let r31 = args.param_3 * 3u + r3;
                    let r33 = thread + args.param_3 + r1;
                    let r35 = r3 + (args.param_3 << 1u);
                    var r61_2 = 0u;
                    var r57_1 = 0u;
                    var r55 = args.param_3 - r60;
                    var rd41 = r3;
                    var rd41_1 = u32(i32(r3) >> 31u) + 256u;
                    var rd40 = r31;
                    var rd40_1 = u32(i32(r31) >> 31u) + 256u;
                    var rd38 = r33;
                    var rd38_1 = u32(i32(r33) >> 31u) + 256u;
                    var rd37 = r35;
                    var rd37_1 = u32(i32(r35) >> 31u) + 256u;
                    var rd39 = 0u;
                    var rd39_1 = 512u;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t_1 = rd39 + 3u;
                        let t_2 = u32(t_1 < 3u);
                        let t_3 = rd39_1 - 512u;
                        let t_4 = t_3 + t_2 == 0u && t_1 < args.x_bytes;
                        check(t_4, 1u, t_1, rd39_1 + t_2);
                        let t_5 = select(0u, t_1, t_4);
                        let r36 = (x[t_5 >> 2u] >> ((t_5 & 3u) * 8u)) & 255u;
                        let t_6 = rd39 + 2u;
                        let t_7 = u32(t_6 < 2u);
                        let t_8 = t_3 + t_7 == 0u && t_6 < args.x_bytes;
                        check(t_8, 2u, t_6, rd39_1 + t_7);
                        let t_9 = select(0u, t_6, t_8);
                        let r38 = permute_bytes((x[t_9 >> 2u] >> ((t_9 & 3u) * 8u)) & 255u, r36, 30212u);
                        let t_10 = rd39 + 1u;
                        let t_11 = u32(t_10 < 1u);
                        let t_12 = t_3 + t_11 == 0u && t_10 < args.x_bytes;
                        check(t_12, 3u, t_10, rd39_1 + t_11);
                        let t_13 = select(0u, t_10, t_12);
                        let r39 = (x[t_13 >> 2u] >> ((t_13 & 3u) * 8u)) & 255u;
                        let t_14 = t_3 == 0u && rd39 < args.x_bytes;
                        check(t_14, 4u, rd39, rd39_1);
                        let t_15 = select(0u, rd39, t_14);
                        let r41 = permute_bytes((x[t_15 >> 2u] >> ((t_15 & 3u) * 8u)) & 255u, r39, 30212u);
                        let r42 = permute_bytes(r41, r38, 4180u);
                        let t_16 = rd40_1 - 256u == 0u && rd40 < args.a_bytes;
                        check(t_16, 5u, rd40, rd40_1);
                        let t_17 = select(0u, rd40, t_16);
                        let r43 = (a[t_17 >> 2u] >> ((t_17 & 3u) * 8u)) & 255u;
                        let t_18 = rd37_1 - 256u == 0u && rd37 < args.a_bytes;
                        check(t_18, 6u, rd37, rd37_1);
                        let t_19 = select(0u, rd37, t_18);
                        let r45 = permute_bytes((a[t_19 >> 2u] >> ((t_19 & 3u) * 8u)) & 255u, r43, 30212u);
                        let t_20 = rd38_1 - 256u == 0u && rd38 < args.a_bytes;
                        check(t_20, 7u, rd38, rd38_1);
                        let t_21 = select(0u, rd38, t_20);
                        let r46 = (a[t_21 >> 2u] >> ((t_21 & 3u) * 8u)) & 255u;
                        let t_22 = rd41_1 - 256u == 0u && rd41 < args.a_bytes;
                        check(t_22, 8u, rd41, rd41_1);
                        let t_23 = select(0u, rd41, t_22);
                        let r48 = permute_bytes((a[t_23 >> 2u] >> ((t_23 & 3u) * 8u)) & 255u, r46, 30212u);
                        let r49 = permute_bytes(r48, r45, 4180u);
                        let t_24 = u32(i32((r42 >> 8u) << 24u) >> 24u) * u32(i32((r49 >> 8u) << 24u) >> 24u);
                        let t_25 = r61_2 + u32(i32(r42 << 24u) >> 24u) * u32(i32(r49 << 24u) >> 24u) + t_24;
                        let t_26 = u32(i32((r42 >> 16u) << 24u) >> 24u) * u32(i32((r49 >> 16u) << 24u) >> 24u);
                        let t_27 = u32(i32((r42 >> 24u) << 24u) >> 24u) * u32(i32((r49 >> 24u) << 24u) >> 24u);
                        let r61_3 = t_25 + t_26 + t_27;
                        let r57_2 = r57_1 + 4u;
                        let t_28 = rd41 + r30;
                        let t_29 = rd41_1 + t + u32(t_28 < r30);
                        let t_30 = rd40 + r30;
                        let t_31 = rd40_1 + t + u32(t_30 < r30);
                        let t_32 = rd39 + 4u;
                        let t_33 = rd39_1 + u32(t_32 < 4u);
                        let t_34 = rd38 + r30;
                        let t_35 = rd38_1 + t + u32(t_34 < r30);
                        let t_36 = rd37 + r30;
                        let t_37 = rd37_1 + t + u32(t_36 < r30);
                        let r55_1 = r55 - 4u;
                        if r55_1 == 0u {
                            r61_1 = r61_3;
                            r57 = r57_2;
                            break;
                        }
                        r61_2 = r61_3;
                        r57_1 = r57_2;
                        r55 = r55_1;
                        rd41 = t_28;
                        rd41_1 = t_29;
                        rd40 = t_30;
                        rd40_1 = t_31;
                        rd38 = t_34;
                        rd38_1 = t_35;
                        rd37 = t_36;
                        rd37_1 = t_37;
                        rd39 = t_32;
                        rd39_1 = t_33;
                    }
                }
                if r60 == 0u {
                    r61 = r61_1;
                } else {
                    let r50 = r57 * args.param_3 + r3;
                    let t_38 = u32(i32(args.param_3) >> 31u);
                    var r61_4 = r61_1;
                    var r60_1 = r60;
                    var rd43 = r57;
                    var rd43_1 = u32(i32(r57) >> 31u) + 512u;
                    var rd42 = r50;
                    var rd42_1 = u32(i32(r50) >> 31u) + 256u;
                    loop {
                        if runaway(13u) {
                            break;
                        }
                        let t_39 = rd42_1 - 256u == 0u && rd42 < args.a_bytes;
                        check(t_39, 9u, rd42, rd42_1);
                        let t_40 = select(0u, rd42, t_39);
                        let t_41 = ((a[t_40 >> 2u] >> ((t_40 & 3u) * 8u)) & 255u) << 24u;
                        let t_42 = rd43_1 - 512u == 0u && rd43 < args.x_bytes;
                        check(t_42, 10u, rd43, rd43_1);
                        let t_43 = select(0u, rd43, t_42);
                        let t_44 = ((x[t_43 >> 2u] >> ((t_43 & 3u) * 8u)) & 255u) << 24u;
                        let r61_5 = u32(i32(t_44) >> 24u) * u32(i32(t_41) >> 24u) + r61_4;
                        let t_45 = rd43 + 1u;
                        let t_46 = rd43_1 + u32(t_45 < 1u);
                        let t_47 = rd42 + args.param_3;
                        let t_48 = rd42_1 + t_38 + u32(t_47 < args.param_3);
                        let r60_2 = r60_1 - 1u;
                        if r60_2 == 0u {
                            r61 = r61_5;
                            break;
                        }
                        r61_4 = r61_5;
                        r60_1 = r60_2;
                        rd43 = t_45;
                        rd43_1 = t_46;
                        rd42 = t_47;
                        rd42_1 = t_48;
                    }
                }
            }
            let t_49 = r3 < args.y_transposed_bytes / 4u;
            check(t_49, 11u, r3, 0u);
            if t_49 { y_transposed[r3] = r61; }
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

// prmt: each of the low four hex digits of `choices` picks a byte.
fn permute_bytes(a: u32, b: u32, choices: u32) -> u32 {
    let low = chosen_byte(a, b, choices) | (chosen_byte(a, b, choices >> 4u) << 8u);
    return low | (chosen_byte(a, b, choices >> 8u) << 16u) | (chosen_byte(a, b, choices >> 12u) << 24u);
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

// The byte of b:a that the low three bits of `choice` name, or its sign if the fourth is set.
fn chosen_byte(a: u32, b: u32, choice: u32) -> u32 {
    let byte = (select(a, b, (choice & 4u) != 0u) >> ((choice & 3u) * 8u)) & 0xffu;
    return select(byte, (byte >> 7u) * 0xffu, (choice & 8u) != 0u);
}
