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
            let t_2 = t_1 < args.a_bytes / 4u;
            check(t_2, 3u, t_1, 0u);
            let t_3 = r27 * 16u;
            let t_4 = t_3 + r28;
            tile_a[t_4] = a[select(0u, t_1, t_2)];
            let t_5 = min(u32(max(i32(texel_of(bitcast<u32>(from_i32(r27_1) + 0.5f))), 0i)), 63u) * 64u;
            let t_6 = min(u32(max(i32(texel_of(f2)), 0i)), 63u) + t_5;
            let t_7 = t_6 < args.b_bytes / 4u;
            check(t_7, 4u, t_6, 0u);
            tile_b[t_4] = b[select(0u, t_6, t_7)];
            workgroupBarrier();
            let t_8 = fma(tile_a[t_3], tile_b[r28], f70_1);
            let t_9 = fma(tile_a[t_3 + 1u], tile_b[r28 + 16u], t_8);
            let t_10 = fma(tile_a[t_3 + 2u], tile_b[r28 + 32u], t_9);
            let t_11 = fma(tile_a[t_3 + 3u], tile_b[r28 + 48u], t_10);
            let t_12 = fma(tile_a[t_3 + 4u], tile_b[r28 + 64u], t_11);
            let t_13 = fma(tile_a[t_3 + 5u], tile_b[r28 + 80u], t_12);
            let t_14 = fma(tile_a[t_3 + 6u], tile_b[r28 + 96u], t_13);
            let t_15 = fma(tile_a[t_3 + 7u], tile_b[r28 + 112u], t_14);
            let t_16 = fma(tile_a[t_3 + 8u], tile_b[r28 + 128u], t_15);
            let t_17 = fma(tile_a[t_3 + 9u], tile_b[r28 + 144u], t_16);
            let t_18 = fma(tile_a[t_3 + 10u], tile_b[r28 + 160u], t_17);
            let t_19 = fma(tile_a[t_3 + 11u], tile_b[r28 + 176u], t_18);
            let t_20 = fma(tile_a[t_3 + 12u], tile_b[r28 + 192u], t_19);
            let t_21 = fma(tile_a[t_3 + 13u], tile_b[r28 + 208u], t_20);
            let t_22 = fma(tile_a[t_3 + 14u], tile_b[r28 + 224u], t_21);
            let t_23 = fma(tile_a[t_3 + 15u], tile_b[r28 + 240u], t_22);
            workgroupBarrier();
            let r28_2 = r28_1 + 16u;
            let r27_2 = r27_1 + 16u;
            let r29_1 = r29 + 16u;
            if i32(r29_1) >= i32(args.param_3) {
                f70 = t_23;
                break;
            }
            r28_1 = r28_2;
            r27_1 = r27_2;
            f70_1 = t_23;
            r29 = r29_1;
        }
    }
    let r26 = r4 * args.param_3 + r2;
    let t_24 = r26 < args.c_bytes / 4u;
    check(t_24, 5u, r26, 0u);
    if t_24 { c[r26] = f70; }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn from_i32(x: u32) -> f32 {
    return f32(i32(x));
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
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
