// Conway's Game of Life, on a board whose edges join up.

__global__ void life(const unsigned char *cells, unsigned char *next, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int left = (x + width - 1) % width, right = (x + 1) % width;
    const unsigned char *above = cells + (y + height - 1) % height * width;
    const unsigned char *here = cells + y * width;
    const unsigned char *below = cells + (y + 1) % height * width;
    int neighbours = above[left] + above[x] + above[right]
                   + here[left]             + here[right]
                   + below[left] + below[x] + below[right];

    // A cell is born with three neighbours, and survives with two or three.
    next[y * width + x] = neighbours == 3 || (neighbours == 2 && here[x]);
}

// Makes the new generation the current one. Dead cells leave a fading trail.
__global__ void advance(unsigned char *cells, const unsigned char *next,
                        unsigned char *glow, int n, int trail) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    cells[i] = next[i];
    glow[i] = next[i] ? 255 : min(glow[i], 150) * trail / 100;
}
