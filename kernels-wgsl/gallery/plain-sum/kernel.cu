// Adds the same number many times over. Each addition rounds, and the errors pile up.

__global__ void sum_up(float *error, float term, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int count = i * stride;

    float sum = 0.0f;
    for (int k = 0; k < count; k++) {
        sum += term;
    }

    // fmaf does not round its product, so this is the distance from the true sum.
    error[i] = fmaf(-count, term, sum);
}
