// Sums the rows of a matrix that is 65536 wide.
// A block of 128 x 8 threads takes 1024 columns of 8 rows.
#define WIDTH 65536
#define THREADS 128
#define ROWS 8
#define EACH 8

// The name and the unused parameter are those of the generated kernel that this one follows.
extern "C" __global__ void Fused_ReduceSum_split_11517375051859762236_kernel0(
    const float *__restrict__ input, float *__restrict__ sums, float *unused) {
    __shared__ float parts[ROWS][THREADS];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * ROWS + y;

    // 1. Each thread takes Kahan's sum of its own elements.
    const float *mine = input + row * WIDTH + blockIdx.x * THREADS * EACH + x;
    float sum = 0.0f, excess = 0.0f;
    for (int k = 0; k < EACH; k++) {
        float wanted = mine[k * THREADS] - excess;
        float next = sum + wanted;
        excess = (next - sum) - wanted;
        sum = next;
    }
    parts[y][x] = sum;
    __syncthreads();

    // 2. Shared memory folds a row's 128 sums to 32.
    for (int half = THREADS / 2; half >= 32; half /= 2) {
        if (x < half) parts[y][x] += parts[y][x + half];
        __syncthreads();
    }

    // 3. The row's first warp folds those to one, with no barrier.
    if (x < 32) {
        sum = parts[y][x];
        for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);

        // 4. The blocks that share the row meet in an atomic.
        if (x == 0) atomicAdd(&sums[row], sum);
    }
}
