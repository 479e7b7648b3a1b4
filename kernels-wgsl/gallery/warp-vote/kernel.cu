// Each warp tests 32 numbers, and packs the primes among them to the left of its row.

__device__ bool is_prime(int n) {
    for (int d = 2; d * d <= n; d++) {
        if (n % d == 0) return false;
    }
    return n >= 2;
}

__global__ void pack_primes(int *primes, int *counts, int first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int warp = i / 32, lane = i % 32;
    bool prime = is_prime(first + i);

    // Bit k of the ballot is lane k's vote, and every lane gets all of it.
    unsigned ballot = __ballot_sync(0xffffffff, prime);

    // My place is the number of lanes before me that voted yes.
    int place = __popc(ballot & ((1u << lane) - 1));
    if (prime) primes[warp * 32 + place] = first + i;
    if (lane == 0) counts[warp] = __popc(ballot);
}
