// The circular functions and their inverses.

// An angle as a count of quarter turns and a rest of at most an eighth of a turn.
template <class T> struct __angle { T hi, lo; int quarters; };

// Word i of the binary digits of 2 / pi. Word 0 is before the point.
__device__ uint __two_over_pi(uint i) {
    return i == 1 ? 0xa2f9836e : i == 2 ? 0x4e441529 : i == 3 ? 0xfc2757d1 : i == 4 ? 0xf534ddc0
        : i == 5 ? 0xdb629599 : i == 6 ? 0x3c439041 : i == 7 ? 0xfe5163ab : 0u;
}
__device__ __noinline__ ulong __two_over_pi(ulong i) {
    return i == 1 ? 0xa2f9836e4e441529 : i == 2 ? 0xfc2757d1f534ddc0 : i == 3 ? 0xdb6295993c439041
        : i == 4 ? 0xfe5163abdebbc561 : i == 5 ? 0xb7246e3a424dd2e0 : i == 6 ? 0x06492eea09d1921c
        : i == 7 ? 0xfe1deb1cb129a73e : i == 8 ? 0xe88235f52ebb4484 : i == 9 ? 0xe99c7026b45f7e41
        : i == 10 ? 0x3991d639835339f4 : i == 11 ? 0x9c845f8bbdf9283b : i == 12 ? 0x1ff897ffde05980f
        : i == 13 ? 0xef2f118b5a0a6d1f : i == 14 ? 0x6d367ecf27cb09b7 : i == 15 ? 0x4f463f669e5fea2d
        : i == 16 ? 0x7527bac7ebe5f17b : i == 17 ? 0x3d0739f78a5292ea : i == 18 ? 0x6bfb5fb11f8d5d08
        : i == 19 ? 0x56033046fc7b6bab : 0ul;
}
__device__ uint __high_word(uint a, uint b) { return __umulhi(a, b); }
__device__ ulong __high_word(ulong a, ulong b) { return __umul64hi(a, b); }

// Multiplies a large finite x by 2 / pi in integers. Digits of 2 / pi before a three-word window add
// only whole turns, and those after it add too little to count. Word is as wide as T.
template <class T, class Word> __device__ __noinline__ __angle<T> __reduce_large_angle(T x) {
    const int width = 8 * sizeof(T), half = width / 2;
    Word bits = __bits(fabs(x)), one = (Word)1 << __FRACTION_BITS, m = (bits & (one - 1)) | one;
    uint start = (uint)(bits >> __FRACTION_BITS) - __BIAS - __FRACTION_BITS - 2 + width;
    uint shift = start % width, back = width - 1 - shift;
    Word i = start / width;
    Word a = __two_over_pi(i), b = __two_over_pi(i + 1), c = __two_over_pi(i + 2), d = __two_over_pi(i + 3);
    a = a << shift | b >> 1 >> back, b = b << shift | c >> 1 >> back, c = c << shift | d >> 1 >> back;
    Word low = m * b + __high_word(m, c), high = m * a + __high_word(m, b) + (low < m * b);

    // The top two bits count quarter turns. The others, read as signed, are the rest.
    int quarters = (int)((high + ((Word)1 << (width - 3))) >> (width - 2));
    high = high << 2 | low >> (width - 2), low <<= 2;
    Word mask = ((Word)1 << half) - 1;
    int top = (int)(high >> (width - 32)) >> (32 - half);
    __pair<T> rest = __pair<T>::sum((T)top * __two_to<T>(-half), (T)(uint)(high & mask) * __two_to<T>(-width));
    rest = rest + __pair<T>((T)(uint)(low >> half) * __two_to<T>(-3 * half), (T)(uint)(low & mask) * __two_to<T>(-2 * width));
    rest = rest * __HALF_PI;
    if (x < 0) return {-rest.hi, -rest.lo, -quarters};
    return {rest.hi, rest.lo, quarters};
}

template <class T> __device__ __angle<T> __reduce_angle(T x) {
    if (fabs(x) > __BY_TYPE(1 << 16, 1 << 30) && isfinite(x)) {
        if constexpr (sizeof(T) == 4) return __reduce_large_angle<T, uint>(x);
        else return __reduce_large_angle<T, ulong>(x);
    }
    // pi / 2 is taken off in three parts, the first two exactly.
    T n = rint(x * (T)M_2_PI), third_part = (T)__BY_TYPE(-1.7151245100058819e-15, -1.4973849048591698e-33);
    __pair<T> second = __pair<T>::product(n, -__HALF_PI.lo);
    __pair<T> rest = __pair<T>::ordered_sum(fma(n, -__HALF_PI.hi, x), second.hi);
    return {rest.hi, fma(n, -third_part, rest.lo + second.lo), (int)n};
}
// The angle pi x.
template <class T> __device__ __angle<T> __half_turns(T x) {
    T within_turn = fma(rint(x * (T)0.5), (T)-2, x), n = rint(2 * within_turn);
    __pair<T> rest = __PI * fma(n, (T)-0.5, within_turn);
    return {rest.hi, rest.lo, (int)n};
}

