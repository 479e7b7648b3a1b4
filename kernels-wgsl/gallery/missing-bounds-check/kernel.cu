// Wrong on purpose: four blocks of 256 make 1024 threads, for 1000 elements.

__global__ void square(const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = x[i] * x[i];
}
