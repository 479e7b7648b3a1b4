// Wrong on purpose: two threads can read the same count, and both write back that count plus one.

__global__ void tally(const int *rolls, int *counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        counts[rolls[i] - 1] += 1;
    }
}
