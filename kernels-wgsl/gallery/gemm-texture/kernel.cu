// C = A B, with A and B read through textures.
#define TILE 16

// n must be a multiple of TILE.
__global__ void gemm_texture(cudaTextureObject_t a, cudaTextureObject_t b, float *c, int n) {
    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;

    float sum = 0.0f;
    for (int first = 0; first < n; first += TILE) {
        // A texture takes a column and a row. An element's centre is at + 0.5.
        tile_a[y][x] = tex2D<float>(a, first + x + 0.5f, row + 0.5f);
        tile_b[y][x] = tex2D<float>(b, column + 0.5f, first + y + 0.5f);
        __syncthreads();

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
