// Multiplies a by a number. The launch has a block for each element, with one thread in it.

__global__ void kScale(float *a, float factor, int n) {
    int i = blockIdx.x;
    if (i < n) {
        a[i] = a[i] * factor;
    }
}
