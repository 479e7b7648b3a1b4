struct Args {
    param_2: u32,
    param_3: u32,
    param_4: f32,
    param_5: f32,
    param_6: f32,
    param_7: u32,
    steps_bytes: u32,
    image_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read_write> image: array<u32>;
@group(0) @binding(2) var<storage, read_write> steps: array<atomic<u32>>;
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
    start_budget(args.loop_budget, 1u);
    let r1 = block_x * 16u + thread % 16u;
    let r2 = block_y * 16u + thread / 16u;
    if !((i32(r1) >= i32(args.param_2)) | (i32(r2) >= i32(args.param_3))) {
        var r31: u32;
        var f39: f32;
        if i32(args.param_7) < 1i {
            r31 = 0u;
            f39 = 0.0f;
        } else {
            let t = keep(args.param_6 / from_i32(args.param_2));
            let f1 = fma(from_i32(u32(i32(args.param_3 + (args.param_3 >> 31u)) >> 1u) - r2), t, args.param_5);
            let f2 = fma(from_i32(r1 - u32(i32(args.param_2 + (args.param_2 >> 31u)) >> 1u)), t, args.param_4);
            var r31_1 = 0u;
            var f37 = keep(0.0f);
            var f38 = keep(0.0f);
            loop {
                if runaway(3u) {
                    break;
                }
                let f5 = fma(f38, f38, fma(-f37, f37, f2));
                let f37_1 = fma(f38 + f38, f37, f1);
                let f39_1 = fma(f5, f5, mul_rn(f37_1, f37_1));
                let r31_2 = r31_1 + 1u;
                if !((f39_1 < 256.0f) & (i32(r31_2) < i32(args.param_7))) {
                    r31 = r31_2;
                    f39 = f39_1;
                    break;
                }
                r31_1 = r31_2;
                f37 = f37_1;
                f38 = f5;
            }
        }
        let r26 = r2 * args.param_2 + r1;
        let t_1 = r26 < args.steps_bytes;
        if t_1 { write_u8_steps(r26, u32(min(i32(r31), 255i)) & 255u); }
        check(t_1, 1u, r26, 0u);
        var rs14: u32;
        var rs15: u32;
        var rs16: u32;
        if 256.0f <= f39 {
            let f28 = fma(keep(from_i32(r31) + 4.0f) - log2_approx(log2_approx(f39)), 0.16f, 2.45f);
            let t_2 = keep(f28);
            rs14 = to_u32(fma(cos_approx(f28), 127.0f, 127.5f)) & 0xffffu;
            rs15 = to_u32(fma(cos_approx(t_2 + 0.5f), 127.0f, 127.5f)) & 0xffffu;
            rs16 = to_u32(fma(cos_approx(t_2 + 1.0f), 127.0f, 127.5f)) & 0xffffu;
        } else {
            rs14 = 0u;
            rs15 = 0u;
            rs16 = 0u;
        }
        let t_3 = (rs14 & 255u) + ((rs15 & 255u) << 8u) + ((rs16 & 255u) << 16u);
        let t_4 = r26 < args.image_bytes / 4u;
        if t_4 { image[r26] = t_3 + 0xff000000u; }
        check(t_4, 2u, r26, 0u);
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_budget();
}

// Other threads write the word's other parts. It tries again if one wrote this part meanwhile, so
// that the two values are never left mixed.
fn write_u8_steps(index: u32, x: u32) {
    let shift = index % (32u / 8u) * 8u;
    let zeros = (x ^ ((1u << 8u) - 1u)) << shift;
    loop {
        atomicAnd(&steps[index / (32u / 8u)], ~zeros);
        if (atomicOr(&steps[index / (32u / 8u)], x << shift) & zeros) == 0u {
            break;
        }
    }
}

fn start_budget(budget: u32, threads: u32) {
    let all_turns = min(budget, 0xffffffffu / threads) * threads;
    turns_left = min(all_turns, 4096u) + 1u;
    turns_in_reserve = all_turns - (turns_left - 1u);
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
}

fn from_i32(x: u32) -> f32 {
    return f32(i32(x));
}

fn runaway(site: u32) -> bool {
    turns_left--;
    var spent = false;
    if turns_left == 0u {
        check(turns_in_reserve != 0u, site, 0u, 0u);
        spent = (first_fault.x | atomicLoad(&report[0])) != 0u;
        turns_left = select(min(turns_in_reserve, 4096u), 1u, spent);
        turns_in_reserve -= min(turns_in_reserve, turns_left);
    }
    return spent;
}

// a * b, in a form that costs the same but that a driver cannot regroup with another product.
fn mul_rn(a: f32, b: f32) -> f32 {
    return fma(a, b, bitcast<f32>(0x80000000u ^ opaque_zero()));
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
}

fn log2_approx(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    let s = float_normalised(bits, 823u);
    // x = (1 + t) * 2^exponent, with 1 + t between the roots of 1/2 and 2.
    let high = s.significand > 0xb504f300u;
    let t = f32(i32(s.significand >> 8u) - select(0x800000, 0x1000000, high)) * select(0x1p-23f, 0x1p-24f, high);
    let tail = 0.287903249 + t * (-0.239169881 + t * (0.216078222 + t * (-0.205861881 + t * 0.123109683)));
    let fraction = t * (1.44269502 + t * (-0.721347451 + t * (0.480910748 + t * (-0.360693276 + t * tail))));
    let finite = bitcast<u32>(f32(s.exponent + 31 + i32(high)) + fraction);
    let special = select(select(0x7fffffffu, bits, bits == 0x7f800000u), 0xff800000u, s.significand == 0u);
    return bitcast<f32>(select(special, finite, bits - 1u < 0x7f7fffffu));
}

// Cuts toward zero and clamps. NaN becomes 0.
fn to_u32(x: f32) -> u32 {
    return select(select(u32(x), 0xffffffffu, x >= 0x1p32f), 0u, bitcast<u32>(x) > 0x7f800000u);
}

fn cos_approx(x: f32) -> f32 {
    let below = floor(x * 0.318309886);
    return select(reduced_sine(x, keep(below + 0.5), below + 1.0), 1.0, is_tiny(x));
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

// Another thread may have written the record, for a fault that came of this one leaving its loop.
fn report_budget() {
    if first_fault.x != 0u && turns_in_reserve == 0u {
        atomicOr(&report[0], 8u);
    }
}

// The budget is handed out in parts, and each time the launch may be found to have faulted.
var<private> turns_left: u32;

var<private> turns_in_reserve: u32;

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

// The same, with the significand's top bit set unless x is zero.
fn float_normalised(x: u32, format: u32) -> Scaled {
    let s = float_split(x, format);
    let n = countLeadingZeros(s.significand | 1u);
    return Scaled(s.significand << n, select(s.exponent - i32(n), ZERO_EXPONENT, s.significand == 0u));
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

// The number significand * 2^exponent.
struct Scaled {
    significand: u32,
    exponent: i32,
}

// The magnitude of x. Infinity reads as the power of two after the largest finite number.
fn float_split(x: u32, format: u32) -> Scaled {
    let magnitude = float_magnitude(x, format);
    let f = fraction_bits(format);
    let field = max(magnitude >> f, 1u);
    return Scaled(magnitude - ((field - 1u) << f), i32(field) - float_bias(format) - i32(f));
}

// The exponent given to zero, so that it is the smaller operand of any sum.
const ZERO_EXPONENT = -8192i;

fn is_finite(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x7f800000u;
}

fn float_magnitude(x: u32, format: u32) -> u32 {
    return x & (float_sign_bit(format) - 1u);
}

fn fraction_bits(format: u32) -> u32 {
    return format % 100u;
}

fn float_bias(format: u32) -> i32 {
    return i32(1u << (format / 100u - 1u)) - 1;
}

fn float_sign_bit(format: u32) -> u32 {
    return 1u << (format / 100u + fraction_bits(format));
}
