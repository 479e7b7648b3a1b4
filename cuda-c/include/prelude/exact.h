// The math functions whose result is exact: classification, rounding, exponents and remainders.

#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MIN
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

#define __CLASSIFY(name, own, test) \
    __device__ bool name(float x) { return test; } \
    __device__ bool name(double x) { return test; } \
    template <class T, class = __IF_NUMBERS<T>> constexpr bool name(T x) { return name(__as_double(x)); } \
    __device__ int own##f(float x) { return name(x); } \
    __device__ int own(double x) { return name(x); } \
    namespace std { using ::name; }
__CLASSIFY(isnan, __isnan, x != x)
__CLASSIFY(isinf, __isinf, fabs(x) == INFINITY)
__CLASSIFY(isfinite, __finite, fabs(x) < INFINITY)
__CLASSIFY(signbit, __signbit, __bits(x) < 0)
template <class T> constexpr bool isnormal(T x) { return isfinite(x) && fabs(x) >= __BY_TYPE(FLT_MIN, DBL_MIN); }
template <class T> constexpr int fpclassify(T x) {
    return isnan(x) ? FP_NAN : isinf(x) ? FP_INFINITE : x == 0 ? FP_ZERO : isnormal(x) ? FP_NORMAL : FP_SUBNORMAL;
}
namespace std { using ::isnormal; using ::fpclassify; }
#define __QUIET_COMPARISON(name, test) \
    template <class T, class U> constexpr bool name(T x, U y) { return test; } \
    namespace std { using ::name; }
__QUIET_COMPARISON(isgreater, x > y)
__QUIET_COMPARISON(isgreaterequal, x >= y)
__QUIET_COMPARISON(isless, x < y)
__QUIET_COMPARISON(islessequal, x <= y)
__QUIET_COMPARISON(islessgreater, x < y || x > y)
__QUIET_COMPARISON(isunordered, x != x || y != y)
// The number that a NaN's tag spells, or 0.
__device__ ulong __nan_payload(const char* tag) {
    ulong base = tag[0] != '0' ? 10 : (tag[1] | 32) == 'x' ? 16 : 8, sum = 0;
    for (tag += base == 16 ? 2 : 0; *tag; tag++) {
        uint digit = *tag <= '9' ? *tag - '0' : (*tag | 32) - 'a' + 10;
        if (digit >= base) return 0;
        sum = sum * base + digit;
    }
    return sum;
}
__device__ float nanf(const char* tag) { return __uint_as_float(0x7fc00000 | __nan_payload(tag) & 0x3fffff); }
__device__ double nan(const char* tag) { return __longlong_as_double(0x7ff8L << 48 | __nan_payload(tag) << 13 >> 13); }
__IN_STD(nan)

// Adding a whole half would carry the number just below a half up to 1.
__device__ float roundf(float x) { return trunc(x + copysign(0.49999997f, x)); }
__device__ double round(double x) { return trunc(x + copysign(0.49999999999999994, x)); }
__OVERLOADS_1(round)

#define __ROUND_TO(name, Whole, how) \
    __device__ Whole name##f(float x) { return (Whole)how(x); } \
    __device__ Whole name(float x) { return (Whole)how(x); } \
    __device__ Whole name(double x) { return (Whole)how(x); } \
    template <class T, class = __IF_NUMBERS<T>> constexpr Whole name(T x) { return name(__as_double(x)); } \
    __IN_STD(name)
__ROUND_TO(lround, long, round)
__ROUND_TO(llround, long long, round)
__ROUND_TO(lrint, long, rint)
__ROUND_TO(llrint, long long, rint)

__device__ float fdimf(float x, float y) { return x <= y ? 0 : x - y; }
__device__ double fdim(double x, double y) { return x <= y ? 0 : x - y; }
__OVERLOADS_2(fdim, constexpr)

template <class T> __device__ T __nextafter_of(T x, T y) {
    if (isnan(x) || isnan(y)) return x + y;
    if (x == y) return y;
    if (x == 0) return copysign(__from_bits(__bits((T)0) + 1), y);
    return __from_bits(__bits(x) + ((x < y) == (x > 0) ? 1 : -1));
}
__MATH_2(nextafter, constexpr)

// Writes a positive finite x as m 2^exponent, with m in [least, 2 least), and gives m.
template <class T> __device__ T __split(T x, T least, int& exponent) {
    bool subnormal = x < (T)__BY_TYPE(FLT_MIN, DBL_MIN);
    auto bits = __bits(__select(subnormal, x * __two_to<T>(64), x));
    auto steps = (bits - __bits(least)) >> __FRACTION_BITS;
    exponent = (int)steps - (subnormal ? 64 : 0);
    return __from_bits(bits - (steps << __FRACTION_BITS));
}

