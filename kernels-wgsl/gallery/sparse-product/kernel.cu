// y = A x for a matrix that is mostly zeros, stored as compressed sparse rows.
// Row r has the elements starts[r] to starts[r + 1] - 1 of `columns` and `values`.

__global__ void sparse_product(const int *starts, const int *columns, const float *values,
                               const float *x, float *y, int rows) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;

    float sum = 0.0f;
    for (int k = starts[row]; k < starts[row + 1]; k++) {
        sum += values[k] * x[columns[k]];
    }
    y[row] = sum;
}
