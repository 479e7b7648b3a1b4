// Which products are fused. Each assertion follows the machine code of nvcc 12.9 for sm_90.
#include <cuda_fp16.h>

__device__ float memory[2];

// Each case has factors of its own, since the uses of one product decide its fate together.
__device__ __noinline__ float opaque(float x) { return x; }
#define FACTORS float a = opaque(0.1f), b = opaque(10), c = opaque(0.7f), d = opaque(1 / 0.7f), unit = opaque(1)
#define CASE(...) { FACTORS; __VA_ARGS__; }

__global__ void test(int one) {
    // Both products round to 1. These are what that loses.
    const float ab = __fmaf_rn(0.1f, 10, -1), cd = __fmaf_rn(0.7f, 1 / 0.7f, -1);
    assert(ab != 0 && cd != 0 && ab != cd && ab != -cd);

    CASE(assert(a * b - unit == ab))
    CASE(assert(unit - a * b == -ab))
    CASE(assert(-(a * b) + unit == -ab))
    CASE(assert(-(a * b) - -unit == -ab))
    CASE(unit -= a * b; assert(unit == -ab))
    CASE(double x = a; assert(x / 3 * 3 - x == fma(x / 3, 3.0, -x)))

    // Of two, the first that is not negated.
    CASE(assert(a * b - c * d == ab))
    CASE(assert(-(a * b) + c * d == cd))
    CASE(float p = a * b; assert(p - p == 0))

    // Every use must be a sum, in whichever block.
    CASE(float p = a * b; assert(p - unit == ab && p - opaque(1) == ab))
    CASE(float p = a * b; assert(p - unit == 0 && opaque(p) == 1))
    CASE(float p = a * b; if (one) assert(p - unit == ab))
    CASE(float p = a * b; for (int i = 0; i < one + 1; i++) { a += i; assert(p - opaque(1) == ab); })
    CASE(assert(fabsf(a * b) - unit == 0))

    // What nvcc rewrites first.
    CASE(float y = a * b - 1.0; assert(y == ab))
    CASE(double y = a * b - 1.0; assert(y == 0))
    CASE(assert(a * b * 1.0f - unit == ab))
    CASE(assert(2 * opaque(0.5f) - a * b == -ab))
    CASE(assert(opaque(2) / 2 - a * b == 0))
    CASE(memory[one] = a * b; memory[one] -= unit; assert(opaque(1) && memory[one] == ab))

    // What is rounded by name.
    CASE(assert(__fmul_rn(a, b) - unit == 0))
    CASE(assert(__fsub_rn(a * b, unit) == 0))

    CASE(half x = a, y = b, z = unit; assert(x * y - z == __hfma(x, y, -z) && __hfma(x, y, -z) != half(0)))
}
