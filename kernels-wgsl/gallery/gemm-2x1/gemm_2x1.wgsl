struct Args {
    param_3: u32,
    loop_budget: u32,
    a_bytes: u32,
    b_bytes: u32,
    c_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> c: array<f32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;
var<workgroup> tile_b: array<f32, 256>;
var<workgroup> tile_a: array<f32, 512>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    var budget_left = args.loop_budget;
    let r1 = block_x << 4u;
    let r2 = thread % 16u;
    let r3 = thread / 16u;
    let r4 = (block_y << 5u) + r3;
    let r5 = r4 * args.param_3;
    var f95: f32;
    var f94: f32;
    if 0i < i32(args.param_3) {
        let r23 = r3 * args.param_3 + r2 + r1;
        let r24 = args.param_3 << 4u;
        let t = args.param_3 << 6u;
        let t_1 = (u32(i32(r24) >> 31u) << 2u) + (r24 >> 30u);
        let r26 = args.param_3 * (r4 + 16u) + r2;
        let r27 = r2 + r5;
        var rd26 = r23 << 2u;
        var rd26_1 = (u32(i32(r23) >> 31u) << 2u) + (r23 >> 30u) + 512u;
        var rd25 = r26 << 2u;
        var rd25_1 = (u32(i32(r26) >> 31u) << 2u) + (r26 >> 30u) + 256u;
        var rd24 = r27 << 2u;
        var rd24_1 = (u32(i32(r27) >> 31u) << 2u) + (r27 >> 30u) + 256u;
        var f95_1 = keep(0.0f);
        var r32 = 0u;
        var f94_1 = keep(0.0f);
        loop {
            if budget_left < 16u {
                check(false, 6u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let t_2 = args.a_bytes / 4u;
            let t_3 = rd24 >> 2u;
            let t_4 = rd24_1 - 256u == 0u && t_3 < t_2;
            check(t_4, 1u, rd24, rd24_1);
            let t_5 = r3 * 16u;
            let t_6 = t_5 + r2;
            tile_a[t_6] = a[select(0u, t_3, t_4)];
            let t_7 = rd25 >> 2u;
            let t_8 = rd25_1 - 256u == 0u && t_7 < t_2;
            check(t_8, 2u, rd25, rd25_1);
            tile_a[t_6 + 256u] = a[select(0u, t_7, t_8)];
            let t_9 = rd26 >> 2u;
            let t_10 = rd26_1 - 512u == 0u && t_9 < args.b_bytes / 4u;
            check(t_10, 3u, rd26, rd26_1);
            tile_b[t_6] = b[select(0u, t_9, t_10)];
            workgroupBarrier();
            let f15 = tile_b[r2];
            let f20 = tile_b[r2 + 16u];
            let t_11 = fma(f20, tile_a[t_5 + 1u], fma(f15, tile_a[t_5], f94_1));
            let t_12 = fma(f20, tile_a[t_5 + 257u], fma(f15, tile_a[t_5 + 256u], f95_1));
            let f25 = tile_b[r2 + 32u];
            let f30 = tile_b[r2 + 48u];
            let t_13 = fma(f30, tile_a[t_5 + 3u], fma(f25, tile_a[t_5 + 2u], t_11));
            let t_14 = fma(f30, tile_a[t_5 + 259u], fma(f25, tile_a[t_5 + 258u], t_12));
            let f35 = tile_b[r2 + 64u];
            let f40 = tile_b[r2 + 80u];
            let t_15 = fma(f40, tile_a[t_5 + 5u], fma(f35, tile_a[t_5 + 4u], t_13));
            let t_16 = fma(f40, tile_a[t_5 + 261u], fma(f35, tile_a[t_5 + 260u], t_14));
            let f45 = tile_b[r2 + 96u];
            let f50 = tile_b[r2 + 112u];
            let t_17 = fma(f50, tile_a[t_5 + 7u], fma(f45, tile_a[t_5 + 6u], t_15));
            let t_18 = fma(f50, tile_a[t_5 + 263u], fma(f45, tile_a[t_5 + 262u], t_16));
            let f55 = tile_b[r2 + 128u];
            let f60 = tile_b[r2 + 144u];
            let t_19 = fma(f60, tile_a[t_5 + 9u], fma(f55, tile_a[t_5 + 8u], t_17));
            let t_20 = fma(f60, tile_a[t_5 + 265u], fma(f55, tile_a[t_5 + 264u], t_18));
            let f65 = tile_b[r2 + 160u];
            let f70 = tile_b[r2 + 176u];
            let t_21 = fma(f70, tile_a[t_5 + 11u], fma(f65, tile_a[t_5 + 10u], t_19));
            let t_22 = fma(f70, tile_a[t_5 + 267u], fma(f65, tile_a[t_5 + 266u], t_20));
            let f75 = tile_b[r2 + 192u];
            let f80 = tile_b[r2 + 208u];
            let t_23 = fma(f80, tile_a[t_5 + 13u], fma(f75, tile_a[t_5 + 12u], t_21));
            let t_24 = fma(f80, tile_a[t_5 + 269u], fma(f75, tile_a[t_5 + 268u], t_22));
            let f85 = tile_b[r2 + 224u];
            let f90 = tile_b[r2 + 240u];
            let t_25 = fma(f90, tile_a[t_5 + 15u], fma(f85, tile_a[t_5 + 14u], t_23));
            let t_26 = fma(f90, tile_a[t_5 + 271u], fma(f85, tile_a[t_5 + 270u], t_24));
            workgroupBarrier();
            let t_27 = rd26 + t;
            let t_28 = rd26_1 + t_1 + u32(t_27 < t);
            let t_29 = rd25 + 64u;
            let t_30 = rd25_1 + u32(t_29 < 64u);
            let t_31 = rd24 + 64u;
            let t_32 = rd24_1 + u32(t_31 < 64u);
            let r32_1 = r32 + 16u;
            if i32(r32_1) >= i32(args.param_3) {
                f95 = t_26;
                f94 = t_25;
                break;
            }
            rd26 = t_27;
            rd26_1 = t_28;
            rd25 = t_29;
            rd25_1 = t_30;
            rd24 = t_31;
            rd24_1 = t_32;
            f95_1 = t_26;
            r32 = r32_1;
            f94_1 = t_25;
        }
    } else {
        f95 = 0.0f;
        f94 = 0.0f;
    }
    let r28 = r1 + r2;
    let r30 = r5 + r28;
    let t_33 = args.c_bytes / 4u;
    let t_34 = r30 < t_33;
    check(t_34, 4u, r30, 0u);
    if t_34 { c[r30] = f94; }
    let r31 = (r4 + 16u) * args.param_3 + r28;
    let t_35 = r31 < t_33;
    check(t_35, 5u, r31, 0u);
    if t_35 { c[r31] = f95; }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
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

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
