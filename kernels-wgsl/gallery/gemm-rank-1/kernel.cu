// C = alpha * x y + beta * C, where x is one column and y is one row.

// The arguments travel together, as one struct passed by value.
struct Update {
    int rows, columns;
    float alpha, beta;
};

__global__ void rank_1(Update update, const float *x, const float *y, float *c) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= update.rows || column >= update.columns) return;

    int i = row * update.columns + column;
    c[i] = update.alpha * x[row] * y[column] + update.beta * c[i];
}
