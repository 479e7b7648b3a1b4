// Products of small matrices that a warp holds, for half inputs and half or float sums.
#pragma once
#define __CUDA_MMA_H__
#include "cuda_fp16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a { static constexpr int __elements = 16; };
struct matrix_b { static constexpr int __elements = 16; };
struct accumulator { static constexpr int __elements = 8; };
struct row_major { static constexpr bool __by_rows = true; };
struct col_major { static constexpr bool __by_rows = false; };
enum layout_t { mem_row_major, mem_col_major };

// How many bytes an element may have: an input is half, and a sum is half or float.
template <class __T> struct __element { static constexpr int bytes = 0; };
template <> struct __element<__half> { static constexpr int bytes = 2; };
template <> struct __element<float> { static constexpr int bytes = 4; };

template <class __Use, int __M, int __N, int __K, class __T, class __Layout = void> struct fragment {
    static_assert(__element<__T>::bytes != 0 && __element<__T>::bytes * __Use::__elements <= 32,
        "wmma is supported for half inputs, with a half or float accumulator");
    static_assert(__K == 16 && __M * __N == 256 && __M >= 8 && __N >= 8,
        "a wmma fragment's shape is 16, 16, 16 or 32, 8, 16 or 8, 32, 16");
    typedef __T element_type;
    static constexpr int num_elements = __Use::__elements;
    static constexpr int num_storage_elements = __Use::__elements;
    __T x[__Use::__elements];
};

// A fragment as the registers that the instructions take.
template <int __Count> struct __words { uint w[__Count]; };
#define __WMMA_4(as, a) as(a[0]), as(a[1]), as(a[2]), as(a[3])
#define __WMMA_8(as, a) __WMMA_4(as, a), as(a[4]), as(a[5]), as(a[6]), as(a[7])

// In each instruction below, the last three operands are the shape.
#define __WMMA_SHAPE "n"(__M), "n"(__N), "n"(__K)
#define __WMMA_LOAD_8(what, layout, type, out, to) \
    asm volatile("wmma.load." what ".sync.aligned" layout ".m%10n%11k%12%s" type \
        " {%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9;" : __WMMA_8(out, to) : "m"(from), "r"(stride), __WMMA_SHAPE : "memory")
#define __WMMA_LOAD_4(layout) \
    asm volatile("wmma.load.c.sync.aligned" layout ".m%6n%7k%8%s.f16 {%0, %1, %2, %3}, %4, %5;" \
        : __WMMA_4("=r", held.w) : "m"(from), "r"(stride), __WMMA_SHAPE : "memory")
#define __WMMA_STORE_8(layout) \
    asm volatile("wmma.store.d.sync.aligned" layout ".m%10n%11k%12%s.f32 %0, {%1, %2, %3, %4, %5, %6, %7, %8}, %9;" \
        : : "m"(to), __WMMA_8("F", f.x), "r"(stride), __WMMA_SHAPE : "memory")
#define __WMMA_STORE_4(layout) \
    asm volatile("wmma.store.d.sync.aligned" layout ".m%6n%7k%8%s.f16 %0, {%1, %2, %3, %4}, %5;" \
        : : "m"(to), __WMMA_4("R", held.w), "r"(stride), __WMMA_SHAPE : "memory")

