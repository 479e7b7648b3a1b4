// Slow on purpose: each thread copies a run of its own, so a warp's threads are far apart.

__global__ void copy(const float *input, float *output, int *owner, int each) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;

    for (int k = 0; k < each; k++) {
        int i = thread * each + k;
        output[i] = input[i];
        owner[i] = thread;
    }
}
