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
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;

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
        let p8 = r2 < 1u || (i32(r1) < 1i || i32(args.param_2 - 1u) <= i32(r1));
        var r50: u32;
        var r51: u32;
        if i32(args.param_3 - 1u) <= i32(r2) || p8 {
            r50 = 0u;
            r51 = 0u;
        } else {
            let r22 = r2 * args.param_2;
            let t = r22 + r1;
            let t_1 = u32(i32(r22) >> 31u) + u32(i32(r1) >> 31u) + u32(t < r1);
            let r23 = 0u - args.param_2;
            let t_2 = t + r23;
            let t_3 = t_1 + u32(i32(r23) >> 31u) + u32(t_2 < r23);
            let t_4 = t_3 + 256u;
            let t_5 = t + args.param_2;
            let t_6 = t_1 + u32(i32(args.param_2) >> 31u) + u32(t_5 < args.param_2);
            let t_7 = t_6 + 256u;
            let t_8 = t_2 + 1u;
            let t_9 = u32(t_8 < 1u);
            let t_10 = t_3 + t_9 == 0u && t_8 < args.input_bytes;
            check(t_10, 1u, t_8, t_4 + t_9);
            let t_11 = select(0u, t_8, t_10);
            let r24 = (input[t_11 >> 2u] >> ((t_11 & 3u) * 8u)) & 255u;
            let t_12 = t + 1u;
            let t_13 = u32(t_12 < 1u);
            let t_14 = t_1 + t_13 == 0u && t_12 < args.input_bytes;
            check(t_14, 2u, t_12, t_1 + 256u + t_13);
            let t_15 = select(0u, t_12, t_14);
            let t_16 = t_5 + 1u;
            let t_17 = u32(t_16 < 1u);
            let t_18 = t_6 + t_17 == 0u && t_16 < args.input_bytes;
            check(t_18, 3u, t_16, t_7 + t_17);
            let t_19 = select(0u, t_16, t_18);
            let r26 = (input[t_19 >> 2u] >> ((t_19 & 3u) * 8u)) & 255u;
            let t_20 = t_2 - 1u;
            let t_21 = u32(t_20 < 0xffffffffu);
            let t_22 = t_3 - 1u + t_21 == 0u && t_20 < args.input_bytes;
            check(t_22, 4u, t_20, t_3 + 255u + t_21);
            let t_23 = select(0u, t_20, t_22);
            let r27 = (input[t_23 >> 2u] >> ((t_23 & 3u) * 8u)) & 255u;
            let t_24 = t - 1u;
            let t_25 = u32(t_24 < 0xffffffffu);
            let t_26 = t_1 - 1u + t_25 == 0u && t_24 < args.input_bytes;
            check(t_26, 5u, t_24, t_1 + 255u + t_25);
            let t_27 = select(0u, t_24, t_26);
            let r28 = (input[t_27 >> 2u] >> ((t_27 & 3u) * 8u)) & 255u;
            let t_28 = t_5 - 1u;
            let t_29 = u32(t_28 < 0xffffffffu);
            let t_30 = t_6 - 1u + t_29 == 0u && t_28 < args.input_bytes;
            check(t_30, 6u, t_28, t_6 + 255u + t_29);
            let t_31 = select(0u, t_28, t_30);
            let r29 = (input[t_31 >> 2u] >> ((t_31 & 3u) * 8u)) & 255u;
            let r30 = ((input[t_15 >> 2u] >> ((t_15 & 3u) * 8u)) & 255u) - r28;
            let t_32 = t_6 == 0u && t_5 < args.input_bytes;
            check(t_32, 7u, t_5, t_7);
            let t_33 = select(0u, t_5, t_32);
            let t_34 = t_3 == 0u && t_2 < args.input_bytes;
            check(t_34, 8u, t_2, t_4);
            let t_35 = select(0u, t_2, t_34);
            let r36 = (input[t_35 >> 2u] >> ((t_35 & 3u) * 8u)) & 255u;
            let r37 = ((input[t_33 >> 2u] >> ((t_33 & 3u) * 8u)) & 255u) - r36;
            r50 = r26 + r24 - r27 - r29 + (r30 << 1u);
            r51 = r26 + r29 - r27 - r24 + (r37 << 1u);
        }
        let r7 = select(r50, 0u - r50, i32(r50) < 0i);
        let r8 = select(r51, 0u - r51, i32(r51) < 0i);
        var rs14: u32;
        var rs15: u32;
        var rs16: u32;
        if i32(r8 + r7) < i32(args.param_4) {
            rs14 = 0u;
            rs15 = 0u;
            rs16 = 0u;
        } else {
            let r44 = min(r7 >> 1u, 255u);
            let r46 = min(r8 >> 1u, 255u);
            rs14 = r44;
            rs15 = (r46 + r44) >> 1u;
            rs16 = r46;
        }
        let r49 = r2 * args.param_2 + r1;
        let t_36 = r49 < args.output_bytes / 4u;
        check(t_36, 9u, r49, 0u);
        if t_36 { output[r49] = rs14 + (rs15 << 8u) + (rs16 << 16u) + 0xff000000u; }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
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
