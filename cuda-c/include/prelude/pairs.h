// What the math functions are built from. Each is written once, as a template `__name_of` over
// T = float or double. The float ones use no double, which most GPUs must emulate.

#define __BY_TYPE(for_float, for_double) (sizeof(T) == 4 ? (for_float) : (for_double))
#define __FRACTION_BITS __BY_TYPE(23, 52)
#define __BIAS __BY_TYPE(127, 1023)

// Define `namef`, `name` and their overloads from `__name_of`. `float_call` is __noinline__, or
// nothing for a function that is short enough to read in place.
#define __MATH_1(name, float_call) __BOTH_PRECISIONS(name, float_call) __OVERLOADS_1(name)
#define __CUDA_MATH_1(name) __BOTH_PRECISIONS(name, __noinline__) __CUDA_OVERLOADS_1(name)
#define __BOTH_PRECISIONS(name, float_call) \
    __device__ float_call float name##f(float x) { return __##name##_of(x); } \
    __device__ __noinline__ double name(double x) { return __##name##_of(x); }
#define __MATH_2(name, side) \
    __device__ __noinline__ float name##f(float x, float y) { return __##name##_of(x, y); } \
    __device__ __noinline__ double name(double x, double y) { return __##name##_of(x, y); } \
    __OVERLOADS_2(name, side)

__device__ int __bits(float x) { return __float_as_int(x); }
__device__ long long __bits(double x) { return __double_as_longlong(x); }
__device__ float __from_bits(int bits) { return __int_as_float(bits); }
__device__ double __from_bits(long long bits) { return __longlong_as_double(bits); }

// A product that is never fused with a later sum.
__device__ float __times(float a, float b) { return __fmul_rn(a, b); }
__device__ double __times(double a, double b) { return __dmul_rn(a, b); }

// As `?:`, but computing both sides first, so that there is no branch.
template <class T> __device__ T __select(bool which, T yes, T no) { return which ? yes : no; }

// 2^n, which must be a normal number.
template <class T> __device__ T __two_to(int n) {
    if constexpr (sizeof(T) == 4) return __from_bits((n + 127) << 23);
    else return __from_bits((long long)(n + 1023) << 52);
}

// x 2^n for x near 1, rounded once. Two steps reach the subnormals and infinity.
template <class T> __device__ T __scale(T x, int n) {
    int first = n >> 1;
    return x * __two_to<T>(first) * __two_to<T>(n - first);
}

// The unrounded sum hi + lo, for about twice T's precision. The operators want finite operands
// whose lo is far smaller than their hi.
template <class T> struct __pair {
    T hi, lo;

    __device__ __pair(T high, T low = 0) : hi(high), lo(low) {}
    __device__ static __pair sum(T a, T b) {
        T s = a + b, from_b = s - a;
        return __pair(s, (a - (s - from_b)) + (b - from_b));
    }
    // The same in half the steps, when `large` is a multiple of `small`'s last place.
    __device__ static __pair ordered_sum(T large, T small) {
        T s = large + small;
        return __pair(s, (large - s) + small);
    }
    __device__ static __pair product(T a, T b) {
        T p = __times(a, b);
        return __pair(p, fma(a, b, -p));
    }
    __device__ T rounded() const { return hi + lo; }
    __device__ __pair tidied() const { return ordered_sum(hi, lo); }
    __device__ __pair operator-() const { return __pair(-hi, -lo); }
    __device__ __pair operator+(__pair b) const {
        __pair s = sum(hi, b.hi);
        return ordered_sum(s.hi, s.lo + (lo + b.lo));
    }
    __device__ __pair operator-(__pair b) const { return *this + -b; }
    __device__ __pair operator*(__pair b) const {
        __pair p = product(hi, b.hi);
        return __pair(p.hi, fma(hi, b.lo, fma(lo, b.hi, p.lo)));
    }
    // The remainder also mends a first quotient that is a few ulp off, as a GPU's may be.
    __device__ __pair operator/(__pair b) const {
        T q = hi / b.hi;
        return __pair(q, fma(-q, b.lo, fma(-q, b.hi, hi) + lo) / b.hi);
    }
};

// A constant as a pair, given as the nearest double and what that leaves out.
#define __CONSTANT(nearest, rest) __pair<T>((T)(nearest), (T)((nearest) - (T)(nearest) + (rest)))
#define __PI __CONSTANT(M_PI, 1.2246467991473532e-16)
#define __HALF_PI __CONSTANT(M_PI_2, 6.123233995736766e-17)
#define __LN2 __CONSTANT(M_LN2, 2.3190468138462996e-17)
#define __THIRD __CONSTANT(1.0 / 3, 1.850371707708594e-17)
