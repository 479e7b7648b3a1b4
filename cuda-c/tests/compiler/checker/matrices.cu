// wmma: alignment, whole warps, and fragments without a value.
#include <mma.h>
using namespace nvcuda::wmma;
#define KERNEL(name) __global__ void name(int* o, int n)
#define T ((int)threadIdx.x)

typedef fragment<accumulator, 16, 16, 16, float> Sum;

KERNEL(stride_of_a_store) { // 32 threads
    Sum c;
    fill_fragment(c, 1.0f);
    store_matrix_sync((float*)o, c, 13 + n, mem_row_major); // finds MatrixAlignment
}

KERNEL(start_of_a_load) { // 32 threads
    Sum c;
    load_matrix_sync(c, (float*)o + 512 + n - 1, 16, mem_row_major); // finds MatrixAlignment
    store_matrix_sync((float*)o, c, 16, mem_row_major);
}

KERNEL(half_a_warp) { // 16 threads
    Sum c;
    fill_fragment(c, 1.0f);
    store_matrix_sync((float*)o, c, 16, mem_row_major); // finds WarpMask
}

KERNEL(sum_without_a_start) { // 32 threads
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    Sum c;
    load_matrix_sync(a, (half*)o + 1024, 16);
    load_matrix_sync(b, (half*)o + 1024, 16);
    mma_sync(c, a, b, c); // finds Uninitialised
    store_matrix_sync((float*)o, c, 16, mem_row_major);
}

KERNEL(padded_rows) { // 32 threads
    __shared__ __align__(32) half s[16][24];
    for (int i = T; i < 256; i += 32) s[i / 16][i % 16] = __float2half(i);
    __syncwarp();
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    Sum c;
    fill_fragment(c, 0.0f);
    load_matrix_sync(a, &s[0][0], 24);
    load_matrix_sync(b, &s[0][0], 24);
    mma_sync(c, a, b, c);
    store_matrix_sync((float*)o + 8, c, 20, mem_col_major);
}
