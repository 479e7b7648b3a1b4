// y = A x and y = transpose(A) x, for a square matrix of bytes. The sums need 32 bits.

// Along a row, four bytes come in one load. n must be a multiple of 4.
__global__ void gemv(const char4 *a, const char4 *x, int *y, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;

    int sum = 0;
    for (int k = 0; k < n / 4; k++) {
        char4 p = a[row * (n / 4) + k], q = x[k];
        sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
    }
    y[row] = sum;
}

// Down a column the bytes lie far apart, so they come one at a time.
__global__ void gemv_transposed(const signed char *a, const signed char *x, int *y, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= n) return;

    int sum = 0;
    for (int k = 0; k < n; k++) sum += a[k * n + column] * x[k];
    y[column] = sum;
}
