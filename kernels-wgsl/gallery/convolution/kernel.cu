// Convolution: each pixel becomes a weighted mean of the 5 x 5 pixels around it.

// Every thread reads the same weight at the same time, which suits constant memory.
__constant__ int weights[5][5];

__global__ void convolve(const unsigned char *input, unsigned char *output,
                         int width, int height, int spread) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int sum = 0, total_weight = 0;
    for (int j = 0; j < 5; j++) {
        for (int i = 0; i < 5; i++) {
            // Past the border, use the nearest pixel that exists.
            int column = min(max(x + (i - 2) * spread, 0), width - 1);
            int row = min(max(y + (j - 2) * spread, 0), height - 1);
            sum += weights[j][i] * input[row * width + column];
            total_weight += weights[j][i];
        }
    }
    output[y * width + x] = min(max(sum / max(total_weight, 1), 0), 255);
}

// Set-up: a test card of a disc, rings and a diamond on a chessboard.
__global__ void draw(unsigned char *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int grey = (x / 32 + y / 32) % 2 ? 70 : 30;
    int from_disc = (x - 96) * (x - 96) + (y - 96) * (y - 96);
    if (from_disc < 76 * 76) grey = from_disc / 400 % 2 ? 110 : 240;
    if (abs(x - 190) + abs(y - 96) < 56) grey = x / 3 % 2 && y > 96 ? 20 : 200;
    image[y * width + x] = grey;
}
