struct Args {
    param_2: u32,
    b_bytes: u32,
    a_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    grid_x: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x * 256u + invocation;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    if block_x < args.grid_x {
        if i32(block_x) < i32(args.param_2) {
            let t = args.b_bytes / 4u;
            let t_1 = args.a_bytes / 4u;
            let t_2 = block_x < t_1;
            if t_2 { a[block_x] = ieee_sub(a[block_x], b[block_x]); }
            if !(((block_x < t) & t_2) & t_2) {
                check((block_x < t), 1u, block_x, 0u);
                check((block_x < t_1), 2u, block_x, 0u);
                check((block_x < t_1), 3u, block_x, 0u);
            }
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn ieee_sub(a: f32, b: f32) -> f32 {
    return ieee_add(a, bitcast<f32>(bitcast<u32>(b) ^ 0x80000000u));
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

fn ieee_add(a: f32, b: f32) -> f32 {
    var sum = a + b;
    // Both are below 2^-63.
    if ((bitcast<u32>(a) | bitcast<u32>(b)) & 0x60000000u) == 0u {
        let large = keep(raised(a) + raised(b));
        sum = with_sign_of(lowered_bits(large, abs(large) + RAISED_NORMAL), large);
    }
    return keep(sum);
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
}

// x * 2^80, for an x below 2^48.
fn raised(x: f32) -> f32 {
    let bits = magnitude_bits(x);
    let subnormal = bitcast<f32>(bitcast<u32>(RAISED_NORMAL) | bits) - RAISED_NORMAL;
    return with_sign_of(select(bits + (80u << 23u), bitcast<u32>(subnormal), bits < 0x800000u), x);
}

fn with_sign_of(magnitude: u32, x: f32) -> f32 {
    return bitcast<f32>(magnitude | (bitcast<u32>(x) & 0x80000000u));
}

// The bits of |x| / 2^80, given |x| + RAISED_NORMAL, which rounds as a subnormal result must.
fn lowered_bits(x: f32, rounded: f32) -> u32 {
    let normal = bitcast<u32>(RAISED_NORMAL);
    return select(magnitude_bits(x) - (80u << 23u), bitcast<u32>(rounded) - normal, magnitude_bits(x) < normal);
}

// The least normal number, scaled up. Its last bit is worth the least subnormal, scaled up.
const RAISED_NORMAL = 0x1p-46f;

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// The mask is hidden, since LLVM turns a test of these bits for zero into a comparison of floats,
// which flushes. For the same reason, a result that may be subnormal passes through `keep`.
fn magnitude_bits(x: f32) -> u32 {
    return bitcast<u32>(x) & (0x7fffffffu ^ opaque_zero());
}
