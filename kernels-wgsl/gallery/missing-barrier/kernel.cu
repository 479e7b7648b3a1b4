// Wrong on purpose: a thread may read its partner's slot before the partner has filled it.

__global__ void reverse(const int *input, int *output) {
    __shared__ int slots[256];
    int t = threadIdx.x;

    slots[t] = input[t];
    output[t] = slots[blockDim.x - 1 - t];
}
