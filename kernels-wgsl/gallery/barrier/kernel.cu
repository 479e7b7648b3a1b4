// Reverses an array by passing it through the block's shared memory.

__global__ void reverse(const int *input, int *output) {
    __shared__ int slots[256];
    int t = threadIdx.x;

    slots[t] = input[t];
    __syncthreads();  // Nobody goes on until every thread of the block has come this far.
    output[t] = slots[blockDim.x - 1 - t];
}