template <class T> __device__ T __frexp_of(T x, int* exponent) {
    int e = 0;
    if (x != 0 && isfinite(x)) x = copysign(__split(fabs(x), (T)0.5, e), x);
    *exponent = e;
    return x;
}
template <class T> __device__ T __ldexp_of(T x, int n) {
    int e, reach = __BIAS + 64;
    T m = __frexp_of(x, &e);
    return __scale(m, max(-reach, min(reach, e + max(-4096, min(4096, n)))));
}
template <class T> __device__ T __scalbn_of(T x, int n) { return __ldexp_of(x, n); }
template <class T> __device__ T __scalbln_of(T x, long n) { return __ldexp_of(x, (int)max(-4096L, min(4096L, n))); }
template <class T> __device__ T __modf_of(T x, T* whole) {
    *whole = trunc(x);
    return copysign(isinf(x) ? 0 : x - trunc(x), x);
}
#define __MATH_WITH(name, ForFloat, ForDouble) \
    __device__ float name##f(float x, ForFloat y) { return __##name##_of(x, y); } \
    __device__ float name(float x, ForFloat y) { return __##name##_of(x, y); } \
    __device__ double name(double x, ForDouble y) { return __##name##_of(x, y); } \
    template <class T, class = std::enable_if_t<std::is_integral_v<T>>> constexpr double name(T x, ForDouble y) { \
        return name((double)x, y); \
    } \
    __IN_STD(name)
__MATH_WITH(frexp, int*, int*)
__MATH_WITH(ldexp, int, int)
__MATH_WITH(scalbn, int, int)
__MATH_WITH(scalbln, long, long)
__MATH_WITH(modf, float*, double*)

template <class T> __device__ int __ilogb_of(T x) {
    int e;
    frexp(x, &e);
    return isinf(x) ? INT_MAX : x == 0 || isnan(x) ? INT_MIN : e - 1;
}
__ROUND_TO(ilogb, int, __ilogb_of)
template <class T> __device__ T __logb_of(T x) { return x == 0 ? -INFINITY : isfinite(x) ? (T)ilogb(x) : fabs(x); }
__MATH_1(logb, __noinline__)

// Long division of a >= 0 by b >= 0. Gives the remainder, and the quotient's low bits. Each step's
// quotient is short enough that a rough division finds it to within 1, so `fma` is exact.
template <class T> __device__ T __divide_out(T a, T b, unsigned& quotient) {
    quotient = 0;
    if (!isfinite(a) || !(b > 0)) return NAN;
    while (a >= b) {
        int shift = 0;
        T step = b;
        if (a > b * __two_to<T>(__FRACTION_BITS - 3)) {
            shift = ilogb(a) - ilogb(b) - (__FRACTION_BITS - 4);
            step = ldexp(b, shift);
        }
        // A subnormal remainder could be flushed to zero before its sign is seen.
        int lift = step < 1 ? 64 : 0;
        a *= __two_to<T>(lift), step *= __two_to<T>(lift);
        T q = rint(a / step);
        a = fma(-q, step, a);
        if (a < 0) {
            a += step;
            q -= 1;
        }
        a *= __two_to<T>(-lift);
        if (shift < 3) quotient += (unsigned)(int)fma(trunc(q * (T)0.125), (T)-8, q) << shift;
    }
    return a;
}
template <class T> __device__ T __fmod_of(T x, T y) {
    unsigned quotient;
    return copysign(__divide_out(fabs(x), fabs(y), quotient), x);
}
__MATH_2(fmod, constexpr)

template <class T> __device__ T __remquo_of(T x, T y, int* low_bits) {
    unsigned quotient;
    T b = fabs(y), r = __divide_out(fabs(x), b, quotient);
    if (r > b - r || (r == b - r && (quotient & 1))) {
        r -= b;
        quotient++;
    }
    *low_bits = (int)(quotient & 7) * (signbit(x) == signbit(y) ? 1 : -1);
    return signbit(x) ? -r : r;
}
__device__ float remquof(float x, float y, int* low_bits) { return __remquo_of(x, y, low_bits); }
__device__ float remquo(float x, float y, int* low_bits) { return __remquo_of(x, y, low_bits); }
__device__ double remquo(double x, double y, int* low_bits) { return __remquo_of(x, y, low_bits); }
__IN_STD(remquo)
template <class T> __device__ T __remainder_of(T x, T y) {
    int low_bits;
    return __remquo_of(x, y, &low_bits);
}
__MATH_2(remainder, constexpr)

// GCC's names.
#define __builtin_inff() INFINITY
#define __builtin_inf() HUGE_VAL
#define __builtin_huge_valf() INFINITY
#define __builtin_huge_val() HUGE_VAL
#define __builtin_nanf nanf
#define __builtin_nan nan
#define __builtin_fabsf fabsf
#define __builtin_fabs fabs
#define __builtin_sqrtf sqrtf
#define __builtin_sqrt sqrt
#define __builtin_fminf fminf
#define __builtin_fmaxf fmaxf
#define __builtin_isnan isnan
#define __builtin_isinf isinf
#define __builtin_isfinite isfinite
#define __builtin_memcpy memcpy
#define __builtin_memset memset
