// The 32 threads of a warp, its lanes, can read each other's registers.

__global__ void warp_sum(const int *input, int *rounds) {
    int lane = threadIdx.x;
    int sum = input[lane];
    rounds[lane] = sum;

    // Swap sums with the lane 1, 2, 4, 8 and 16 away. The mask says that all 32 take part.
    for (int round = 0; round < 5; round++) {
        sum += __shfl_xor_sync(0xffffffff, sum, 1 << round);
        rounds[(round + 1) * 32 + lane] = sum;
    }
}
