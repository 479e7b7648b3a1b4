// Slow on purpose: transposes a matrix through a tile that is exactly 32 floats wide.
#define TILE 32

// n must be a multiple of TILE.
__global__ void transpose(const float *input, float *output, int n) {
    __shared__ float tile[TILE][TILE];
    int x = threadIdx.x;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    // A warp writes a row of the tile...
    for (int y = threadIdx.y; y < TILE; y += blockDim.y) {
        tile[y][x] = input[(top + y) * n + left + x];
    }
    __syncthreads();

    // ...and reads a column, whose 32 elements all lie in one bank.
    for (int y = threadIdx.y; y < TILE; y += blockDim.y) {
        output[(left + y) * n + top + x] = tile[x][y];
    }
}
