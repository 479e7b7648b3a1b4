// y = a * x + y, for any number of elements on any number of threads.

__global__ void saxpy(int n, float a, const float *x, float *y) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;

    // The whole grid moves along the array, one stride at a time.
    for (int i = first; i < n; i += threads) {
        y[i] = a * x[i] + y[i];
    }
}
