// Slow on purpose: sums each block's elements with threads 0, 2, 4, ..., then 0, 4, 8, ...
#define BLOCK 256

__global__ void reduce(const int *input, int *totals) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x;
    sums[t] = input[blockIdx.x * BLOCK + t];
    __syncthreads();

    for (int gap = 1; gap < BLOCK; gap *= 2) {
        if (t % (2 * gap) == 0) {
            sums[t] += sums[t + gap];
        }
        __syncthreads();
    }
    if (t == 0) totals[blockIdx.x] = sums[0];
}
