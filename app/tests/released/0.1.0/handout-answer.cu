#define BLOCK 256

__global__ void sum(const int *x, int *total, int n) {
    __shared__ int partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < n ? x[i] : 0;
    __syncthreads();

    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        if (t < stride) {
            partial[t] += partial[t + stride];
        }
        __syncthreads();
    }

    if (t == 0) {
        atomicAdd(total, partial[0]);
    }
}
