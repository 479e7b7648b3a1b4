// C = A B through tiles in shared memory. Each thread computes 1 x 1 element of C.
#define TILE 16

// n must be a multiple of TILE.
__global__ void gemm_1x1(const float *a, const float *b, float *c, int n) {
    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;

    float sum = 0.0f;
    for (int first = 0; first < n; first += TILE) {
        // Each thread fetches one element of each tile...
        tile_a[y][x] = a[row * n + first + x];
        tile_b[y][x] = b[(first + y) * n + column];
        __syncthreads();

        // ...and uses a whole row of one and a whole column of the other.
        for (int k = 0; k < TILE; k++) sum += tile_a[y][k] * tile_b[k][x];
        __syncthreads();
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
