// Four blocks of 256 make 1024 threads, for 1000 elements. The last 24 must do nothing.

__global__ void square(const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] = x[i] * x[i];
    }
}
