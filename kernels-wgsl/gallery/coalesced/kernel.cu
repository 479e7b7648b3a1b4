// The threads copy side by side, so a warp touches one unbroken stretch of memory.

__global__ void copy(const float *input, float *output, int *owner, int each) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;

    for (int k = 0; k < each; k++) {
        int i = k * threads + thread;
        output[i] = input[i];
        owner[i] = thread;
    }
}
