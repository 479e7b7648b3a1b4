// Heat spreads through a plate: each cell moves toward the mean of its four neighbours.

__global__ void diffuse(const float *now, float *next, int width, int height,
                        float rate, int flame_x, int flame_y) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int i = y * width + x;

    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
        next[i] = 0.0f;  // The rim is kept cold.
    } else if ((x - flame_x) * (x - flame_x) + (y - flame_y) * (y - flame_y) < 40) {
        next[i] = 1.0f;  // The flame is kept hot.
    } else {
        float around = now[i - 1] + now[i + 1] + now[i - width] + now[i + width];
        next[i] = now[i] + rate * (around - 4.0f * now[i]);
    }
}

// Set-up: a hot ring, with warm squares outside it.
__global__ void warm_up(float *plate, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int r2 = (x - width / 2) * (x - width / 2) + (y - height / 2) * (y - height / 2);
    float heat = 0.0f;
    if (r2 > 22 * 22 && r2 < 31 * 31) heat = 0.9f;
    if (r2 > 38 * 38 && (x / 16 + y / 16) % 2) heat = 0.5f;
    plate[y * width + x] = heat;
}
