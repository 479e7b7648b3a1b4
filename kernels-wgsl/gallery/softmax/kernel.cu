// Softmax turns each row of 32 scores into probabilities that add up to 1.

// The greatest, and the sum, of a value over the warp. Every lane gets the answer.
__device__ float warp_max(float v) {
    for (int gap = 16; gap > 0; gap /= 2) v = fmaxf(v, __shfl_xor_sync(0xffffffff, v, gap));
    return v;
}

__device__ float warp_sum(float v) {
    for (int gap = 16; gap > 0; gap /= 2) v += __shfl_xor_sync(0xffffffff, v, gap);
    return v;
}

// A warp takes a row, and a lane takes one score.
__global__ void softmax(const float *scores, float *probabilities, float temperature) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float score = scores[i] / temperature;

    // Taking away the greatest score changes no ratio, and keeps expf from overflowing.
    float weight = expf(score - warp_max(score));
    probabilities[i] = weight / warp_sum(weight);
}
