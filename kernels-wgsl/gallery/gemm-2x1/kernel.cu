// C = A B through tiles in shared memory. Each thread computes 2 x 1 elements of C.
#define TILE 16

// n must be a multiple of 2 * TILE.
__global__ void gemm_2x1(const float *a, const float *b, float *c, int n) {
    __shared__ float tile_a[2 * TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x;
    int row = blockIdx.y * 2 * TILE + y;

    float upper = 0.0f, lower = 0.0f;
    for (int first = 0; first < n; first += TILE) {
        tile_a[y][x] = a[row * n + first + x];
        tile_a[y + TILE][x] = a[(row + TILE) * n + first + x];
        tile_b[y][x] = b[(first + y) * n + column];
        __syncthreads();

        for (int k = 0; k < TILE; k++) {
            float from_b = tile_b[k][x];  // Read once, used twice.
            upper += tile_a[y][k] * from_b;
            lower += tile_a[y + TILE][k] * from_b;
        }
        __syncthreads();
    }
    c[row * n + column] = upper;
    c[(row + TILE) * n + column] = lower;
}

// Set-up: Sierpinski triangles of ones and zeros.
__global__ void make_matrices(float *a, float *b, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n) return;
    a[row * n + column] = (row & column) == column;
    b[row * n + column] = (row & column) == row;
}
