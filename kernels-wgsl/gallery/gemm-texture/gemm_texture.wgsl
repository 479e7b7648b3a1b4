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
var<workgroup> tile_a: array<f32, 256>;
var<workgroup> tile_b: array<f32, 256>;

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
    let r28 = thread % 16u;
    let r2 = (block_x << 4u) + r28;
    let r27 = thread / 16u;
    let r4 = (block_y << 4u) + r27;
    var f70: f32;
    if i32(args.param_3) < 1i {
        f70 = 0.0f;
    } else {
        let f1 = bitcast<u32>(from_i32(r4) + 0.5f);
        let f2 = bitcast<u32>(from_i32(r2) + 0.5f);
        var r28_1 = r28;
        var r27_1 = r27;
        var f70_1 = keep(0.0f);
        var r29 = 0u;
        loop {
            if budget_left < 16u {
                check(false, 6u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let t = min(u32(max(i32(texel_of(f1)), 0i)), 63u) * 64u;
            let t_1 = min(u32(max(i32(texel_of(bitcast<u32>(from_i32(r28_1) + 0.5f))), 0i)), 63u) + t;
            let t_2 = args.a_bytes / 4u;
            let r21 = r27 * 16u;
            let t_3 = r21 + r28;
            tile_a[t_3] = a[t_1];
            let t_4 = min(u32(max(i32(texel_of(bitcast<u32>(from_i32(r27_1) + 0.5f))), 0i)), 63u) * 64u;
            let t_5 = min(u32(max(i32(texel_of(f2)), 0i)), 63u) + t_4;
            let t_6 = args.b_bytes / 4u;
            tile_b[t_3] = b[t_5];
            workgroupBarrier();
            let f24 = fma(tile_a[r21], tile_b[r28], f70_1);
            let f27 = fma(tile_a[r21 + 1u], tile_b[r28 + 16u], f24);
            let f30 = fma(tile_a[r21 + 2u], tile_b[r28 + 32u], f27);
            let f33 = fma(tile_a[r21 + 3u], tile_b[r28 + 48u], f30);
            let f36 = fma(tile_a[r21 + 4u], tile_b[r28 + 64u], f33);
            let f39 = fma(tile_a[r21 + 5u], tile_b[r28 + 80u], f36);
            let f42 = fma(tile_a[r21 + 6u], tile_b[r28 + 96u], f39);
            let f45 = fma(tile_a[r21 + 7u], tile_b[r28 + 112u], f42);
            let f48 = fma(tile_a[r21 + 8u], tile_b[r28 + 128u], f45);
            let f51 = fma(tile_a[r21 + 9u], tile_b[r28 + 144u], f48);
            let f54 = fma(tile_a[r21 + 10u], tile_b[r28 + 160u], f51);
            let f57 = fma(tile_a[r21 + 11u], tile_b[r28 + 176u], f54);
            let f60 = fma(tile_a[r21 + 12u], tile_b[r28 + 192u], f57);
            let f63 = fma(tile_a[r21 + 13u], tile_b[r28 + 208u], f60);
            let f66 = fma(tile_a[r21 + 14u], tile_b[r28 + 224u], f63);
            let f70_2 = fma(tile_a[r21 + 15u], tile_b[r28 + 240u], f66);
            workgroupBarrier();
            let r28_2 = r28_1 + 16u;
            let r27_2 = r27_1 + 16u;
            let r29_1 = r29 + 16u;
            let p2 = i32(r29_1) < i32(args.param_3);
            if !((t_1 < t_2) & (t_5 < t_6)) {
                check((t_1 < t_2), 3u, t_1, 0u);
                check((t_5 < t_6), 4u, t_5, 0u);
            }
            if !p2 {
                f70 = f70_2;
                break;
            }
            r28_1 = r28_2;
            r27_1 = r27_2;
            f70_1 = f70_2;
            r29 = r29_1;
        }
    }
    let r26 = r4 * args.param_3 + r2;
    let t_7 = r26 < args.c_bytes / 4u;
    if t_7 { c[r26] = f70; }
    check(t_7, 5u, r26, 0u);
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn from_i32(x: u32) -> f32 {
    return f32(i32(x));
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

// The texel that an f32 coordinate lies in: 0 if it is negative or NaN.
fn texel_of(bits: u32) -> u32 {
    return select(u32(bitcast<f32>(min(bits, 0x4e800000u))), 0u, bits > 0x7f800000u);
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
