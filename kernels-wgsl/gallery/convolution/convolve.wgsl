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
    if !((i32(r1) >= i32(args.param_2)) | (i32(r2) >= i32(args.param_3))) {
        let r12 = args.param_4 << 1u;
        let r15 = args.param_2 - 1u;
        let r16 = u32(min(i32(u32(max(i32(r1 - r12), 0i))), i32(r15)));
        let r19 = args.param_3 - 1u;
        let r21 = u32(min(i32(u32(max(i32(r2 - r12), 0i))), i32(r19))) * args.param_2;
        let r22 = r16 + r21;
        let r24 = weights[0];
        let r25 = r24 * ((input[r22 >> 2u] >> ((r22 * 8u) & 31u)) & 255u);
        let r28 = u32(min(i32(u32(max(i32(r1 - args.param_4), 0i))), i32(r15)));
        let r29 = r28 + r21;
        let r31 = weights[1];
        let t = r31 * ((input[r29 >> 2u] >> ((r29 * 8u) & 31u)) & 255u);
        let r35 = u32(min(i32(u32(max(i32(r1), 0i))), i32(r15)));
        let r36 = r35 + r21;
        let r38 = weights[2];
        let t_1 = r38 * ((input[r36 >> 2u] >> ((r36 * 8u) & 31u)) & 255u);
        let r41 = r1 + args.param_4;
        let r43 = u32(min(i32(u32(max(i32(r41), 0i))), i32(r15)));
        let r44 = r43 + r21;
        let r46 = weights[3];
        let t_2 = r46 * ((input[r44 >> 2u] >> ((r44 * 8u) & 31u)) & 255u);
        let r51 = u32(min(i32(u32(max(i32(r41 + args.param_4), 0i))), i32(r15)));
        let r52 = r51 + r21;
        let r54 = weights[4];
        let t_3 = r54 * ((input[r52 >> 2u] >> ((r52 * 8u) & 31u)) & 255u);
        let r60 = u32(min(i32(u32(max(i32(r2 - args.param_4), 0i))), i32(r19))) * args.param_2;
        let r61 = r16 + r60;
        let r63 = weights[5];
        let t_4 = r63 * ((input[r61 >> 2u] >> ((r61 * 8u) & 31u)) & 255u);
        let r66 = r28 + r60;
        let r68 = weights[6];
        let t_5 = r68 * ((input[r66 >> 2u] >> ((r66 * 8u) & 31u)) & 255u);
        let r71 = r35 + r60;
        let t_6 = r71 < args.input_bytes;
        let r73 = weights[7];
        let t_7 = r73 * ((input[r71 >> 2u] >> ((r71 * 8u) & 31u)) & 255u);
        let r74 = t_7 + (t_5 + (t_4 + (t_3 + (t_2 + (t_1 + (t + r25))))));
        let r75 = r73 + (r68 + (r63 + (r54 + (r46 + (r38 + (r31 + r24))))));
        let r76 = r43 + r60;
        let r78 = weights[8];
        let t_8 = r78 * ((input[r76 >> 2u] >> ((r76 * 8u) & 31u)) & 255u);
        let r81 = r51 + r60;
        let r83 = weights[9];
        let t_9 = r83 * ((input[r81 >> 2u] >> ((r81 * 8u) & 31u)) & 255u);
        let r88 = u32(min(i32(r2), i32(r19))) * args.param_2;
        let r89 = r16 + r88;
        let r91 = weights[10];
        let t_10 = r91 * ((input[r89 >> 2u] >> ((r89 * 8u) & 31u)) & 255u);
        let r94 = r28 + r88;
        let t_11 = r94 < args.input_bytes;
        let r96 = weights[11];
        let t_12 = r96 * ((input[r94 >> 2u] >> ((r94 * 8u) & 31u)) & 255u);
        let r99 = r35 + r88;
        let r101 = weights[12];
        let t_13 = r101 * ((input[r99 >> 2u] >> ((r99 * 8u) & 31u)) & 255u);
        let r104 = r43 + r88;
        let r106 = weights[13];
        let t_14 = r106 * ((input[r104 >> 2u] >> ((r104 * 8u) & 31u)) & 255u);
        let r109 = r51 + r88;
        let r111 = weights[14];
        let t_15 = r111 * ((input[r109 >> 2u] >> ((r109 * 8u) & 31u)) & 255u);
        let r112 = t_15 + (t_14 + (t_13 + (t_12 + (t_10 + (t_9 + (t_8 + r74))))));
        let r113 = r111 + (r106 + (r101 + (r96 + (r91 + (r83 + (r78 + r75))))));
        let r117 = u32(min(i32(u32(max(i32(r2 + args.param_4), 0i))), i32(r19))) * args.param_2;
        let r118 = r16 + r117;
        let t_16 = r118 < args.input_bytes;
        let t_17 = (((r22 < args.input_bytes) & (r29 < args.input_bytes)) & (r36 < args.input_bytes)) & (r44 < args.input_bytes);
        let t_18 = (((t_17 & (r52 < args.input_bytes)) & (r61 < args.input_bytes)) & (r66 < args.input_bytes)) & t_6;
        let t_19 = (((t_18 & (r76 < args.input_bytes)) & (r81 < args.input_bytes)) & (r89 < args.input_bytes)) & t_11;
        let t_20 = (((t_19 & (r99 < args.input_bytes)) & (r104 < args.input_bytes)) & (r109 < args.input_bytes)) & t_16;
        if !t_20 {
            check((r22 < args.input_bytes), 1u, r22, 0u);
            check((r29 < args.input_bytes), 2u, r29, 0u);
            check((r36 < args.input_bytes), 3u, r36, 0u);
            check((r44 < args.input_bytes), 4u, r44, 0u);
            check((r52 < args.input_bytes), 5u, r52, 0u);
            check((r61 < args.input_bytes), 6u, r61, 0u);
            check((r66 < args.input_bytes), 7u, r66, 0u);
            check((r71 < args.input_bytes), 8u, r71, 0u);
            check((r76 < args.input_bytes), 9u, r76, 0u);
            check((r81 < args.input_bytes), 10u, r81, 0u);
            check((r89 < args.input_bytes), 11u, r89, 0u);
            check((r94 < args.input_bytes), 12u, r94, 0u);
            check((r99 < args.input_bytes), 13u, r99, 0u);
            check((r104 < args.input_bytes), 14u, r104, 0u);
            check((r109 < args.input_bytes), 15u, r109, 0u);
            check((r118 < args.input_bytes), 16u, r118, 0u);
        }
        let r120 = weights[15];
        let t_21 = r120 * ((input[r118 >> 2u] >> ((r118 * 8u) & 31u)) & 255u);
        let r123 = r28 + r117;
        let r125 = weights[16];
        let t_22 = r125 * ((input[r123 >> 2u] >> ((r123 * 8u) & 31u)) & 255u);
        let r128 = r35 + r117;
        let r130 = weights[17];
        let t_23 = r130 * ((input[r128 >> 2u] >> ((r128 * 8u) & 31u)) & 255u);
        let r133 = r43 + r117;
        let r135 = weights[18];
        let t_24 = r135 * ((input[r133 >> 2u] >> ((r133 * 8u) & 31u)) & 255u);
        let r138 = r51 + r117;
        let r140 = weights[19];
        let t_25 = r140 * ((input[r138 >> 2u] >> ((r138 * 8u) & 31u)) & 255u);
        let r146 = u32(min(i32(u32(max(i32(r12 + r2), 0i))), i32(r19))) * args.param_2;
        let r147 = r16 + r146;
        let r149 = weights[20];
        let t_26 = r149 * ((input[r147 >> 2u] >> ((r147 * 8u) & 31u)) & 255u);
        let r152 = r28 + r146;
        let r154 = weights[21];
        let t_27 = r154 * ((input[r152 >> 2u] >> ((r152 * 8u) & 31u)) & 255u);
        let r155 = t_27 + (t_26 + (t_25 + (t_24 + (t_23 + (t_22 + (t_21 + r112))))));
        let r156 = r154 + (r149 + (r140 + (r135 + (r130 + (r125 + (r120 + r113))))));
        let r157 = r35 + r146;
        let r159 = weights[22];
        let t_28 = r159 * ((input[r157 >> 2u] >> ((r157 * 8u) & 31u)) & 255u);
        let r162 = r43 + r146;
        let t_29 = r162 < args.input_bytes;
        let r164 = weights[23];
        let t_30 = r164 * ((input[r162 >> 2u] >> ((r162 * 8u) & 31u)) & 255u);
        let r167 = r51 + r146;
        let r169 = weights[24];
        let t_31 = r169 * ((input[r167 >> 2u] >> ((r167 * 8u) & 31u)) & 255u);
        let r172 = u32(max(i32(r169 + (r164 + (r159 + r156))), 1i));
        let r176 = r2 * args.param_2 + r1;
        let t_32 = r176 < args.output_bytes;
        if t_32 { write_u8_output(r176, min(u32(max(i32(u32(i32(t_31 + (t_30 + (t_28 + r155))) / i32(r172))), 0i)), 255u)); }
        let t_33 = (((r123 < args.input_bytes) & (r128 < args.input_bytes)) & (r133 < args.input_bytes)) & (r138 < args.input_bytes);
        let t_34 = (((t_33 & (r147 < args.input_bytes)) & (r152 < args.input_bytes)) & (r157 < args.input_bytes)) & t_29;
        if !((t_34 & (r167 < args.input_bytes)) & t_32) {
            check((r123 < args.input_bytes), 17u, r123, 0u);
            check((r128 < args.input_bytes), 18u, r128, 0u);
            check((r133 < args.input_bytes), 19u, r133, 0u);
            check((r138 < args.input_bytes), 20u, r138, 0u);
            check((r147 < args.input_bytes), 21u, r147, 0u);
            check((r152 < args.input_bytes), 22u, r152, 0u);
            check((r157 < args.input_bytes), 23u, r157, 0u);
            check((r162 < args.input_bytes), 24u, r162, 0u);
            check((r167 < args.input_bytes), 25u, r167, 0u);
            check((r176 < args.output_bytes), 26u, r176, 0u);
        }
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
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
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
