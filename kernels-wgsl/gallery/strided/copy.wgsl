struct Args {
    param_3: u32,
    input_bytes: u32,
    output_bytes: u32,
    owner_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@group(0) @binding(3) var<storage, read_write> owner: array<u32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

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
    let r1 = block_x * 128u + thread;
    if i32(args.param_3) >= 1i {
        let r23 = args.param_3 & 3u;
        var r22: u32;
        if args.param_3 - 1u < 3u {
            r22 = 0u;
        } else {
            let r18 = args.param_3 * r1;
            let t = r18 << 2u;
            let t_1 = (u32(i32(r18) >> 31u) << 2u) + (r18 >> 30u);
            var r22_1 = 0u;
            var r21 = args.param_3 - r23;
            var rd27 = 0u;
            var rd27_1 = 256u;
            var rd28 = 0u;
            var rd28_1 = 512u;
            var rd29 = 0u;
            var rd29_1 = 768u;
            loop {
                if runaway(16u) {
                    break;
                }
                let t_2 = rd27 + t;
                let t_3 = rd27_1 + t_1 + u32(t_2 < t);
                let t_4 = args.input_bytes / 4u;
                let t_5 = t_3 - 256u;
                let t_6 = t_2 >> 2u;
                let t_7 = t_5 == 0u && t_6 < t_4;
                check(t_7, 1u, t_2, t_3);
                let t_8 = rd28 + t;
                let t_9 = rd28_1 + t_1 + u32(t_8 < t);
                let t_10 = args.output_bytes / 4u;
                let t_11 = t_9 - 512u;
                let t_12 = t_8 >> 2u;
                let t_13 = t_11 == 0u && t_12 < t_10;
                check(t_13, 2u, t_8, t_9);
                if t_13 { output[t_12] = input[select(0u, t_6, t_7)]; }
                let t_14 = rd29 + t;
                let t_15 = rd29_1 + t_1 + u32(t_14 < t);
                let t_16 = args.owner_bytes / 4u;
                let t_17 = t_15 - 768u;
                let t_18 = t_14 >> 2u;
                let t_19 = t_17 == 0u && t_18 < t_16;
                check(t_19, 3u, t_14, t_15);
                if t_19 { owner[t_18] = r1; }
                let t_20 = t_2 + 4u;
                let t_21 = u32(t_20 < 4u);
                let t_22 = t_20 >> 2u;
                let t_23 = t_5 + t_21 == 0u && t_22 < t_4;
                check(t_23, 4u, t_20, t_3 + t_21);
                let t_24 = t_8 + 4u;
                let t_25 = u32(t_24 < 4u);
                let t_26 = t_24 >> 2u;
                let t_27 = t_11 + t_25 == 0u && t_26 < t_10;
                check(t_27, 5u, t_24, t_9 + t_25);
                if t_27 { output[t_26] = input[select(0u, t_22, t_23)]; }
                let t_28 = t_14 + 4u;
                let t_29 = u32(t_28 < 4u);
                let t_30 = t_28 >> 2u;
                let t_31 = t_17 + t_29 == 0u && t_30 < t_16;
                check(t_31, 6u, t_28, t_15 + t_29);
                if t_31 { owner[t_30] = r1; }
                let t_32 = t_2 + 8u;
                let t_33 = u32(t_32 < 8u);
                let t_34 = t_32 >> 2u;
                let t_35 = t_5 + t_33 == 0u && t_34 < t_4;
                check(t_35, 7u, t_32, t_3 + t_33);
                let t_36 = t_8 + 8u;
                let t_37 = u32(t_36 < 8u);
                let t_38 = t_36 >> 2u;
                let t_39 = t_11 + t_37 == 0u && t_38 < t_10;
                check(t_39, 8u, t_36, t_9 + t_37);
                if t_39 { output[t_38] = input[select(0u, t_34, t_35)]; }
                let t_40 = t_14 + 8u;
                let t_41 = u32(t_40 < 8u);
                let t_42 = t_40 >> 2u;
                let t_43 = t_17 + t_41 == 0u && t_42 < t_16;
                check(t_43, 9u, t_40, t_15 + t_41);
                if t_43 { owner[t_42] = r1; }
                let t_44 = t_2 + 12u;
                let t_45 = u32(t_44 < 12u);
                let t_46 = t_44 >> 2u;
                let t_47 = t_5 + t_45 == 0u && t_46 < t_4;
                check(t_47, 10u, t_44, t_3 + t_45);
                let t_48 = t_8 + 12u;
                let t_49 = u32(t_48 < 12u);
                let t_50 = t_48 >> 2u;
                let t_51 = t_11 + t_49 == 0u && t_50 < t_10;
                check(t_51, 11u, t_48, t_9 + t_49);
                if t_51 { output[t_50] = input[select(0u, t_46, t_47)]; }
                let t_52 = t_14 + 12u;
                let t_53 = u32(t_52 < 12u);
                let t_54 = t_52 >> 2u;
                let t_55 = t_17 + t_53 == 0u && t_54 < t_16;
                check(t_55, 12u, t_52, t_15 + t_53);
                if t_55 { owner[t_54] = r1; }
                let r22_2 = r22_1 + 4u;
                let t_56 = rd29 + 16u;
                let t_57 = rd29_1 + u32(t_56 < 16u);
                let t_58 = rd28 + 16u;
                let t_59 = rd28_1 + u32(t_58 < 16u);
                let t_60 = rd27 + 16u;
                let t_61 = rd27_1 + u32(t_60 < 16u);
                let r21_1 = r21 - 4u;
                if r21_1 == 0u {
                    r22 = r22_2;
                    break;
                }
                r22_1 = r22_2;
                r21 = r21_1;
                rd27 = t_60;
                rd27_1 = t_61;
                rd28 = t_58;
                rd28_1 = t_59;
                rd29 = t_56;
                rd29_1 = t_57;
            }
        }
        if r23 != 0u {
            let r19 = args.param_3 * r1 + r22;
            let t_62 = r19 << 2u;
            let t_63 = (u32(i32(r19) >> 31u) << 2u) + (r19 >> 30u);
            var r23_1 = r23;
            var rd32 = t_62;
            var rd32_1 = t_63 + 768u;
            var rd31 = t_62;
            var rd31_1 = t_63 + 512u;
            var rd30 = t_62;
            var rd30_1 = t_63 + 256u;
            loop {
                if runaway(17u) {
                    break;
                }
                let t_64 = rd30 >> 2u;
                let t_65 = rd30_1 - 256u == 0u && t_64 < args.input_bytes / 4u;
                check(t_65, 13u, rd30, rd30_1);
                let t_66 = rd31 >> 2u;
                let t_67 = rd31_1 - 512u == 0u && t_66 < args.output_bytes / 4u;
                check(t_67, 14u, rd31, rd31_1);
                if t_67 { output[t_66] = input[select(0u, t_64, t_65)]; }
                let t_68 = rd32 >> 2u;
                let t_69 = rd32_1 - 768u == 0u && t_68 < args.owner_bytes / 4u;
                check(t_69, 15u, rd32, rd32_1);
                if t_69 { owner[t_68] = r1; }
                let t_70 = rd32 + 4u;
                let t_71 = rd32_1 + u32(t_70 < 4u);
                let t_72 = rd31 + 4u;
                let t_73 = rd31_1 + u32(t_72 < 4u);
                let t_74 = rd30 + 4u;
                let t_75 = rd30_1 + u32(t_74 < 4u);
                let r23_2 = r23_1 - 1u;
                if r23_2 == 0u {
                    break;
                }
                r23_1 = r23_2;
                rd32 = t_70;
                rd32_1 = t_71;
                rd31 = t_72;
                rd31_1 = t_73;
                rd30 = t_74;
                rd30_1 = t_75;
            }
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
