// A hash table that many threads fill at once, with no lock. A slot that holds 0 is empty.
#define SLOTS 2048

// Scatters keys over the slots: the top 11 bits of a product.
__device__ unsigned home(unsigned key) {
    return key * 2654435761u >> 21;
}

__global__ void insert(unsigned *table, const unsigned *keys, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned key = keys[i];

    // Walk on from the key's home to the first slot that we can claim.
    for (int tried = 0; tried < SLOTS; tried++) {
        unsigned before = atomicCAS(&table[(home(key) + tried) % SLOTS], 0, key);
        if (before == 0 || before == key) return;
    }
}

__global__ void look_up(const unsigned *table, const unsigned *keys, int *found, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned key = keys[i];

    // The same walk. An empty slot proves that the key is not there.
    unsigned seen = 0;
    for (int tried = 0; tried < SLOTS; tried++) {
        seen = table[(home(key) + tried) % SLOTS];
        if (seen == 0 || seen == key) break;
    }
    found[i] = seen == key;
}
