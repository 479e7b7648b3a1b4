// Attention: each token becomes a blend of the tokens up to it, weighted by how well they match.
#define TOKENS 32
#define FEATURES 32

// The greatest, and the sum, of a value over the warp. Every lane gets the answer.
__device__ float warp_max(float v) {
    for (int gap = 16; gap > 0; gap /= 2) v = fmaxf(v, __shfl_xor_sync(0xffffffff, v, gap));
    return v;
}

__device__ float warp_sum(float v) {
    for (int gap = 16; gap > 0; gap /= 2) v += __shfl_xor_sync(0xffffffff, v, gap);
    return v;
}

// A warp takes one token's query.
__global__ void attention(const float *queries, const float *keys, const float *values,
                          float *weights, float *output, float scale) {
    int token = blockIdx.x * blockDim.y + threadIdx.y;
    int lane = threadIdx.x;

    // 1. Lane j scores key j. A token may not look at later ones.
    float score = 0.0f;
    for (int f = 0; f < FEATURES; f++) {
        score += queries[token * FEATURES + f] * keys[lane * FEATURES + f];
    }
    score = lane <= token ? score * scale : -1e30f;

    // 2. Softmax over the warp.
    float weight = expf(score - warp_max(score));
    weight /= warp_sum(weight);
    weights[token * TOKENS + lane] = weight;

    // 3. Lane f blends feature f of the values, and asks lane j for weight j.
    float blend = 0.0f;
    for (int j = 0; j <= token; j++) {
        blend += __shfl_sync(0xffffffff, weight, j) * values[j * FEATURES + lane];
    }
    output[token * FEATURES + lane] = blend;
}

// Set-up: each feature is a zigzag along the tokens, so tokens 12 apart look alike.
__global__ void make_tokens(float *tokens) {
    int token = blockIdx.x, f = threadIdx.x;
    int period = f < 24 ? 12 : 64;
    tokens[token * FEATURES + f] = abs((token + 5 * f) % period * 64 / period - 32) / 16.0f - 1.0f;
}
