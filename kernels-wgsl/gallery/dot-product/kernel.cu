// The dot product a[0] * b[0] + a[1] * b[1] + ..., summed in three stages.
#define BLOCK 256

__global__ void dot_product(const float *a, const float *b, float *parts, float *result, int n) {
    __shared__ float sums[BLOCK];
    int t = threadIdx.x;

    // 1. Each thread sums its own elements.
    float sum = 0.0f;
    for (int i = blockIdx.x * BLOCK + t; i < n; i += gridDim.x * BLOCK) sum += a[i] * b[i];
    sums[t] = sum;
    __syncthreads();

    // 2. The block folds its sums in half until one is left.
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }

    // 3. One thread adds the block's part to the result.
    if (t == 0) {
        parts[blockIdx.x] = sums[0];
        atomicAdd(result, sums[0]);
    }
}
