// Adds b to a. The launch has a block for each element, with one thread in it.

__global__ void kAdd(float *a, float *b, int n) {
    int i = blockIdx.x;
    if (i < n) {
        a[i] = b[i] + a[i];
    }
}
