struct Args {
    param_3: u32,
    a_bytes: u32,
    x_bytes: u32,
    y_bytes: u32,
    first_block_x: u32,
    first_block_y: u32,
    first_block_z: u32,
    loop_budget: u32,
    grid_x: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> args: Args;
@group(0) @binding(1) var<storage, read> a: array<u32>;
@group(0) @binding(2) var<storage, read> x: array<u32>;
@group(0) @binding(3) var<storage, read_write> y: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> report: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
) {
    let block_x = args.first_block_x + group.x * 8u + invocation / 32u;
    let block_y = args.first_block_y + group.y;
    let block_z = args.first_block_z + group.z;
    let thread = invocation % 32u;
    start_budget(args.loop_budget, 1u);
    if block_x < args.grid_x {
        let r1 = block_x * 32u + thread;
        if i32(r1) < i32(args.param_3) {
            let r15 = r1 * args.param_3;
            let t = u32(i32(r15) >> 31u);
            var f30: u32;
            if i32(args.param_3) < 1i {
                f30 = 0u;
            } else {
                let r22 = args.param_3 & 3u;
                let t_1 = opaque_zero();
                var f30_1: u32;
                var r21: u32;
                if args.param_3 - 1u < 3u {
                    f30_1 = t_1;
                    r21 = 0u;
                } else {
                    let t_2 = (r15 << 1u) + 4u;
                    var f30_2 = keep(0.0f);
                    var r21_1 = 0u;
                    var r20 = args.param_3 - r22;
                    var rd27 = t_2;
                    var rd27_1 = (t << 1u) + (r15 >> 31u) + 256u + u32(t_2 < 4u);
                    var rd28 = 0u;
                    var rd28_1 = 512u;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t_3 = rd27 - 4u;
                        let t_4 = rd27_1 - 1u;
                        let t_5 = u32(t_3 < 0xfffffffcu);
                        let t_6 = args.a_bytes / 2u;
                        let t_7 = rd27_1 - 257u;
                        let t_8 = t_3 >> 1u;
                        let t_9 = t_7 + t_5 == 0u && t_8 < t_6;
                        check(t_9, 1u, t_3, t_4 + t_5);
                        let t_10 = select(0u, t_8, t_9);
                        let f12 = f16_to_f32((a[t_10 >> 1u] >> ((t_10 & 1u) * 16u)) & 0xffffu);
                        let t_11 = args.x_bytes / 2u;
                        let t_12 = rd28_1 - 512u;
                        let t_13 = rd28 >> 1u;
                        let t_14 = t_12 == 0u && t_13 < t_11;
                        check(t_14, 2u, rd28, rd28_1);
                        let t_15 = select(0u, t_13, t_14);
                        let f13 = f16_to_f32((x[t_15 >> 1u] >> ((t_15 & 1u) * 16u)) & 0xffffu);
                        let t_16 = rd27 - 2u;
                        let t_17 = u32(t_16 < 0xfffffffeu);
                        let t_18 = t_16 >> 1u;
                        let t_19 = t_7 + t_17 == 0u && t_18 < t_6;
                        check(t_19, 3u, t_16, t_4 + t_17);
                        let t_20 = select(0u, t_18, t_19);
                        let f14 = f16_to_f32((a[t_20 >> 1u] >> ((t_20 & 1u) * 16u)) & 0xffffu);
                        let t_21 = rd28 + 2u;
                        let t_22 = u32(t_21 < 2u);
                        let t_23 = t_21 >> 1u;
                        let t_24 = t_12 + t_22 == 0u && t_23 < t_11;
                        check(t_24, 4u, t_21, rd28_1 + t_22);
                        let t_25 = select(0u, t_23, t_24);
                        let f15 = f16_to_f32((x[t_25 >> 1u] >> ((t_25 & 1u) * 16u)) & 0xffffu);
                        let t_26 = fma(bitcast<f32>(f14), bitcast<f32>(f15), fma(bitcast<f32>(f12), bitcast<f32>(f13), f30_2));
                        let t_27 = rd27_1 - 256u;
                        let t_28 = rd27 >> 1u;
                        let t_29 = t_27 == 0u && t_28 < t_6;
                        check(t_29, 5u, rd27, rd27_1);
                        let t_30 = select(0u, t_28, t_29);
                        let f16_1 = f16_to_f32((a[t_30 >> 1u] >> ((t_30 & 1u) * 16u)) & 0xffffu);
                        let t_31 = rd28 + 4u;
                        let t_32 = u32(t_31 < 4u);
                        let t_33 = t_31 >> 1u;
                        let t_34 = t_12 + t_32 == 0u && t_33 < t_11;
                        check(t_34, 6u, t_31, rd28_1 + t_32);
                        let t_35 = select(0u, t_33, t_34);
                        let f17 = f16_to_f32((x[t_35 >> 1u] >> ((t_35 & 1u) * 16u)) & 0xffffu);
                        let t_36 = rd27 + 2u;
                        let t_37 = u32(t_36 < 2u);
                        let t_38 = t_36 >> 1u;
                        let t_39 = t_27 + t_37 == 0u && t_38 < t_6;
                        check(t_39, 7u, t_36, rd27_1 + t_37);
                        let t_40 = select(0u, t_38, t_39);
                        let f18 = f16_to_f32((a[t_40 >> 1u] >> ((t_40 & 1u) * 16u)) & 0xffffu);
                        let t_41 = rd28 + 6u;
                        let t_42 = u32(t_41 < 6u);
                        let t_43 = t_41 >> 1u;
                        let t_44 = t_12 + t_42 == 0u && t_43 < t_11;
                        check(t_44, 8u, t_41, rd28_1 + t_42);
                        let t_45 = select(0u, t_43, t_44);
                        let f19 = f16_to_f32((x[t_45 >> 1u] >> ((t_45 & 1u) * 16u)) & 0xffffu);
                        let t_46 = fma(bitcast<f32>(f18), bitcast<f32>(f19), fma(bitcast<f32>(f16_1), bitcast<f32>(f17), t_26));
                        let f30_3 = bitcast<u32>(t_46);
                        let r21_2 = r21_1 + 4u;
                        let t_47 = rd28 + 8u;
                        let t_48 = rd28_1 + u32(t_47 < 8u);
                        let t_49 = rd27 + 8u;
                        let t_50 = rd27_1 + u32(t_49 < 8u);
                        let r20_1 = r20 - 4u;
                        if r20_1 == 0u {
                            f30_1 = f30_3;
                            r21 = r21_2;
                            break;
                        }
                        f30_2 = t_46;
                        r21_1 = r21_2;
                        r20 = r20_1;
                        rd27 = t_49;
                        rd27_1 = t_50;
                        rd28 = t_47;
                        rd28_1 = t_48;
                    }
                }
                if r22 == 0u {
                    f30 = f30_1;
                } else {
                    let t_51 = u32(i32(r21) >> 31u);
                    let t_52 = r21 + r15;
                    let t_53 = ((t_51 + t + u32(t_52 < r15)) << 1u) + (t_52 >> 31u);
                    var f30_4 = f30_1;
                    var r22_1 = r22;
                    var rd30 = r21 << 1u;
                    var rd30_1 = (t_51 << 1u) + (r21 >> 31u) + 512u;
                    var rd29 = t_52 << 1u;
                    var rd29_1 = t_53 + 256u;
                    loop {
                        if runaway(13u) {
                            break;
                        }
                        let t_54 = rd29 >> 1u;
                        let t_55 = rd29_1 - 256u == 0u && t_54 < args.a_bytes / 2u;
                        check(t_55, 9u, rd29, rd29_1);
                        let t_56 = select(0u, t_54, t_55);
                        let f23 = f16_to_f32((a[t_56 >> 1u] >> ((t_56 & 1u) * 16u)) & 0xffffu);
                        let t_57 = rd30 >> 1u;
                        let t_58 = rd30_1 - 512u == 0u && t_57 < args.x_bytes / 2u;
                        check(t_58, 10u, rd30, rd30_1);
                        let t_59 = select(0u, t_57, t_58);
                        let f24 = f16_to_f32((x[t_59 >> 1u] >> ((t_59 & 1u) * 16u)) & 0xffffu);
                        let f30_5 = bitcast<u32>(fma(bitcast<f32>(f23), bitcast<f32>(f24), bitcast<f32>(f30_4)));
                        let t_60 = rd30 + 2u;
                        let t_61 = rd30_1 + u32(t_60 < 2u);
                        let t_62 = rd29 + 2u;
                        let t_63 = rd29_1 + u32(t_62 < 2u);
                        let r22_2 = r22_1 - 1u;
                        if r22_2 == 0u {
                            f30 = f30_5;
                            break;
                        }
                        f30_4 = f30_5;
                        r22_1 = r22_2;
                        rd30 = t_60;
                        rd30_1 = t_61;
                        rd29 = t_62;
                        rd29_1 = t_63;
                    }
                }
            }
            let t_64 = r1 < args.y_bytes / 2u;
            check(t_64, 11u, r1, 0u);
            if t_64 { write_u16_y(r1, float_convert(f30, 823u, 510u, 0u) & 0xffffu); }
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
}

// Other threads write the word's other parts. It tries again if one wrote this part meanwhile, so
// that the two values are never left mixed.
fn write_u16_y(index: u32, x: u32) {
    let shift = index % (32u / 16u) * 16u;
    let zeros = (x ^ ((1u << 16u) - 1u)) << shift;
    loop {
        atomicAnd(&y[index / (32u / 16u)], ~zeros);
        if (atomicOr(&y[index / (32u / 16u)], x << shift) & zeros) == 0u {
            break;
        }
    }
}

fn start_budget(budget: u32, threads: u32) {
    turns_left = min(budget, 0xfffffffeu / threads) * threads + 1u;
}

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
}

