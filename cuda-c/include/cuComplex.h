// Complex numbers: x is the real part and y the imaginary.
#pragma once
#define CU_COMPLEX_H_

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

// Division scales by the divisor's larger part, so that its square cannot overflow.
#define __COMPLEX(Z, T, f) \
    __device__ Z make_##Z(T real, T imaginary) { return {real, imaginary}; } \
    __device__ T cuCreal##f(Z a) { return a.x; } \
    __device__ T cuCimag##f(Z a) { return a.y; } \
    __device__ T cuCabs##f(Z a) { return hypot(a.x, a.y); } \
    __device__ Z cuConj##f(Z a) { return {a.x, -a.y}; } \
    __device__ Z cuCadd##f(Z a, Z b) { return {a.x + b.x, a.y + b.y}; } \
    __device__ Z cuCsub##f(Z a, Z b) { return {a.x - b.x, a.y - b.y}; } \
    __device__ Z cuCmul##f(Z a, Z b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
    __device__ Z cuCfma##f(Z a, Z b, Z c) { return cuCadd##f(cuCmul##f(a, b), c); } \
    __device__ Z cuCdiv##f(Z a, Z b) { \
        T larger = fmax(fabs(b.x), fabs(b.y)), x = b.x / larger, y = b.y / larger, square = x * x + y * y; \
        Z product = cuCmul##f(make_##Z(a.x / larger, a.y / larger), make_##Z(x, -y)); \
        return {product.x / square, product.y / square}; \
    }
__COMPLEX(cuFloatComplex, float, f)
__COMPLEX(cuDoubleComplex, double, )
__device__ cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
__device__ cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_double2(a.x, a.y); }
__device__ cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return make_float2(a.x, a.y); }
