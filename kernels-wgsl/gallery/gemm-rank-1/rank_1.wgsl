struct Args {
    param_0_word_0: u32,
    param_0_word_1: u32,
    param_0_word_2: f32,
    param_0_word_3: f32,
    x_bytes: u32,
    y_bytes: u32,
    c_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read> y: array<f32>;
@group(0) @binding(3) var<storage, read_write> c: array<f32>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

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
    if !((i32(r1) >= i32(args.param_0_word_1)) | (i32(r2) >= i32(args.param_0_word_0))) {
        let r12 = args.param_0_word_1 * r2 + r1;
        let t = args.x_bytes / 4u;
        let t_1 = args.y_bytes / 4u;
        let t_2 = args.c_bytes / 4u;
        let t_3 = r12 < t_2;
        if t_3 { c[r12] = fma(args.param_0_word_2 * x[r2], y[r1], mul_rn(args.param_0_word_3, c[r12])); }
        if !((((r2 < t) & (r1 < t_1)) & t_3) & t_3) {
            check((r2 < t), 1u, r2, 0u);
            check((r1 < t_1), 2u, r1, 0u);
            check((r12 < t_2), 3u, r12, 0u);
            check((r12 < t_2), 4u, r12, 0u);
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

// a * b, in a form that costs the same but that a driver cannot regroup with another product.
fn mul_rn(a: f32, b: f32) -> f32 {
    return fma(a, b, bitcast<f32>(0x80000000u ^ opaque_zero()));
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