// Counts a turn of a loop. Now and then it also looks whether the launch has faulted already.
fn runaway(site: u32) -> bool {
    turns_left--;
    if turns_left % 1024u != 0u {
        return false;
    }
    let spent = turns_left == 0u || first_fault.x != 0u || atomicLoad(&report[0]) != 0u;
    check(turns_left != 0u, site, 0u, 0u);
    turns_left = select(turns_left, 1u, spent);
    return spent;
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine && first_fault.x == 0u);
}

// Exact. A subnormal f16 is a small whole number times a power of two, which no device rounds.
fn f16_to_f32(x: u32) -> u32 {
    let magnitude = x & 0x7fffu;
    let normal = (magnitude << 13u) + select(0x38000000u, 0x70000000u, magnitude == 0x7c00u);
    let number = select(normal, bitcast<u32>(f32(magnitude) * 0x1p-24f), magnitude < 0x400u);
    return select(number | ((x & 0x8000u) << 16u), 0x7fffffffu, magnitude > 0x7c00u);
}

fn float_convert(x: u32, source: u32, format: u32, mode: u32) -> u32 {
    let negative = float_is_negative(x, source);
    let finite = float_round(negative, float_split(x, source), format, mode);
    let infinite = float_magnitude(x, source) == float_infinity(source);
    return float_result(finite, infinite, negative, float_is_nan(x, source), format);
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

var<private> turns_left: u32;

// This invocation's first fault: its site, or 0, and two words of detail.
var<private> first_fault: vec3<u32>;

fn float_is_negative(x: u32, format: u32) -> bool {
    return x >= float_sign_bit(format);
}

fn float_round(negative: bool, x: Scaled, format: u32, mode: u32) -> u32 {
    let limit = float_infinity(format) - u32(!overflows_to_infinity(negative, mode));
    return float_signed(negative, min(float_round_magnitude(negative, x, format, mode), limit), format);
}

// The magnitude of x. Infinity reads as the power of two after the largest finite number.
fn float_split(x: u32, format: u32) -> Scaled {
    let magnitude = float_magnitude(x, format);
    let f = fraction_bits(format);
    let field = max(magnitude >> f, 1u);
    return Scaled(magnitude - ((field - 1u) << f), i32(field) - float_bias(format) - i32(f));
}

fn float_magnitude(x: u32, format: u32) -> u32 {
    return x & (float_sign_bit(format) - 1u);
}

fn float_infinity(format: u32) -> u32 {
    return float_sign_bit(format) - float_least_normal(format);
}

// `finite`, unless the result is infinite or NaN.
fn float_result(finite: u32, infinite: bool, negative: bool, nan: bool, format: u32) -> u32 {
    let number = select(finite, float_signed(negative, float_infinity(format), format), infinite);
    return select(number, float_nan(format), nan);
}

fn float_is_nan(x: u32, format: u32) -> bool {
    return float_magnitude(x, format) > float_infinity(format);
}

fn float_sign_bit(format: u32) -> u32 {
    return 1u << (format / 100u + fraction_bits(format));
}

// The number significand * 2^exponent.
struct Scaled {
    significand: u32,
    exponent: i32,
}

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

fn fraction_bits(format: u32) -> u32 {
    return format % 100u;
}

fn float_bias(format: u32) -> i32 {
    return i32(1u << (format / 100u - 1u)) - 1;
}

fn float_least_normal(format: u32) -> u32 {
    return 1u << fraction_bits(format);
}

// The NaN that NVIDIA's arithmetic gives.
fn float_nan(format: u32) -> u32 {
    return float_sign_bit(format) - 1u;
}

const TO_NEAREST = 0u;

const TO_NEAREST_AWAY = 4u;

// Whether a directed mode rounds a number of this sign away from zero.
fn rounds_outward(negative: bool, mode: u32) -> bool {
    return mode == select(UPWARD, DOWNWARD, negative);
}

// x >> count, with the last bit set if any bit was lost, which is all that rounding needs of them.
fn shr_sticky(x: u32, count: u32) -> u32 {
    let n = min(count, 31u);
    let kept = x >> n;
    return kept | u32((kept << n) != x);
}

// 1 if a magnitude grows by a unit when `rest`, a fraction of that unit, is cut from `kept`.
fn round_increment(negative: bool, kept: u32, rest: u32, mode: u32) -> u32 {
    let nearest = (mode == TO_NEAREST) & ((rest | (kept & 1u)) > 0x80000000u);
    let away = (mode == TO_NEAREST_AWAY) & (rest >= 0x80000000u);
    return u32(nearest | away | (rounds_outward(negative, mode) & (rest != 0u)));
}

const UPWARD = 3u;

const DOWNWARD = 2u;
