// y = A x: each element of y is the dot product of a row of A with x.
#define BLOCK 64

// A block takes a row, so that neighbouring threads read neighbouring elements.
__global__ void gemv(const float *a, const float *x, float *y, int columns) {
    __shared__ float sums[BLOCK];
    int row = blockIdx.x, t = threadIdx.x;

    float sum = 0.0f;
    for (int k = t; k < columns; k += BLOCK) sum += a[row * columns + k] * x[k];
    sums[t] = sum;
    __syncthreads();

    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }
    if (t == 0) y[row] = sums[0];
}
