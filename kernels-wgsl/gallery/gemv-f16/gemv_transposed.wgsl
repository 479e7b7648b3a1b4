struct Args {
    param_3: u32,
    a_bytes: u32,
    x_bytes: u32,
    y_transposed_bytes: u32,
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
@group(0) @binding(3) var<storage, read_write> y_transposed: array<atomic<u32>>;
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
            let t = u32(i32(r1) >> 31u);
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
                    var f30_2 = keep(0.0f);
                    var r21_1 = 0u;
                    var r20 = args.param_3 - r22;
                    var rd31 = 0u;
                    var rd32 = r1;
                    loop {
                        if runaway(12u) {
                            break;
                        }
                        let t_2 = args.a_bytes / 2u;
                        let f12 = f16_to_f32((a[rd32 >> 1u] >> ((rd32 * 16u) & 31u)) & 0xffffu);
                        let t_3 = args.x_bytes / 2u;
                        let f13 = f16_to_f32((x[rd31 >> 1u] >> ((rd31 * 16u) & 31u)) & 0xffffu);
                        let rd21 = rd32 + args.param_3;
                        let f14 = f16_to_f32((a[rd21 >> 1u] >> ((rd21 * 16u) & 31u)) & 0xffffu);
                        let t_4 = rd31 + 1u;
                        let f15 = f16_to_f32((x[t_4 >> 1u] >> ((t_4 * 16u) & 31u)) & 0xffffu);
                        let f21 = fma(bitcast<f32>(f14), bitcast<f32>(f15), fma(bitcast<f32>(f12), bitcast<f32>(f13), f30_2));
                        let rd22 = rd21 + args.param_3;
                        let f16_1 = f16_to_f32((a[rd22 >> 1u] >> ((rd22 * 16u) & 31u)) & 0xffffu);
                        let t_5 = rd31 + 2u;
                        let f17 = f16_to_f32((x[t_5 >> 1u] >> ((t_5 * 16u) & 31u)) & 0xffffu);
                        let rd23 = rd22 + args.param_3;
                        let f18 = f16_to_f32((a[rd23 >> 1u] >> ((rd23 * 16u) & 31u)) & 0xffffu);
                        let t_6 = rd31 + 3u;
                        let f19 = f16_to_f32((x[t_6 >> 1u] >> ((t_6 * 16u) & 31u)) & 0xffffu);
                        let f30_3 = fma(bitcast<f32>(f18), bitcast<f32>(f19), fma(bitcast<f32>(f16_1), bitcast<f32>(f17), f21));
                        let f30_4 = bitcast<u32>(f30_3);
                        let r21_2 = r21_1 + 4u;
                        let r20_1 = r20 - 4u;
                        let p4 = r20_1 != 0u;
                        let rd31_1 = rd31 + 4u;
                        let rd32_1 = rd23 + args.param_3;
                        let t_7 = (((rd32 < t_2) & (rd31 < t_3)) & (rd21 < t_2)) & (rd22 < t_2);
                        if !((t_7 & (rd23 < t_2)) & (t_6 < t_3)) {
                            check((rd32 < t_2), 1u, rd32, 0u);
                            check((rd31 < t_3), 2u, rd31, 0u);
                            check((rd21 < t_2), 3u, rd21, 0u);
                            check((t_4 < t_3), 4u, t_4, 0u);
                            check((rd22 < t_2), 5u, rd22, 0u);
                            check((t_5 < t_3), 6u, t_5, 0u);
                            check((rd23 < t_2), 7u, rd23, 0u);
                            check((t_6 < t_3), 8u, t_6, 0u);
                        }
                        if !p4 {
                            f30_1 = f30_4;
                            r21 = r21_2;
                            break;
                        }
                        f30_2 = f30_3;
                        r21_1 = r21_2;
                        r20 = r20_1;
                        rd31 = rd31_1;
                        rd32 = rd32_1;
                    }
                }
                if r22 == 0u {
                    f30 = f30_1;
                } else {
                    let r18 = r21 * args.param_3;
                    let t_8 = r18 + r1;
                    let t_9 = t_8 >> 31u;
                    let t_10 = ((u32(i32(r18) >> 31u) + t + u32(t_8 < r1)) << 1u) | t_9;
                    let t_11 = args.param_3 << 1u;
                    let t_12 = (u32(i32(args.param_3) >> 31u) << 1u) | (args.param_3 >> 31u);
                    var f30_5 = f30_1;
                    var r22_1 = r22;
                    var rd33 = t_8 << 1u;
                    var rd33_1 = t_10 + 256u;
                    var rd34 = r21;
                    loop {
                        if runaway(13u) {
                            break;
                        }
                        let t_13 = rd33 >> 1u;
                        let t_14 = (rd33_1 - 256u == 0u) & (t_13 < args.a_bytes / 2u);
                        let f23 = f16_to_f32((a[rd33 >> 2u] >> ((t_13 * 16u) & 31u)) & 0xffffu);
                        let t_15 = args.x_bytes / 2u;
                        let f24 = f16_to_f32((x[rd34 >> 1u] >> ((rd34 * 16u) & 31u)) & 0xffffu);
                        let f30_6 = bitcast<u32>(fma(bitcast<f32>(f23), bitcast<f32>(f24), bitcast<f32>(f30_5)));
                        let t_16 = rd33 + t_11;
                        let t_17 = rd33_1 + t_12 + u32(t_16 < t_11);
                        let r22_2 = r22_1 - 1u;
                        let p6 = r22_2 != 0u;
                        let rd34_1 = rd34 + 1u;
                        if !(t_14 & (rd34 < t_15)) {
                            check(t_14, 9u, rd33, rd33_1);
                            check((rd34 < t_15), 10u, rd34, 0u);
                        }
                        if !p6 {
                            f30 = f30_6;
                            break;
                        }
                        f30_5 = f30_6;
                        r22_1 = r22_2;
                        rd33 = t_16;
                        rd33_1 = t_17;
                        rd34 = rd34_1;
                    }
                }
            }
            let t_18 = r1 < args.y_transposed_bytes / 2u;
            if t_18 { write_u16_y_transposed(r1, float_convert(f30, 823u, 510u, 0u) & 0xffffu); }
            check(t_18, 11u, r1, 0u);
        }
    }
    report_fault(vec3(block_x, block_y, block_z), invocation);
    report_budget();
}

