// Kahan's summation: remember how each addition rounded, and make up for it in the next.

__global__ void sum_up(float *error, float term, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int count = i * stride;

    float sum = 0.0f, excess = 0.0f;
    for (int k = 0; k < count; k++) {
        float wanted = term - excess;
        float next = sum + wanted;
        excess = (next - sum) - wanted;  // Zero in algebra, but not in floats.
        sum = next;
    }

    // fmaf does not round its product, so this is the distance from the true sum.
    error[i] = fmaf(-count, term, sum);
}
