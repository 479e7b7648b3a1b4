// The matrix product C = A B, with one thread for each element of C.

__global__ void gemm(const float *a, const float *b, float *c, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n) return;

    float sum = 0.0f;
    for (int k = 0; k < n; k++) {
        sum += a[row * n + k] * b[k * n + column];
    }
    c[row * n + column] = sum;
}

// Set-up: Sierpinski triangles of ones and zeros.
__global__ void make_matrices(float *a, float *b, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n) return;
    a[row * n + column] = (row & column) == column;
    b[row * n + column] = (row & column) == row;
}
