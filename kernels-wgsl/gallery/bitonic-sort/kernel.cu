// Bitonic sort: a fixed pattern of compare-and-swap steps that sorts any input.
#define N 256

__global__ void bitonic_sort(int *data, int steps) {
    __shared__ int keys[N];
    int t = threadIdx.x;
    keys[t] = data[t];
    __syncthreads();

    // Sorted runs of 2, 4, 8, ... keys, which rise and fall in turn.
    for (int run = 2; run <= N; run *= 2) {
        for (int gap = run / 2; gap > 0 && steps > 0; gap /= 2, steps--) {
            int partner = t ^ gap;
            if (partner > t) {  // The lower thread of each pair does the work.
                int mine = keys[t], theirs = keys[partner];
                bool rising = (t & run) == 0;
                if ((mine > theirs) == rising) {
                    keys[t] = theirs;
                    keys[partner] = mine;
                }
            }
            __syncthreads();
        }
    }
    data[t] = keys[t];
}
