// A picture of a launch: each thread colours one pixel by its own indices.

__global__ void paint(uchar4 *image, int width, int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;

    // The block's place in the grid chooses the colour.
    int red = 60 + 195 * blockIdx.x / gridDim.x;
    int green = 60 + 195 * blockIdx.y / gridDim.y;
    int blue = 315 - red;

    // The thread's place in its block chooses the brightness, from 40% to 100%.
    int light = 40 + 60 * (threadIdx.x + threadIdx.y + 2) / (blockDim.x + blockDim.y);

    image[row * width + column] =
        make_uchar4(red * light / 100, green * light / 100, blue * light / 100, 255);
}
