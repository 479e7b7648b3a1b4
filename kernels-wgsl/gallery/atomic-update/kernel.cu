// Counts how often a die showed each face.

__global__ void tally(const int *rolls, int *counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(&counts[rolls[i] - 1], 1);  // Reads, adds and writes as one step.
    }
}
