// y = transpose(A) x: each element of y is the dot product of a column of A with x.

// A thread takes a column, so that neighbouring threads read neighbouring elements.
__global__ void gemv_transposed(const float *a, const float *x, float *y, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns) return;

    float sum = 0.0f;
    for (int k = 0; k < rows; k++) sum += a[k * columns + column] * x[k];
    y[column] = sum;
}
