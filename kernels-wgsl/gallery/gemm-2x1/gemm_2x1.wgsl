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
        let r24 = args.param_3 << 4u;
        var f95_1 = keep(0.0f);
        var r32 = 0u;
        var f94_1 = keep(0.0f);
        var rd26 = r3 * args.param_3 + r2 + r1;
        var rd25 = args.param_3 * (r4 + 16u) + r2;
        var rd24 = r2 + r5;
        loop {
            if budget_left < 16u {
                check(false, 6u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let t = args.a_bytes / 4u;
            let r17 = r3 * 16u;
            let t_1 = r17 + r2;
            tile_a[t_1] = a[rd24];
            tile_a[t_1 + 256u] = a[rd25];
            let t_2 = args.b_bytes / 4u;
            tile_b[t_1] = b[rd26];
            workgroupBarrier();
            let f15 = tile_b[r2];
            let f20 = tile_b[r2 + 16u];
            let f21 = fma(f20, tile_a[r17 + 1u], fma(f15, tile_a[r17], f94_1));
            let f23 = fma(f20, tile_a[r17 + 257u], fma(f15, tile_a[r17 + 256u], f95_1));
            let f25 = tile_b[r2 + 32u];
            let f30 = tile_b[r2 + 48u];
            let f31 = fma(f30, tile_a[r17 + 3u], fma(f25, tile_a[r17 + 2u], f21));
            let f33 = fma(f30, tile_a[r17 + 259u], fma(f25, tile_a[r17 + 258u], f23));
            let f35 = tile_b[r2 + 64u];
            let f40 = tile_b[r2 + 80u];
            let f41 = fma(f40, tile_a[r17 + 5u], fma(f35, tile_a[r17 + 4u], f31));
            let f43 = fma(f40, tile_a[r17 + 261u], fma(f35, tile_a[r17 + 260u], f33));
            let f45 = tile_b[r2 + 96u];
            let f50 = tile_b[r2 + 112u];
            let f51 = fma(f50, tile_a[r17 + 7u], fma(f45, tile_a[r17 + 6u], f41));
            let f53 = fma(f50, tile_a[r17 + 263u], fma(f45, tile_a[r17 + 262u], f43));
            let f55 = tile_b[r2 + 128u];
            let f60 = tile_b[r2 + 144u];
            let f61 = fma(f60, tile_a[r17 + 9u], fma(f55, tile_a[r17 + 8u], f51));
            let f63 = fma(f60, tile_a[r17 + 265u], fma(f55, tile_a[r17 + 264u], f53));
            let f65 = tile_b[r2 + 160u];
            let f70 = tile_b[r2 + 176u];
            let f71 = fma(f70, tile_a[r17 + 11u], fma(f65, tile_a[r17 + 10u], f61));
            let f73 = fma(f70, tile_a[r17 + 267u], fma(f65, tile_a[r17 + 266u], f63));
            let f75 = tile_b[r2 + 192u];
            let f80 = tile_b[r2 + 208u];
            let f81 = fma(f80, tile_a[r17 + 13u], fma(f75, tile_a[r17 + 12u], f71));
            let f83 = fma(f80, tile_a[r17 + 269u], fma(f75, tile_a[r17 + 268u], f73));
            let f85 = tile_b[r2 + 224u];
            let f90 = tile_b[r2 + 240u];
            let f94_2 = fma(f90, tile_a[r17 + 15u], fma(f85, tile_a[r17 + 14u], f81));
            let f95_2 = fma(f90, tile_a[r17 + 271u], fma(f85, tile_a[r17 + 270u], f83));
            workgroupBarrier();
            let r32_1 = r32 + 16u;
            let p2 = i32(r32_1) < i32(args.param_3);
            let rd26_1 = rd26 + r24;
            let rd25_1 = rd25 + 16u;
            let rd24_1 = rd24 + 16u;
            if !(((rd24 < t) & (rd25 < t)) & (rd26 < t_2)) {
                check((rd24 < t), 1u, rd24, 0u);
                check((rd25 < t), 2u, rd25, 0u);
                check((rd26 < t_2), 3u, rd26, 0u);
            }
            if !p2 {
                f95 = f95_2;
                f94 = f94_2;
                break;
            }
            f95_1 = f95_2;
            r32 = r32_1;
            f94_1 = f94_2;
            rd26 = rd26_1;
            rd25 = rd25_1;
            rd24 = rd24_1;
        }
    } else {
        f95 = 0.0f;
        f94 = 0.0f;
    }
    let r28 = r1 + r2;
    let r30 = r5 + r28;
    let t_3 = args.c_bytes / 4u;
    let t_4 = r30 < t_3;
    if t_4 { c[r30] = f94; }
    let r31 = (r4 + 16u) * args.param_3 + r28;
    let t_5 = r31 < t_3;
    if t_5 { c[r31] = f95; }
    if !(t_4 & t_5) {
        check((r30 < t_3), 4u, r30, 0u);
        check((r31 < t_3), 5u, r31, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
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

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;
