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
        let r23 = r3 * args.param_3 + r2 + r1;
        let r24 = args.param_3 << 4u;
        let t = args.param_3 << 6u;
        let t_1 = (u32(i32(r24) >> 31u) << 2u) + (r24 >> 30u);
        let r25 = r2 + r4;
        var f56_1 = keep(0.0f);
        var rd19 = r23 << 2u;
        var rd19_1 = (u32(i32(r23) >> 31u) << 2u) + (r23 >> 30u) + 512u;
        var rd18 = r25 << 2u;
        var rd18_1 = (u32(i32(r25) >> 31u) << 2u) + (r25 >> 30u) + 256u;
        var r28 = 0u;
        loop {
            if budget_left < 16u {
                check(false, 4u, 0u, 0u);
                break;
            }
            budget_left = budget_left - 16u;
            let t_2 = rd18 >> 2u;
            let t_3 = rd18_1 - 256u == 0u && t_2 < args.a_bytes / 4u;
            check(t_3, 1u, rd18, rd18_1);
            let t_4 = r3 * 16u;
            let t_5 = t_4 + r2;
            tile_a[t_5] = a[select(0u, t_2, t_3)];
            let t_6 = rd19 >> 2u;
            let t_7 = rd19_1 - 512u == 0u && t_6 < args.b_bytes / 4u;
            check(t_7, 2u, rd19, rd19_1);
            tile_b[t_5] = b[select(0u, t_6, t_7)];
            workgroupBarrier();
            let t_8 = fma(tile_a[t_4], tile_b[r2], f56_1);
            let t_9 = fma(tile_a[t_4 + 1u], tile_b[r2 + 16u], t_8);
            let t_10 = fma(tile_a[t_4 + 2u], tile_b[r2 + 32u], t_9);
            let t_11 = fma(tile_a[t_4 + 3u], tile_b[r2 + 48u], t_10);
            let t_12 = fma(tile_a[t_4 + 4u], tile_b[r2 + 64u], t_11);
            let t_13 = fma(tile_a[t_4 + 5u], tile_b[r2 + 80u], t_12);
            let t_14 = fma(tile_a[t_4 + 6u], tile_b[r2 + 96u], t_13);
            let t_15 = fma(tile_a[t_4 + 7u], tile_b[r2 + 112u], t_14);
            let t_16 = fma(tile_a[t_4 + 8u], tile_b[r2 + 128u], t_15);
            let t_17 = fma(tile_a[t_4 + 9u], tile_b[r2 + 144u], t_16);
            let t_18 = fma(tile_a[t_4 + 10u], tile_b[r2 + 160u], t_17);
            let t_19 = fma(tile_a[t_4 + 11u], tile_b[r2 + 176u], t_18);
            let t_20 = fma(tile_a[t_4 + 12u], tile_b[r2 + 192u], t_19);
            let t_21 = fma(tile_a[t_4 + 13u], tile_b[r2 + 208u], t_20);
            let t_22 = fma(tile_a[t_4 + 14u], tile_b[r2 + 224u], t_21);
            let t_23 = fma(tile_a[t_4 + 15u], tile_b[r2 + 240u], t_22);
            workgroupBarrier();
            let t_24 = rd19 + t;
            let t_25 = rd19_1 + t_1 + u32(t_24 < t);
            let t_26 = rd18 + 64u;
            let t_27 = rd18_1 + u32(t_26 < 64u);
            let r28_1 = r28 + 16u;
            if i32(r28_1) >= i32(args.param_3) {
                f56 = t_23;
                break;
            }
            f56_1 = t_23;
            rd19 = t_24;
            rd19_1 = t_25;
            rd18 = t_26;
            rd18_1 = t_27;
            r28 = r28_1;
        }
    }
    let r27 = r4 + (r1 + r2);
    let t_28 = r27 < args.c_bytes / 4u;
    check(t_28, 3u, r27, 0u);
    if t_28 { c[r27] = f56; }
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
