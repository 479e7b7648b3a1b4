struct Args {
    param_2: u32,
    stars_bytes: u32,
    velocities_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> stars: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> velocities: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(128)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation;
    let r5 = (block_x << 7u) + thread;
    let t = args.stars_bytes / 16u;
    let t_1 = r5 < t;
    let t_2 = stars[r5];
    let f8 = from_i32(r5);
    let f10 = from_i32(args.param_2);
    let t_3 = keep(keep(mul_rn(f8, 0.8f) / f10) + 0.15f);
    let f13 = fma(bitcast<f32>(t_2.x), 0.04f, t_3);
    let f15 = mul_rn(keep(f13), -5.0f);
    let f16_1 = fma(from_i32(r5 - ((r5 + (r5 >> 31u)) & 0xfffffffeu)), 3.14159f, f15);
    let f17 = fma(bitcast<f32>(t_2.y), 0.25f, f16_1);
    let f18 = cos_approx(f17);
    let f19 = sin_approx(f17);
    let t_4 = keep(1.0f / keep(sqrt(fma(f13, f13, 0.01f))));
    let t_5 = keep(sqrt(mul_rn(keep(mul_rn(f8, 0.1f) / f10) + 1.0f, t_4)));
    let f29 = mul_rn(mul_rn(f13, t_4), t_5);
    let f33 = bitcast<u32>(bitcast<f32>(t_2.z) * 0.03f);
    let t_6 = vec4(bitcast<u32>(f18 * f13), bitcast<u32>(f19 * f13), f33, bitcast<u32>(0.1f / f10));
    if t_1 { stars[r5] = t_6; }
    let t_7 = args.velocities_bytes / 16u;
    let t_8 = r5 < t_7;
    if t_8 { velocities[r5] = vec4(bitcast<u32>(-(f19 * f29)), bitcast<u32>(f18 * f29), 0u, 0u); }
    let p1 = r5 != 0u;
    if !((t_1 & t_1) & t_8) {
        check((r5 < t), 1u, r5, 0u);
        check((r5 < t), 2u, r5, 0u);
        check((r5 < t_7), 3u, r5, 0u);
    }
    if !p1 {
        let t_9 = t > 0u;
        if t_9 { stars[0] = vec4(0u, 0u, 0u, 0x3f800000u); }
        let t_10 = t_7 > 0u;
        if t_10 { velocities[0] = vec4(0u, 0u, 0u, 0u); }
        if !(t_9 & t_10) {
            check((t > 0u), 4u, 0u, 0u);
            check((t_7 > 0u), 5u, 0u, 0u);
        }
    }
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

// a * b, in a form that costs the same but that a driver cannot regroup with another product.
fn mul_rn(a: f32, b: f32) -> f32 {
    return fma(a, b, bitcast<f32>(0x80000000u ^ opaque_zero()));
}

fn cos_approx(x: f32) -> f32 {
    let below = floor(x * 0.318309886);
    return select(reduced_sine(x, keep(below + 0.5), below + 1.0), 1.0, is_tiny(x));
}

fn sin_approx(x: f32) -> f32 {
    let turns = round(x * 0.318309886);
    return select(reduced_sine(x, turns, turns), bitcast<f32>(float_flush(bitcast<u32>(x), 823u)), is_tiny(x));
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

// sin(x - turns * pi), negated if `flip` is odd, for `turns` within a half of x / pi.
fn reduced_sine(x: f32, turns: f32, flip: f32) -> f32 {
    // The first part of pi is short, so that its multiples are exact.
    let r = clamp(keep(keep(x) - turns * 3.140625) - turns * 0.000967653589793, -1.6, 1.6);
    let s = r * r;
    let tail = -0.000198410649 + s * (2.75348884e-06 + s * -2.40443949e-08);
    let sine = min(abs(r + r * s * (-0.166666672 + s * (0.00833333284 + s * tail))), 1.0);
    let sign_bit = (bitcast<u32>(r) & 0x80000000u) ^ (u32(i32(flip)) << 31u);
    return bitcast<f32>(select(0x7fffffffu, bitcast<u32>(sine) | sign_bit, is_finite(x)));
}

// Whether x^2 vanishes beside 1.
fn is_tiny(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x39000000u;
}

// A subnormal number becomes a zero of its sign.
fn float_flush(x: u32, format: u32) -> u32 {
    return select(x, x & float_sign_bit(format), (x & float_infinity(format)) == 0u);
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

fn is_finite(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x7f800000u;
}

fn float_sign_bit(format: u32) -> u32 {
    return 1u << (format / 100u + fraction_bits(format));
}

fn float_infinity(format: u32) -> u32 {
    return float_sign_bit(format) - float_least_normal(format);
}

fn fraction_bits(format: u32) -> u32 {
    return format % 100u;
}

fn float_least_normal(format: u32) -> u32 {
    return 1u << fraction_bits(format);
}