#define __WMMA_INPUT(what) \
    template <int __M, int __N, int __K, class __Layout> __device__ void load_matrix_sync( \
        fragment<matrix_##what, __M, __N, __K, __half, __Layout>& f, const __half* from, uint stride) { \
        __words<8> held; \
        if constexpr (__Layout::__by_rows) __WMMA_LOAD_8(#what, ".row", ".f16", "=r", held.w); \
        else __WMMA_LOAD_8(#what, ".col", ".f16", "=r", held.w); \
        typedef fragment<matrix_##what, __M, __N, __K, __half, __Layout> Fragment; \
        f = __builtin_bit_cast(Fragment, held); \
    }
__WMMA_INPUT(a)
__WMMA_INPUT(b)

template <int __M, int __N, int __K, class __T> __device__ void load_matrix_sync(
    fragment<accumulator, __M, __N, __K, __T>& f, const __T* from, uint stride, layout_t layout) {
    if constexpr (sizeof(__T) == 4) {
        if (layout == mem_row_major) __WMMA_LOAD_8("c", ".row", ".f32", "=f", f.x);
        else __WMMA_LOAD_8("c", ".col", ".f32", "=f", f.x);
    } else {
        __words<4> held;
        if (layout == mem_row_major) __WMMA_LOAD_4(".row");
        else __WMMA_LOAD_4(".col");
        typedef fragment<accumulator, __M, __N, __K, __T> Fragment;
        f = __builtin_bit_cast(Fragment, held);
    }
}

template <int __M, int __N, int __K, class __T> __device__ void store_matrix_sync(
    __T* to, const fragment<accumulator, __M, __N, __K, __T>& f, uint stride, layout_t layout) {
    if constexpr (sizeof(__T) == 4) {
        if (layout == mem_row_major) __WMMA_STORE_8(".row");
        else __WMMA_STORE_8(".col");
    } else {
        __words<4> held = __builtin_bit_cast(__words<4>, f);
        if (layout == mem_row_major) __WMMA_STORE_4(".row");
        else __WMMA_STORE_4(".col");
    }
}

// A loop's index would keep the fragment out of registers.
template <class __T> __device__ void __fill_8(__T* x, __T value) {
    x[0] = x[1] = x[2] = x[3] = x[4] = x[5] = x[6] = x[7] = value;
}
template <class __Fragment, class __T> __device__ void fill_fragment(__Fragment& f, __T value) {
    typename __Fragment::element_type element = value;
    __fill_8(f.x, element);
    if constexpr (__Fragment::num_elements == 16) __fill_8(f.x + 8, element);
}

#define __WMMA_FLOAT_SUMS(layouts) \
    asm volatile("wmma.mma.sync.aligned" layouts ".m%32n%33k%34.f32.f32 {%0, %1, %2, %3, %4, %5, %6, %7}, " \
        "{%8, %9, %10, %11, %12, %13, %14, %15}, {%16, %17, %18, %19, %20, %21, %22, %23}, " \
        "{%24, %25, %26, %27, %28, %29, %30, %31};" \
        : __WMMA_8("=f", d.x) : __WMMA_8("R", left.w), __WMMA_8("R", right.w), __WMMA_8("F", c.x), __WMMA_SHAPE)
#define __WMMA_HALF_SUMS(layouts) \
    asm volatile("wmma.mma.sync.aligned" layouts ".m%24n%25k%26.f16.f16 {%0, %1, %2, %3}, " \
        "{%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15, %16, %17, %18, %19}, {%20, %21, %22, %23};" \
        : __WMMA_4("=r", sums.w) : __WMMA_8("R", left.w), __WMMA_8("R", right.w), __WMMA_4("R", before.w), __WMMA_SHAPE)
#define __WMMA_BY_LAYOUTS(multiply) \
    if constexpr (__LayoutA::__by_rows && __LayoutB::__by_rows) multiply(".row.row"); \
    else if constexpr (__LayoutA::__by_rows) multiply(".row.col"); \
    else if constexpr (__LayoutB::__by_rows) multiply(".col.row"); \
    else multiply(".col.col");

template <int __M, int __N, int __K, class __T, class __LayoutA, class __LayoutB> __device__ void mma_sync(
    fragment<accumulator, __M, __N, __K, __T>& d,
    const fragment<matrix_a, __M, __N, __K, __half, __LayoutA>& a,
    const fragment<matrix_b, __M, __N, __K, __half, __LayoutB>& b,
    const fragment<accumulator, __M, __N, __K, __T>& c) {
    __words<8> left = __builtin_bit_cast(__words<8>, a), right = __builtin_bit_cast(__words<8>, b);
    if constexpr (sizeof(__T) == 4) {
        __WMMA_BY_LAYOUTS(__WMMA_FLOAT_SUMS)
    } else {
        __words<4> before = __builtin_bit_cast(__words<4>, c), sums;
        __WMMA_BY_LAYOUTS(__WMMA_HALF_SUMS)
        typedef fragment<accumulator, __M, __N, __K, __T> Fragment;
        d = __builtin_bit_cast(Fragment, sums);
    }
}

}
}
