// The error and gamma functions.

// erf x for |x| <= 1.
template <class T> __device__ T __small_erf(T x) { return fma(x, __erf_series(x * x), x); }

// e^(a^2) erfc a, for a finite a >= 0.5.
template <class T> __device__ __pair<T> __erfcx_pair(T a) {
    __pair<T> p = __pair<T>::ordered_sum((T)0.5, (T)0.5 * __erfcx_series((a - 3) / (a + 3)));
    return p / __pair<T>::ordered_sum(a, (T)0.5);
}
// x^2 is a pair because the exponential magnifies its error. From 30 up, the tail rounds to zero.
template <class T> __device__ __noinline__ T __erfc_pair(__pair<T> x) {
    T a = fabs(x.hi);
    if (!(a >= (T)0.5)) return fma(-x.hi, __erf_series(a * a), 1 - x.hi);
    int n;
    __pair<T> tail = __exp_parts(-(x * x), n).tidied() * __erfcx_pair(fmin(a, (T)30));
    T size = __scale(tail.rounded(), n);
    return x.hi < 0 ? 2 - size : size;
}
template <class T> __device__ T __erf_of(T x) {
    if (fabs(x) < 1) return __small_erf(x);
    T a = fabs(x) > 6 ? 6 : fabs(x);
    return copysign(1 - __exp_pair(-__pair<T>::product(a, a)) * __erfcx_pair(a).hi, x);
}
template <class T> __device__ T __erfc_of(T x) { return __erfc_pair(__pair<T>(x)); }
template <class T> __device__ T __normcdf_of(T x) {
    return (T)0.5 * __erfc_pair(__CONSTANT(M_SQRT1_2, -4.833646656726457e-17) * -x);
}
__MATH_1(erf, __noinline__)
__MATH_1(erfc, __noinline__)
__CUDA_MATH_1(normcdf)

template <class T> __device__ T __erfcx_of(T x) {
    if (x > 1 << 30) return (T)(M_2_SQRTPI / 2) / x;
    return x >= (T)0.5 ? __erfcx_pair(x).rounded() : __exp_pair(__pair<T>::product(x, x)) * erfc(x);
}
__CUDA_MATH_1(erfcx)

// The x >= 0 with erf x = y and erfc x = tail. Each is trusted only where it is the smaller.
template <class T> __device__ __noinline__ T __solve_erf(T y, T tail) {
    if (!(tail > 0)) return tail == 0 ? INFINITY : NAN;
    T slope = (T)(1 / M_2_SQRTPI);
    if (y < (T)0.8) {
        // Halley's method.
        T x = y * slope * fma(y * y, (T)0.4, (T)1);
        for (int i = 0; i < __BY_TYPE(2, 3); i++) {
            T miss = fma(x, __erf_series(x * x), y > (T)0.5 ? (x - 1) + tail : x - y), step = miss * slope * exp(x * x);
            x -= step / fma(x, step, (T)1);
        }
        return x;
    }
    // Newton's method on ln erfc, which is nearly a parabola.
    __pair<T> goal = __log_parts(tail).tidied();
    T x = sqrt(-goal.hi - (T)0.5 * log((T)-M_PI * goal.hi));
    for (int i = 0; i < __BY_TYPE(3, 4); i++) {
        __pair<T> scaled = __erfcx_pair(x).tidied();
        __pair<T> miss = __log_parts(scaled.hi).tidied() - goal - __pair<T>::product(x, x);
        x = fma(fma(miss.hi, scaled.hi, scaled.lo), slope, x);
    }
    return x;
}
template <class T> __device__ T __erfinv_of(T y) { return copysign(__solve_erf(fabs(y), 1 - fabs(y)), y); }
template <class T> __device__ T __erfcinv_of(T c) {
    return copysign(__solve_erf(fabs(1 - c), c > 1 ? 2 - c : c), 1 - c);
}
template <class T> __device__ T __normcdfinv_of(T p) { return 0 - (T)M_SQRT2 * __erfcinv_of(2 * p); }
__CUDA_MATH_1(erfinv)
__CUDA_MATH_1(erfcinv)
__CUDA_MATH_1(normcdfinv)

// The logarithm of a positive finite pair.
template <class T> __device__ __noinline__ __pair<T> __log_of_pair(__pair<T> x) {
    return __log_pair(x.hi) + x.lo / x.hi;
}
// ln |gamma x| for a finite x that is not a pole. Where that overflows, hi is not finite.
template <class T> __device__ __noinline__ __pair<T> __log_gamma(T x) {
    T a = fabs(x);
    __pair<T> l(0);
    if (a >= 8) {
        T r = 1 / a;
        __pair<T> log_a = __log_of_pair(__pair<T>(a));
        l = (log_a - (T)1) * __pair<T>::ordered_sum(a, (T)-0.5)
            + (__CONSTANT(0.9189385332046728, -3.8782941580672414e-17) - (T)0.5 + r * __stirling_series(r * r));
    } else {
        // Step to gamma(2 + t). Going up divides by the factors, and going down multiplies.
        T t = a < (T)0.25 ? a : a < (T)1.25 ? a - 1 : a - 2;
        __pair<T> factors = a < (T)0.25 ? __pair<T>::ordered_sum(a, a * a) : __pair<T>(a < (T)1.25 ? a : 1);
        for (; t > (T)0.5; t -= 1) factors = factors * (t + 1);
        l = __log_of_pair(factors);
        l = (a < (T)1.25 ? -l : l) + __pair<T>::product(t, __lgamma_series(t));
    }
    if (x > 0) return l;
    // gamma(-a) gamma(a) = -pi / (a sin(pi a)). Near zero the product would underflow, and both have one size.
    if (a < (T)1e-18) return l;
    return __CONSTANT(1.1447298858494002, 1.0265951162707826e-17) - l - __log_of_pair(__pair<T>::product(a, fabs(sinpi(a))));
}
template <class T> __device__ T __lgamma_of(T x) {
    if (!isfinite(x)) return fabs(x);
    if (x <= 0 && trunc(x) == x) return INFINITY;
    T l = __log_gamma(x).hi;
    return isfinite(l) ? l : INFINITY;
}
template <class T> __device__ T __tgamma_of(T x) {
    if (x == 0) return copysign((T)INFINITY, x);
    if (!(x < 200)) return x * INFINITY;
    if (x < 0 && trunc(x) == x) return NAN;
    T size = __exp_pair(__log_gamma(x));
    return x < 0 && 2 * floor(floor(x) * (T)0.5) != floor(x) ? -size : size;
}
__MATH_1(lgamma, __noinline__)
__MATH_1(tgamma, __noinline__)
