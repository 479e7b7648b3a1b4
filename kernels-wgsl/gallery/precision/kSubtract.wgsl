struct Args {
    param_2: u32,
    error_bytes: u32,
    mean_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    grid_x: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> mean: array<u32>;
@group(0) @binding(2) var<storage, read_write> error: array<u32>;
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
            let t = args.error_bytes / 4u;
            let t_1 = block_x < t;
            let t_2 = args.mean_bytes / 4u;
            let f1 = float_add(float_shorten(error[block_x], 823u, 807u, 1u), float_shorten(mean[block_x], 823u, 807u, 1u) ^ 32768u, 807u, 0u) << 16u;
            if t_1 { error[block_x] = f1; }
            if !((t_1 & (block_x < t_2)) & t_1) {
                check((block_x < t), 1u, block_x, 0u);
                check((block_x < t_2), 2u, block_x, 0u);
                check((block_x < t), 3u, block_x, 0u);
            }
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

fn float_add(a: u32, b: u32, format: u32, mode: u32) -> u32 {
    let swap = float_magnitude(a, format) < float_magnitude(b, format);
    let large = select(a, b, swap);
    let small = select(b, a, swap);
    let l = float_split(large, format);
    let s = float_split(small, format);
    let room = 30u - fraction_bits(format);
    let addend = shr_sticky(s.significand << room, u32(l.exponent - s.exponent));
    let negative = float_is_negative(large, format);
    let small_negative = float_is_negative(small, format);
    let sum = (l.significand << room) + select(addend, 0u - addend, negative != small_negative);
    let sum_negative = select(negative, zero_sum_is_negative(negative, small_negative, mode), sum == 0u);
    let finite = float_round(sum_negative, Scaled(sum, l.exponent - i32(room)), format, mode);

    let infinite = float_magnitude(large, format) == float_infinity(format);
    let nan = float_is_nan(large, format) | (infinite & ((a ^ b) == float_sign_bit(format)));
    return select(select(finite, large, infinite), float_nan(format), nan);
}

// Converts to a format that lacks only the low bits of the fraction, as bf16 does of f32.
fn float_shorten(x: u32, source: u32, format: u32, mode: u32) -> u32 {
    let cut = fraction_bits(source) - fraction_bits(format);
    let kept = x >> cut;
    let increment = round_increment(float_is_negative(x, source), kept, x << (32u - cut), mode);
    return select(kept + increment, float_nan(format), float_is_nan(x, source));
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

fn float_magnitude(x: u32, format: u32) -> u32 {
    return x & (float_sign_bit(format) - 1u);
}

// The magnitude of x. Infinity reads as the power of two after the largest finite number.
fn float_split(x: u32, format: u32) -> Scaled {
    let magnitude = float_magnitude(x, format);
    let f = fraction_bits(format);
    let field = max(magnitude >> f, 1u);
    return Scaled(magnitude - ((field - 1u) << f), i32(field) - float_bias(format) - i32(f));
}

fn fraction_bits(format: u32) -> u32 {
    return format % 100u;
}

// x >> count, with the last bit set if any bit was lost, which is all that rounding needs of them.
fn shr_sticky(x: u32, count: u32) -> u32 {
    let n = min(count, 31u);
    let kept = x >> n;
    return kept | u32((kept << n) != x);
}

fn float_is_negative(x: u32, format: u32) -> bool {
    return x >= float_sign_bit(format);
}

// The sign of a sum that is exactly zero.
fn zero_sum_is_negative(a_negative: bool, b_negative: bool, mode: u32) -> bool {
    return select(a_negative & b_negative, a_negative | b_negative, mode == DOWNWARD);
}

fn float_round(negative: bool, x: Scaled, format: u32, mode: u32) -> u32 {
    let limit = float_infinity(format) - u32(!overflows_to_infinity(negative, mode));
    return float_signed(negative, min(float_round_magnitude(negative, x, format, mode), limit), format);
}

// The number significand * 2^exponent.
struct Scaled {
    significand: u32,
    exponent: i32,
}

fn float_infinity(format: u32) -> u32 {
    return float_sign_bit(format) - float_least_normal(format);
}

fn float_is_nan(x: u32, format: u32) -> bool {
    return float_magnitude(x, format) > float_infinity(format);
}

fn float_sign_bit(format: u32) -> u32 {
    return 1u << (format / 100u + fraction_bits(format));
}

// The NaN that NVIDIA's arithmetic gives.
fn float_nan(format: u32) -> u32 {
    return float_sign_bit(format) - 1u;
}

// 1 if a magnitude grows by a unit when `rest`, a fraction of that unit, is cut from `kept`.
fn round_increment(negative: bool, kept: u32, rest: u32, mode: u32) -> u32 {
    let nearest = (mode == TO_NEAREST) & ((rest | (kept & 1u)) > 0x80000000u);
    let away = (mode == TO_NEAREST_AWAY) & (rest >= 0x80000000u);
    return u32(nearest | away | (rounds_outward(negative, mode) & (rest != 0u)));
}

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

fn float_bias(format: u32) -> i32 {
    return i32(1u << (format / 100u - 1u)) - 1;
}

const DOWNWARD = 2u;

// Whether a result that is too large becomes infinite, and not the largest finite number.
fn overflows_to_infinity(negative: bool, mode: u32) -> bool {
    return (mode == TO_NEAREST) | (mode == TO_NEAREST_AWAY) | rounds_outward(negative, mode);
}

fn float_signed(negative: bool, magnitude: u32, format: u32) -> u32 {
    return magnitude | select(0u, float_sign_bit(format), negative);
}

// The bits of the rounded magnitude, counting on past infinity if it overflows.
fn float_round_magnitude(negative: bool, x: Scaled, format: u32, mode: u32) -> u32 {
    let f = fraction_bits(format);
    let n = countLeadingZeros(x.significand | 1u);
    let field = x.exponent + 30 - i32(n) + float_bias(format);
    let aligned = shr_sticky(x.significand << n, u32(max(-field, 0)));
    let kept = aligned >> (31u - f);
    let increment = round_increment(negative, kept, aligned << (f + 1u), mode);
    // The leading one of `kept` adds the 1 that `field` lacks, and a carry out of it another.
    let bits = (u32(clamp(field, 0, 2 * float_bias(format) + 1)) << f) + kept + increment;
    return select(bits, 0u, x.significand == 0u);
}

fn float_least_normal(format: u32) -> u32 {
    return 1u << fraction_bits(format);
}

const TO_NEAREST = 0u;

const TO_NEAREST_AWAY = 4u;

// Whether a directed mode rounds a number of this sign away from zero.
fn rounds_outward(negative: bool, mode: u32) -> bool {
    return mode == select(UPWARD, DOWNWARD, negative);
}

const UPWARD = 3u;
