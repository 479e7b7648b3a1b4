// The Sobel filter: an edge is where the brightness changes quickly.

__global__ void sobel(const unsigned char *input, uchar4 *output,
                      int width, int height, int threshold) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int across = 0, down = 0;
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
        const unsigned char *here = input + y * width + x;
        const unsigned char *above = here - width;
        const unsigned char *below = here + width;
        across = (above[1] + 2 * here[1] + below[1]) - (above[-1] + 2 * here[-1] + below[-1]);
        down = (below[-1] + 2 * below[0] + below[1]) - (above[-1] + 2 * above[0] + above[1]);
    }

    // Upright edges are orange and level ones are blue.
    uchar4 colour = make_uchar4(0, 0, 0, 255);
    if (abs(across) + abs(down) >= threshold) {
        int red = min(abs(across) / 2, 255);
        int blue = min(abs(down) / 2, 255);
        colour = make_uchar4(red, (red + blue) / 2, blue, 255);
    }
    output[y * width + x] = colour;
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
