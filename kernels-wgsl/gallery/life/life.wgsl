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
        let t = args.param_2 == 0u;
        note_zero_divisor(t);
        let r14 = select(remainder_signed(r1 + args.param_2 - 1u, args.param_2), 0xffffffffu, t);
        note_zero_divisor(t);
        let r16 = select(remainder_signed(r1 + 1u, args.param_2), 0xffffffffu, t);
        let t_1 = args.param_3 == 0u;
        note_zero_divisor(t_1);
        let r20 = select(remainder_signed(r2 + args.param_3 - 1u, args.param_3), 0xffffffffu, t_1) * args.param_2;
        let t_2 = u32(i32(r20) >> 31u);
        let r21 = r2 * args.param_2;
        let t_3 = u32(i32(r21) >> 31u);
        note_zero_divisor(t_1);
        let r24 = select(remainder_signed(r2 + 1u, args.param_3), 0xffffffffu, t_1) * args.param_2;
        let t_4 = u32(i32(r24) >> 31u);
        let t_5 = u32(i32(r14) >> 31u);
        let t_6 = r20 + r14;
        let t_7 = t_2 + t_5 + u32(t_6 < r14);
        let t_8 = t_7 + 256u;
        let t_9 = (t_7 == 0u) & (t_6 < args.cells_bytes);
        let r25 = (cells[t_6 >> 2u] >> ((t_6 * 8u) & 31u)) & 255u;
        let t_10 = u32(i32(r1) >> 31u);
        let t_11 = r20 + r1;
        let t_12 = t_2 + t_10 + u32(t_11 < r1);
        let t_13 = t_12 + 256u;
        let t_14 = (t_12 == 0u) & (t_11 < args.cells_bytes);
        let r27 = ((cells[t_11 >> 2u] >> ((t_11 * 8u) & 31u)) & 255u) + r25;
        let t_15 = u32(i32(r16) >> 31u);
        let t_16 = r20 + r16;
        let t_17 = t_2 + t_15 + u32(t_16 < r16);
        let t_18 = t_17 + 256u;
        let t_19 = (t_17 == 0u) & (t_16 < args.cells_bytes);
        let r29 = r27 + ((cells[t_16 >> 2u] >> ((t_16 * 8u) & 31u)) & 255u);
        let t_20 = r14 + r21;
        let t_21 = t_5 + t_3 + u32(t_20 < r21);
        let t_22 = t_21 + 256u;
        let t_23 = (t_21 == 0u) & (t_20 < args.cells_bytes);
        let r31 = r29 + ((cells[t_20 >> 2u] >> ((t_20 * 8u) & 31u)) & 255u);
        let t_24 = r16 + r21;
        let t_25 = t_15 + t_3 + u32(t_24 < r21);
        let t_26 = t_25 + 256u;
        let t_27 = (t_25 == 0u) & (t_24 < args.cells_bytes);
        let r33 = r31 + ((cells[t_24 >> 2u] >> ((t_24 * 8u) & 31u)) & 255u);
        let t_28 = r24 + r14;
        let t_29 = t_4 + t_5 + u32(t_28 < r14);
        let t_30 = t_29 + 256u;
        let t_31 = (t_29 == 0u) & (t_28 < args.cells_bytes);
        let r35 = r33 + ((cells[t_28 >> 2u] >> ((t_28 * 8u) & 31u)) & 255u);
        let t_32 = r24 + r1;
        let t_33 = t_4 + t_10 + u32(t_32 < r1);
        let t_34 = t_33 + 256u;
        let t_35 = (t_33 == 0u) & (t_32 < args.cells_bytes);
        let r37 = r35 + ((cells[t_32 >> 2u] >> ((t_32 * 8u) & 31u)) & 255u);
        let t_36 = r24 + r16;
        let t_37 = t_4 + t_15 + u32(t_36 < r16);
        let t_38 = t_37 + 256u;
        let t_39 = (t_37 == 0u) & (t_36 < args.cells_bytes);
        let r11 = r37 + ((cells[t_36 >> 2u] >> ((t_36 * 8u) & 31u)) & 255u);
        let p4 = r11 == 3u;
        let t_40 = ((((((t_9 & t_14) & t_19) & t_23) & t_27) & t_31) & t_35) & t_39;
        if !t_40 {
            check(t_9, 1u, t_6, t_8);
            check(t_14, 2u, t_11, t_13);
            check(t_19, 3u, t_16, t_18);
            check(t_23, 4u, t_20, t_22);
            check(t_27, 5u, t_24, t_26);
            check(t_31, 6u, t_28, t_30);
            check(t_35, 7u, t_32, t_34);
            check(t_39, 8u, t_36, t_38);
        }
        var rs6: u32;
        if p4 {
            rs6 = 1u;
        } else {
            if r11 != 2u {
                rs6 = 0u;
            } else {
                let t_41 = r21 + r1;
                let t_42 = t_3 + t_10 + u32(t_41 < r1);
                let p6 = ((cells[t_41 >> 2u] >> ((t_41 * 8u) & 31u)) & 255u) != 0u;
                check((t_42 == 0u) & (t_41 < args.cells_bytes), 9u, t_41, t_42 + 256u);
                rs6 = u32(p6);
            }
        }
        let r40 = r21 + r1;
        let t_43 = r40 < args.next_bytes;
        if t_43 { write_u8_next(r40, rs6); }
        check(t_43, 10u, r40, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_zero_divisor();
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

fn note_zero_divisor(is_zero: bool) {
    has_divided_by_zero |= is_zero;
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

// It is no fault, since NVIDIA hardware goes on too.
fn report_zero_divisor() {
    if has_divided_by_zero {
        atomicOr(&report[0], 512u);
    }
}

var<private> has_divided_by_zero: bool;

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
