struct Args {
    param_2: u32,
    param_3: u32,
    param_4: u32,
    input_bytes: u32,
    output_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> weights: array<u32>;
@group(0) @binding(2) var<storage, read> input: array<u32>;
@group(0) @binding(3) var<storage, read_write> output: array<atomic<u32>>;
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
    let r1 = block_x * 16u + thread % 16u;
    let r2 = block_y * 16u + thread / 16u;
    if !(i32(r1) >= i32(args.param_2) || i32(r2) >= i32(args.param_3)) {
        let r12 = args.param_4 << 1u;
        let r15 = args.param_2 - 1u;
        let r16 = u32(min(i32(u32(max(i32(r1 - r12), 0i))), i32(r15)));
        let r19 = args.param_3 - 1u;
        let r21 = u32(min(i32(u32(max(i32(r2 - r12), 0i))), i32(r19))) * args.param_2;
        let r22 = r16 + r21;
        let t = r22 < args.input_bytes;
        check(t, 1u, r22, 0u);
        let t_1 = select(0u, r22, t);
        let r24 = weights[0];
        let r25 = r24 * ((input[t_1 >> 2u] >> ((t_1 & 3u) * 8u)) & 255u);
        let r28 = u32(min(i32(u32(max(i32(r1 - args.param_4), 0i))), i32(r15)));
        let r29 = r28 + r21;
        let t_2 = r29 < args.input_bytes;
        check(t_2, 2u, r29, 0u);
        let t_3 = select(0u, r29, t_2);
        let r31 = weights[1];
        let t_4 = r31 * ((input[t_3 >> 2u] >> ((t_3 & 3u) * 8u)) & 255u);
        let r35 = u32(min(i32(u32(max(i32(r1), 0i))), i32(r15)));
        let r36 = r35 + r21;
        let t_5 = r36 < args.input_bytes;
        check(t_5, 3u, r36, 0u);
        let t_6 = select(0u, r36, t_5);
        let r38 = weights[2];
        let t_7 = r38 * ((input[t_6 >> 2u] >> ((t_6 & 3u) * 8u)) & 255u);
        let r41 = r1 + args.param_4;
        let r43 = u32(min(i32(u32(max(i32(r41), 0i))), i32(r15)));
        let r44 = r43 + r21;
        let t_8 = r44 < args.input_bytes;
        check(t_8, 4u, r44, 0u);
        let t_9 = select(0u, r44, t_8);
        let r46 = weights[3];
        let t_10 = r46 * ((input[t_9 >> 2u] >> ((t_9 & 3u) * 8u)) & 255u);
        let r51 = u32(min(i32(u32(max(i32(r41 + args.param_4), 0i))), i32(r15)));
        let r52 = r51 + r21;
        let t_11 = r52 < args.input_bytes;
        check(t_11, 5u, r52, 0u);
        let t_12 = select(0u, r52, t_11);
        let r54 = weights[4];
        let t_13 = r54 * ((input[t_12 >> 2u] >> ((t_12 & 3u) * 8u)) & 255u);
        let r60 = u32(min(i32(u32(max(i32(r2 - args.param_4), 0i))), i32(r19))) * args.param_2;
        let r61 = r16 + r60;
        let t_14 = r61 < args.input_bytes;
        check(t_14, 6u, r61, 0u);
        let t_15 = select(0u, r61, t_14);
        let r63 = weights[5];
        let t_16 = r63 * ((input[t_15 >> 2u] >> ((t_15 & 3u) * 8u)) & 255u);
        let r66 = r28 + r60;
        let t_17 = r66 < args.input_bytes;
        check(t_17, 7u, r66, 0u);
        let t_18 = select(0u, r66, t_17);
        let r68 = weights[6];
        let t_19 = r68 * ((input[t_18 >> 2u] >> ((t_18 & 3u) * 8u)) & 255u);
        let r71 = r35 + r60;
        let t_20 = r71 < args.input_bytes;
        check(t_20, 8u, r71, 0u);
        let t_21 = select(0u, r71, t_20);
        let r73 = weights[7];
        let t_22 = r73 * ((input[t_21 >> 2u] >> ((t_21 & 3u) * 8u)) & 255u);
        let r74 = t_22 + (t_19 + (t_16 + (t_13 + (t_10 + (t_7 + (t_4 + r25))))));
        let r75 = r73 + (r68 + (r63 + (r54 + (r46 + (r38 + (r31 + r24))))));
        let r76 = r43 + r60;
        let t_23 = r76 < args.input_bytes;
        check(t_23, 9u, r76, 0u);
        let t_24 = select(0u, r76, t_23);
        let r78 = weights[8];
        let t_25 = r78 * ((input[t_24 >> 2u] >> ((t_24 & 3u) * 8u)) & 255u);
        let r81 = r51 + r60;
        let t_26 = r81 < args.input_bytes;
        check(t_26, 10u, r81, 0u);
        let t_27 = select(0u, r81, t_26);
        let r83 = weights[9];
        let t_28 = r83 * ((input[t_27 >> 2u] >> ((t_27 & 3u) * 8u)) & 255u);
        let r88 = u32(min(i32(r2), i32(r19))) * args.param_2;
        let r89 = r16 + r88;
        let t_29 = r89 < args.input_bytes;
        check(t_29, 11u, r89, 0u);
        let t_30 = select(0u, r89, t_29);
        let r91 = weights[10];
        let t_31 = r91 * ((input[t_30 >> 2u] >> ((t_30 & 3u) * 8u)) & 255u);
        let r94 = r28 + r88;
        let t_32 = r94 < args.input_bytes;
        check(t_32, 12u, r94, 0u);
        let t_33 = select(0u, r94, t_32);
        let r96 = weights[11];
        let t_34 = r96 * ((input[t_33 >> 2u] >> ((t_33 & 3u) * 8u)) & 255u);
        let r99 = r35 + r88;
        let t_35 = r99 < args.input_bytes;
        check(t_35, 13u, r99, 0u);
        let t_36 = select(0u, r99, t_35);
        let r101 = weights[12];
        let t_37 = r101 * ((input[t_36 >> 2u] >> ((t_36 & 3u) * 8u)) & 255u);
        let r104 = r43 + r88;
        let t_38 = r104 < args.input_bytes;
        check(t_38, 14u, r104, 0u);
        let t_39 = select(0u, r104, t_38);
        let r106 = weights[13];
        let t_40 = r106 * ((input[t_39 >> 2u] >> ((t_39 & 3u) * 8u)) & 255u);
        let r109 = r51 + r88;
        let t_41 = r109 < args.input_bytes;
        check(t_41, 15u, r109, 0u);
        let t_42 = select(0u, r109, t_41);
        let r111 = weights[14];
        let t_43 = r111 * ((input[t_42 >> 2u] >> ((t_42 & 3u) * 8u)) & 255u);
        let r112 = t_43 + (t_40 + (t_37 + (t_34 + (t_31 + (t_28 + (t_25 + r74))))));
        let r113 = r111 + (r106 + (r101 + (r96 + (r91 + (r83 + (r78 + r75))))));
        let r117 = u32(min(i32(u32(max(i32(r2 + args.param_4), 0i))), i32(r19))) * args.param_2;
        let r118 = r16 + r117;
        let t_44 = r118 < args.input_bytes;
        check(t_44, 16u, r118, 0u);
        let t_45 = select(0u, r118, t_44);
        let r120 = weights[15];
        let t_46 = r120 * ((input[t_45 >> 2u] >> ((t_45 & 3u) * 8u)) & 255u);
        let r123 = r28 + r117;
        let t_47 = r123 < args.input_bytes;
        check(t_47, 17u, r123, 0u);
        let t_48 = select(0u, r123, t_47);
        let r125 = weights[16];
        let t_49 = r125 * ((input[t_48 >> 2u] >> ((t_48 & 3u) * 8u)) & 255u);
        let r128 = r35 + r117;
        let t_50 = r128 < args.input_bytes;
        check(t_50, 18u, r128, 0u);
        let t_51 = select(0u, r128, t_50);
        let r130 = weights[17];
        let t_52 = r130 * ((input[t_51 >> 2u] >> ((t_51 & 3u) * 8u)) & 255u);
        let r133 = r43 + r117;
        let t_53 = r133 < args.input_bytes;
        check(t_53, 19u, r133, 0u);
        let t_54 = select(0u, r133, t_53);
        let r135 = weights[18];
        let t_55 = r135 * ((input[t_54 >> 2u] >> ((t_54 & 3u) * 8u)) & 255u);
        let r138 = r51 + r117;
        let t_56 = r138 < args.input_bytes;
        check(t_56, 20u, r138, 0u);
        let t_57 = select(0u, r138, t_56);
        let r140 = weights[19];
        let t_58 = r140 * ((input[t_57 >> 2u] >> ((t_57 & 3u) * 8u)) & 255u);
        let r146 = u32(min(i32(u32(max(i32(r12 + r2), 0i))), i32(r19))) * args.param_2;
        let r147 = r16 + r146;
        let t_59 = r147 < args.input_bytes;
        check(t_59, 21u, r147, 0u);
        let t_60 = select(0u, r147, t_59);
        let r149 = weights[20];
        let t_61 = r149 * ((input[t_60 >> 2u] >> ((t_60 & 3u) * 8u)) & 255u);
        let r152 = r28 + r146;
        let t_62 = r152 < args.input_bytes;
        check(t_62, 22u, r152, 0u);
        let t_63 = select(0u, r152, t_62);
        let r154 = weights[21];
        let t_64 = r154 * ((input[t_63 >> 2u] >> ((t_63 & 3u) * 8u)) & 255u);
        let r155 = t_64 + (t_61 + (t_58 + (t_55 + (t_52 + (t_49 + (t_46 + r112))))));
        let r156 = r154 + (r149 + (r140 + (r135 + (r130 + (r125 + (r120 + r113))))));
        let r157 = r35 + r146;
        let t_65 = r157 < args.input_bytes;
        check(t_65, 23u, r157, 0u);
        let t_66 = select(0u, r157, t_65);
        let r159 = weights[22];
        let t_67 = r159 * ((input[t_66 >> 2u] >> ((t_66 & 3u) * 8u)) & 255u);
        let r162 = r43 + r146;
        let t_68 = r162 < args.input_bytes;
        check(t_68, 24u, r162, 0u);
        let t_69 = select(0u, r162, t_68);
        let r164 = weights[23];
        let t_70 = r164 * ((input[t_69 >> 2u] >> ((t_69 & 3u) * 8u)) & 255u);
        let r167 = r51 + r146;
        let t_71 = r167 < args.input_bytes;
        check(t_71, 25u, r167, 0u);
        let t_72 = select(0u, r167, t_71);
        let r169 = weights[24];
        let t_73 = r169 * ((input[t_72 >> 2u] >> ((t_72 & 3u) * 8u)) & 255u);
        let r172 = u32(max(i32(r169 + (r164 + (r159 + r156))), 1i));
        let r176 = r2 * args.param_2 + r1;
        let t_74 = r176 < args.output_bytes;
        check(t_74, 26u, r176, 0u);
        if t_74 { write_u8_output(r176, min(u32(max(i32(u32(i32(t_73 + (t_70 + (t_67 + r155))) / i32(r172))), 0i)), 255u)); }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

// Other threads write the word's other parts. It tries again if one wrote this part meanwhile, so
// that the two values are never left mixed.
fn write_u8_output(index: u32, x: u32) {
    let shift = index % (32u / 8u) * 8u;
    let zeros = (x ^ ((1u << 8u) - 1u)) << shift;
    loop {
        atomicAnd(&output[index / (32u / 8u)], ~zeros);
        if (atomicOr(&output[index / (32u / 8u)], x << shift) & zeros) == 0u {
            break;
        }
    }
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

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
