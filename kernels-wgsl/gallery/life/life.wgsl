struct Args {
    param_2: u32,
    param_3: u32,
    cells_bytes: u32,
    next_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> next: array<atomic<u32>>;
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
    if !((i32(r1) >= i32(args.param_2)) | (i32(r2) >= i32(args.param_3))) {
        let r14 = remainder_signed(r1 + args.param_2 - 1u, args.param_2);
        let r16 = remainder_signed(r1 + 1u, args.param_2);
        let r20 = remainder_signed(r2 + args.param_3 - 1u, args.param_3) * args.param_2;
        let t = u32(i32(r20) >> 31u);
        let r21 = r2 * args.param_2;
        let t_1 = u32(i32(r21) >> 31u);
        let r24 = remainder_signed(r2 + 1u, args.param_3) * args.param_2;
        let t_2 = u32(i32(r24) >> 31u);
        let t_3 = u32(i32(r14) >> 31u);
        let t_4 = r20 + r14;
        let t_5 = t + t_3 + u32(t_4 < r14);
        let t_6 = t_5 + 256u;
        let t_7 = (t_5 == 0u) & (t_4 < args.cells_bytes);
        let r25 = (cells[t_4 >> 2u] >> ((t_4 * 8u) & 31u)) & 255u;
        let t_8 = u32(i32(r1) >> 31u);
        let t_9 = r20 + r1;
        let t_10 = t + t_8 + u32(t_9 < r1);
        let t_11 = t_10 + 256u;
        let t_12 = (t_10 == 0u) & (t_9 < args.cells_bytes);
        let r27 = ((cells[t_9 >> 2u] >> ((t_9 * 8u) & 31u)) & 255u) + r25;
        let t_13 = u32(i32(r16) >> 31u);
        let t_14 = r20 + r16;
        let t_15 = t + t_13 + u32(t_14 < r16);
        let t_16 = t_15 + 256u;
        let t_17 = (t_15 == 0u) & (t_14 < args.cells_bytes);
        let r29 = r27 + ((cells[t_14 >> 2u] >> ((t_14 * 8u) & 31u)) & 255u);
        let t_18 = r14 + r21;
        let t_19 = t_3 + t_1 + u32(t_18 < r21);
        let t_20 = t_19 + 256u;
        let t_21 = (t_19 == 0u) & (t_18 < args.cells_bytes);
        let r31 = r29 + ((cells[t_18 >> 2u] >> ((t_18 * 8u) & 31u)) & 255u);
        let t_22 = r16 + r21;
        let t_23 = t_13 + t_1 + u32(t_22 < r21);
        let t_24 = t_23 + 256u;
        let t_25 = (t_23 == 0u) & (t_22 < args.cells_bytes);
        let r33 = r31 + ((cells[t_22 >> 2u] >> ((t_22 * 8u) & 31u)) & 255u);
        let t_26 = r24 + r14;
        let t_27 = t_2 + t_3 + u32(t_26 < r14);
        let t_28 = t_27 + 256u;
        let t_29 = (t_27 == 0u) & (t_26 < args.cells_bytes);
        let r35 = r33 + ((cells[t_26 >> 2u] >> ((t_26 * 8u) & 31u)) & 255u);
        let t_30 = r24 + r1;
        let t_31 = t_2 + t_8 + u32(t_30 < r1);
        let t_32 = t_31 + 256u;
        let t_33 = (t_31 == 0u) & (t_30 < args.cells_bytes);
        let r37 = r35 + ((cells[t_30 >> 2u] >> ((t_30 * 8u) & 31u)) & 255u);
        let t_34 = r24 + r16;
        let t_35 = t_2 + t_13 + u32(t_34 < r16);
        let t_36 = t_35 + 256u;
        let t_37 = (t_35 == 0u) & (t_34 < args.cells_bytes);
        let r11 = r37 + ((cells[t_34 >> 2u] >> ((t_34 * 8u) & 31u)) & 255u);
        let p4 = r11 == 3u;
        let t_38 = ((((((t_7 & t_12) & t_17) & t_21) & t_25) & t_29) & t_33) & t_37;
        if !t_38 {
            check(t_7, 1u, t_4, t_6);
            check(t_12, 2u, t_9, t_11);
            check(t_17, 3u, t_14, t_16);
            check(t_21, 4u, t_18, t_20);
            check(t_25, 5u, t_22, t_24);
            check(t_29, 6u, t_26, t_28);
            check(t_33, 7u, t_30, t_32);
            check(t_37, 8u, t_34, t_36);
        }
        var rs6: u32;
        if p4 {
            rs6 = 1u;
        } else {
            if r11 != 2u {
                rs6 = 0u;
            } else {
                let t_39 = r21 + r1;
                let t_40 = t_1 + t_8 + u32(t_39 < r1);
                let p6 = ((cells[t_39 >> 2u] >> ((t_39 * 8u) & 31u)) & 255u) != 0u;
                check((t_40 == 0u) & (t_39 < args.cells_bytes), 9u, t_39, t_40 + 256u);
                rs6 = u32(p6);
            }
        }
        let r40 = r21 + r1;
        let t_41 = r40 < args.next_bytes;
        if t_41 { write_u8_next(r40, rs6); }
        check(t_41, 10u, r40, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

// Other threads write the word's other parts. It tries again if one wrote this part meanwhile, so
// that the two values are never left mixed.
fn write_u8_next(index: u32, x: u32) {
    let shift = index % (32u / 8u) * 8u;
    let zeros = (x ^ ((1u << 8u) - 1u)) << shift;
    loop {
        atomicAnd(&next[index / (32u / 8u)], ~zeros);
        if (atomicOr(&next[index / (32u / 8u)], x << shift) & zeros) == 0u {
            break;
        }
    }
}

fn remainder_signed(a: u32, b: u32) -> u32 {
    let size = u32(abs(i32(a))) % u32(abs(i32(b)));
    return select(size, 0u - size, i32(a) < 0);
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
