// The Mandelbrot set: one thread for each pixel.

// Rises and falls between 0 and 255 as the angle grows.
__device__ unsigned char wave(float angle) {
    return 127.5f + 127.0f * __cosf(angle);
}

__global__ void mandelbrot(uchar4 *image, unsigned char *steps, int width, int height,
                           float centre_x, float centre_y, float span, int max_steps) {
    // Which pixel is mine?
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;

    // The complex number c that it stands for. fmaf(a, b, c) is a * b + c.
    float pixel = span / width;
    float cx = fmaf(column - width / 2, pixel, centre_x);
    float cy = fmaf(height / 2 - row, pixel, centre_y);

    // Repeat z = z * z + c until z runs away.
    float x = 0.0f, y = 0.0f, size = 0.0f;
    int n = 0;
    while (n < max_steps && size < 256.0f) {
        float next_x = fmaf(x, x, fmaf(-y, y, cx));
        y = fmaf(x + x, y, cy);
        x = next_x;
        size = fmaf(x, x, y * y);
        n++;
    }
    steps[row * width + column] = min(n, 255);

    // Black if it stayed. Otherwise the colour tells how soon it left.
    uchar4 colour = make_uchar4(0, 0, 0, 255);
    if (size >= 256.0f) {
        float t = 2.45f + 0.16f * (n + 4.0f - __log2f(__log2f(size)));
        colour = make_uchar4(wave(t), wave(t + 0.5f), wave(t + 1.0f), 255);
    }
    image[row * width + column] = colour;
}