// Other threads write the word's other parts. It tries again if one wrote this part meanwhile, so
// that the two values are never left mixed.
fn write_u16_y_transposed(index: u32, x: u32) {
    let shift = index % (32u / 16u) * 16u;
    let zeros = (x ^ ((1u << 16u) - 1u)) << shift;
    loop {
        atomicAnd(&y_transposed[index / (32u / 16u)], ~zeros);
        if (atomicOr(&y_transposed[index / (32u / 16u)], x << shift) & zeros) == 0u {
            break;
        }
    }
}

fn start_budget(budget: u32, threads: u32) {
    let all_turns = min(budget, 0xffffffffu / threads) * threads;
    turns_left = min(all_turns, 4096u) + 1u;
    turns_in_reserve = all_turns - (turns_left - 1u);
}

// A zero that the driver cannot see through.
fn opaque_zero() -> u32 {
    return args.zero;
}

// The same float, hidden from a driver that would fold or reorder what is done with it.
// It adds the zero, since two xors of it would cancel.
fn keep(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + opaque_zero());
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

// Exact. A subnormal f16 is a small whole number times a power of two, which no device rounds.
fn f16_to_f32(x: u32) -> u32 {
    let magnitude = x & 0x7fffu;
    let normal = (magnitude << 13u) + select(0x38000000u, 0x70000000u, magnitude == 0x7c00u);
    let number = select(normal, bitcast<u32>(f32(magnitude) * 0x1p-24f), magnitude < 0x400u);
    return select(number | ((x & 0x8000u) << 16u), 0x7fffffffu, magnitude > 0x7c00u);
}

fn check(fine: bool, site: u32, low: u32, high: u32) {
    first_fault = select(first_fault, vec3(site, low, high), !fine & (first_fault.x == 0u));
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

// Another thread may have written the record, for a fault that came of this one leaving its loop.
fn report_budget() {
    if first_fault.x != 0u && turns_in_reserve == 0u {
        atomicOr(&report[0], 8u);
    }
}

// The budget is handed out in parts, and each time the launch may be found to have faulted.
var<private> turns_left: u32;

var<private> turns_in_reserve: u32;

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
