// A prefix sum: output[i] = input[0] + ... + input[i].
#define BLOCK 256

// Scans each block's part on its own, and notes the part's total.
__global__ void scan_blocks(const int *input, int *output, int *totals, int n) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;

    sums[t] = i < n ? input[i] : 0;
    __syncthreads();

    // Each round doubles how far back a sum reaches: 2, 4, 8, ... elements.
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        int earlier = t >= reach ? sums[t - reach] : 0;
        __syncthreads();  // All have read...
        sums[t] += earlier;
        __syncthreads();  // ...and all have written.
    }

    if (i < n) output[i] = sums[t];
    if (t == BLOCK - 1) totals[blockIdx.x] = sums[t];
}

// Lifts each part by the sum of all the parts before it.
__global__ void add_offsets(int *output, const int *offsets, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < n) output[i] += offsets[blockIdx.x - 1];
}
