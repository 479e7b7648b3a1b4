// Counts the totals of many throws of a handful of dice.
#define BINS 50
#define MOST_DICE 8

__global__ void histogram(const unsigned char *rolls, unsigned *counts, int throws, int dice) {
    // The block counts in its own fast copy first.
    __shared__ unsigned own[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) own[bin] = 0;
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < throws; i += gridDim.x * blockDim.x) {
        int total = 0;
        for (int die = 0; die < dice; die++) total += rolls[i * MOST_DICE + die];
        atomicAdd(&own[total], 1);
    }
    __syncthreads();

    // Then it touches each global counter once.
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&counts[bin], own[bin]);
}
