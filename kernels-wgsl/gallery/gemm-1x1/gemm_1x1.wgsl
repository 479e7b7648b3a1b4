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
    let r1 = block_x << 4u;
    let r2 = thread % 16u;
    let r3 = thread / 16u;
    let r4 = ((block_y << 4u) + r3) * args.param_3;
    var f56: f32;
    if i32(args.param_3) < 1i {
        f56 = 0.0f;
    } else {
        let r24 = args.param_3 << 4u;
        var f56_1 = keep(0.0f);
        var r28 = 0u;
        var rd19 = r3 * args.param_3 + r2 + r1;
        var rd18 = r2 + r4;
        loop {
            if budget_left < 16u {
                check(false, 4u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let t = args.a_bytes / 4u;
            let r17 = r3 * 16u;
            let t_1 = r17 + r2;
            tile_a[t_1] = a[rd18];
            let t_2 = args.b_bytes / 4u;
            tile_b[t_1] = b[rd19];
            workgroupBarrier();
            let f10 = fma(tile_a[r17], tile_b[r2], f56_1);
            let f13 = fma(tile_a[r17 + 1u], tile_b[r2 + 16u], f10);
            let f16_1 = fma(tile_a[r17 + 2u], tile_b[r2 + 32u], f13);
            let f19 = fma(tile_a[r17 + 3u], tile_b[r2 + 48u], f16_1);
            let f22 = fma(tile_a[r17 + 4u], tile_b[r2 + 64u], f19);
            let f25 = fma(tile_a[r17 + 5u], tile_b[r2 + 80u], f22);
            let f28 = fma(tile_a[r17 + 6u], tile_b[r2 + 96u], f25);
            let f31 = fma(tile_a[r17 + 7u], tile_b[r2 + 112u], f28);
            let f34 = fma(tile_a[r17 + 8u], tile_b[r2 + 128u], f31);
            let f37 = fma(tile_a[r17 + 9u], tile_b[r2 + 144u], f34);
            let f40 = fma(tile_a[r17 + 10u], tile_b[r2 + 160u], f37);
            let f43 = fma(tile_a[r17 + 11u], tile_b[r2 + 176u], f40);
            let f46 = fma(tile_a[r17 + 12u], tile_b[r2 + 192u], f43);
            let f49 = fma(tile_a[r17 + 13u], tile_b[r2 + 208u], f46);
            let f52 = fma(tile_a[r17 + 14u], tile_b[r2 + 224u], f49);
            let f56_2 = fma(tile_a[r17 + 15u], tile_b[r2 + 240u], f52);
            workgroupBarrier();
            let r28_1 = r28 + 16u;
            let p2 = i32(r28_1) < i32(args.param_3);
            let rd19_1 = rd19 + r24;
            let rd18_1 = rd18 + 16u;
            if !((rd18 < t) & (rd19 < t_2)) {
                check((rd18 < t), 1u, rd18, 0u);
                check((rd19 < t_2), 2u, rd19, 0u);
            }
            if !p2 {
                f56 = f56_2;
                break;
            }
            f56_1 = f56_2;
            r28 = r28_1;
            rd19 = rd19_1;
            rd18 = rd18_1;
        }
    }
    let r27 = r4 + (r1 + r2);
    let t_3 = r27 < args.c_bytes / 4u;
    if t_3 { c[r27] = f56; }
    check(t_3, 3u, r27, 0u);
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
