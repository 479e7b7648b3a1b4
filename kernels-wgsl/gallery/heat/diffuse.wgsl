struct Args {
    param_2: u32,
    param_3: u32,
    param_4: f32,
    param_5: u32,
    param_6: u32,
    other_bytes: u32,
    plate_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> plate: array<f32>;
@group(0) @binding(2) var<storage, read_write> other: array<f32>;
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
        let r3 = r2 * args.param_2 + r1;
        let p9 = r2 == args.param_3 - 1u;
        let p10 = (((r1 == 0u) | (r2 == 0u)) | (r1 == args.param_2 - 1u)) | p9;
        if p10 {
            let t = r3 < args.other_bytes / 4u;
            if t { other[r3] = 0.0f; }
            check(t, 1u, r3, 0u);
        } else {
            let r16 = r1 - args.param_5;
            let r18 = r2 - args.param_6;
            if r18 * r18 + r16 * r16 < 40u {
                let t_1 = r3 < args.other_bytes / 4u;
                if t_1 { other[r3] = 1.0f; }
                check(t_1, 2u, r3, 0u);
            } else {
                let t_2 = args.plate_bytes / 4u;
                let t_3 = r3 + 1u;
                let t_4 = r3 - 1u;
                let r20 = r3 - args.param_2;
                let r21 = r3 + args.param_2;
                let t_5 = keep(keep(plate[t_4] + plate[t_3]) + plate[r20]);
                let f9 = plate[r3];
                let t_6 = args.other_bytes / 4u;
                let t_7 = r3 < t_6;
                if t_7 { other[r3] = fma(fma(f9, -4.0f, keep(t_5 + plate[r21])), args.param_4, keep(f9)); }
                let t_8 = (((t_3 < t_2) & (t_4 < t_2)) & (r20 < t_2)) & (r21 < t_2);
                if !(t_8 & t_7) {
                    check((t_3 < t_2), 3u, t_3, 0u);
                    check((t_4 < t_2), 4u, t_4, 0u);
                    check((r20 < t_2), 5u, r20, 0u);
                    check((r21 < t_2), 6u, r21, 0u);
                    check((r3 < t_2), 7u, r3, 0u);
                    check((r3 < t_6), 8u, r3, 0u);
                }
            }
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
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

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}
