// Sums each block's elements with threads 0 to 127, then 0 to 63, ...
#define BLOCK 256

__global__ void reduce(const int *input, int *totals) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x;
    sums[t] = input[blockIdx.x * BLOCK + t];
    __syncthreads();

    for (int gap = BLOCK / 2; gap > 0; gap /= 2) {
        if (t < gap) {
            sums[t] += sums[t + gap];
        }
        __syncthreads();
    }
    if (t == 0) totals[blockIdx.x] = sums[0];
}
