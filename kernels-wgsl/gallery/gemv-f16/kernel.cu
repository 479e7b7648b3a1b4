// y = A x and y = transpose(A) x, for a square matrix of 16-bit floats.
#include <cuda_fp16.h>

// The dot product of x with n elements of a that lie `stride` apart.
__device__ __half dot(const __half *a, int stride, const __half *x, int n) {
    float sum = 0.0f;  // A half has only three decimal digits: too few for a running sum.
    for (int k = 0; k < n; k++) sum += __half2float(a[k * stride]) * __half2float(x[k]);
    return __float2half(sum);
}

__global__ void gemv(const __half *a, const __half *x, __half *y, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n) y[row] = dot(a + row * n, 1, x, n);
}

__global__ void gemv_transposed(const __half *a, const __half *x, __half *y, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < n) y[column] = dot(a + column, n, x, n);
}