// The sine and cosine of an angle's rest, as pairs that are not tidied.
template <class T> __device__ __pair<T> __sin_parts(__angle<T> a) {
    T z = a.hi * a.hi;
    return __pair<T>(a.hi, fma(a.hi * z, __sin_series(z), a.lo));
}
template <class T> __device__ __pair<T> __cos_parts(__angle<T> a) {
    T z = a.hi * a.hi;
    return __pair<T>(1, fma(z, __cos_series(z), -a.hi * a.lo));
}
// The sine of `a` and `more` quarter turns. Subtracting from 0 keeps a zero positive.
template <class T> __device__ T __sine(__angle<T> a, int more) {
    int quarters = a.quarters + more;
    T sine = __sin_parts(a).rounded(), cosine = __cos_parts(a).rounded(), size = quarters & 1 ? cosine : sine;
    return __select(quarters & 2, 0 - size, size);
}
// An odd function's zero has the sign of x.
template <class T> __device__ T __odd(T y, T x) { return __select(y == 0, copysign(y, x), y); }

#define __SINE_AND_COSINE(pi, angle) \
    template <class T> __device__ T __sin##pi##_of(T x) { return __odd(__sine(angle(x), 0), x); } \
    template <class T> __device__ T __cos##pi##_of(T x) { return __sine(angle(x), 1); } \
    template <class T> __device__ void __sincos##pi##_of(T x, T* sine, T* cosine) { \
        __angle<T> a = angle(x); \
        *sine = __odd(__sine(a, 0), x); \
        *cosine = __sine(a, 1); \
    } \
    __BOTH_PRECISIONS(sin##pi, __noinline__) \
    __BOTH_PRECISIONS(cos##pi, __noinline__) \
    __device__ void sincos##pi##f(float x, float* sine, float* cosine) { __sincos##pi##_of(x, sine, cosine); } \
    __device__ void sincos##pi(float x, float* sine, float* cosine) { __sincos##pi##_of(x, sine, cosine); } \
    __device__ void sincos##pi(double x, double* sine, double* cosine) { __sincos##pi##_of(x, sine, cosine); }
__SINE_AND_COSINE(, __reduce_angle)
__SINE_AND_COSINE(pi, __half_turns)
__OVERLOADS_1(sin)
__OVERLOADS_1(cos)
__CUDA_OVERLOADS_1(sinpi)
__CUDA_OVERLOADS_1(cospi)

template <class T> __device__ T __tan_of(T x) {
    __angle<T> a = __reduce_angle(x);
    __pair<T> sine = __sin_parts(a).tidied(), cosine = __cos_parts(a).tidied();
    bool odd = a.quarters & 1;
    return __odd(((odd ? -cosine : sine) / (odd ? sine : cosine)).rounded(), x);
}
__MATH_1(tan, __noinline__)

// For a in [0, 0.5], asin a. For a in (0.5, 1], asin sqrt((1 - a) / 2), which is half of acos a.
template <class T> __device__ __pair<T> __asin_parts(T a) {
    T z = a * a, lo = 0;
    if (a > (T)0.5) {
        z = fma(a, (T)-0.5, (T)0.5);
        a = sqrt(z);
        if (z > 0) lo = fma(-a, a, z) / (2 * a);
    }
    return __pair<T>(a, fma(a * z, __asin_series(z), lo));
}
// from + times * p, rounded.
template <class T> __device__ T __offset(__pair<T> from, T times, __pair<T> p) {
    __pair<T> s = __pair<T>::ordered_sum(from.hi, times * p.hi);
    return s.hi + fma(times, p.lo, s.lo + from.lo);
}
template <class T> __device__ T __asin_of(T x) {
    __pair<T> p = __asin_parts(fabs(x));
    return copysign(fabs(x) > (T)0.5 ? __offset(__HALF_PI, (T)-2, p) : p.rounded(), x);
}
template <class T> __device__ T __acos_of(T x) {
    bool steep = fabs(x) > (T)0.5;
    __pair<T> from = !steep ? __HALF_PI : x < 0 ? __PI : __pair<T>(0);
    return __offset(from, copysign((T)(steep ? 2 : 1), steep ? x : -x), __asin_parts(fabs(x)));
}
__MATH_1(asin, __noinline__)
__MATH_1(acos, __noinline__)

template <class T> __device__ T __atan2_of(T y, T x) {
    T rise = fabs(y), run = fabs(x);
    bool steep = rise > run, left = signbit(x);
    // Equal sides may both be zero or infinite.
    T r = rise == run ? (rise == 0 ? 0 : 1) : (steep ? run : rise) / (steep ? rise : run), z = r * r;
    __pair<T> from = steep ? __HALF_PI : left ? __PI : __pair<T>(0);
    return copysign(__offset(from, (T)(steep == left ? 1 : -1), __pair<T>(r, r * z * __atan_series(z))), y);
}
template <class T> __device__ T __atan_of(T x) { return __atan2_of(x, (T)1); }
__MATH_2(atan2, constexpr)
__MATH_1(atan, __noinline__)
