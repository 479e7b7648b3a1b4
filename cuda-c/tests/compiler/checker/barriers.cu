// Barriers that some threads skip, and threads that return in place of coming.
#define KERNEL(name) __global__ void name(int* o, int n)
#define T ((int)threadIdx.x)

KERNEL(in_a_branch_of_a_reduction) { // 64 threads
    __shared__ int s[64];
    s[T] = T;
    __syncthreads();
    for (int half = 32; half > 0; half /= 2)
        if (T < half) {
            s[T] += s[T + half];
            __syncthreads(); // finds DivergentBarrier
        }
    if (T == 0) o[0] = s[0];
}

KERNEL(in_a_branch_of_the_last_loop) { // 64 threads
    for (int half = 8 * n; half > 0; half /= 2)
        if (T < half) {
            o[T] += 1;
            __syncthreads(); // finds DivergentBarrier
        }
}

KERNEL(skipped_by_a_warp) { // 64 threads
    __shared__ int s[64];
    if (T < 32) {
        s[T] = T;
        __syncthreads(); // finds DivergentBarrier
    }
    o[T] = n;
}

KERNEL(skipped_by_some_lanes) { // 32 threads
    __shared__ int s[32];
    int v = 0;
    if (T < n) {
        s[T] = T;
        __syncthreads(); // finds DivergentBarrier, not in nvcc's -O
        v = s[n - 1 - T];
    }
    o[T] = v;
}

KERNEL(skipped_before_a_second_test) { // 64 threads
    __shared__ int s[64];
    if (T < n) {
        s[T] = T;
        __syncthreads(); // finds DivergentBarrier
    }
    if (T == 0) o[0] = s[n - 1];
}

KERNEL(loops_of_unequal_length) { // 64 threads
    int sum = 0;
    for (int i = T; i < 20 * n; i += 64) {
        sum += o[128 + i];
        __syncthreads(); // finds DivergentBarrier
    }
    o[T] = sum;
}

KERNEL(left_by_a_break) { // 64 threads
    int i = 0;
    for (; i < n; i++) {
        if (T == 7 + i) break;
        __syncthreads(); // finds DivergentBarrier, not in nvcc's -O
    }
    o[T] = i;
}

KERNEL(skipped_by_a_continue) { // 64 threads
    for (int i = 0; i < n + 1; i++) {
        if ((T + i) % 2) continue;
        __syncthreads(); // finds DivergentBarrier
        o[T] += i;
    }
}

__device__ void step(int* o, int n) {
    if (T >= n) return;
    o[T] = 1;
    __syncthreads(); // finds DivergentBarrier
}
KERNEL(return_from_a_function_is_no_exit) { // 64 threads
    step(o, n);
    o[64 + T] = 2;
}

__device__ __noinline__ void wait() {
    __syncthreads(); // finds DivergentBarrier
}
KERNEL(call_that_some_skip) { // 64 threads
    if (T < n) wait();
    o[T] = 2;
}

KERNEL(counting_barrier_that_some_skip) { // 64 threads
    if (T < n) o[64 + T] = __syncthreads_count(T % 2); // finds DivergentBarrier
    o[T] = 2;
}

KERNEL(return_at_the_start) { // 64 threads
    __shared__ int s[64];
    if (T >= n) return;
    s[T] = T;
    __syncthreads();
    o[T] = s[n - 1 - T];
}

KERNEL(all_the_rest_in_a_branch) { // 64 threads
    __shared__ int s[64];
    if (T < n) {
        s[T] = T;
        __syncthreads();
        o[T] = s[n - 1 - T];
    } else {
        o[T] = -1;
    }
}

KERNEL(stores_and_a_return) { // 64 threads
    __shared__ int s[64];
    s[T] = T;
    __syncthreads();
    if (T >= n) {
        o[T] = -1;
        o[64 + T] = 1;
        return;
    }
    int other = s[n - 1 - T];
    __syncthreads();
    s[T] = other;
    o[T] = s[T];
    o[64 + T] = 1;
}

KERNEL(returns_in_a_reduction) { // 64 threads
    __shared__ int s[64];
    s[T] = T;
    __syncthreads();
    for (int half = 32; half > 0; half /= 2) {
        if (T >= half) return;
        s[T] += s[T + half];
        __syncthreads();
    }
    o[0] = s[0];
}

KERNEL(the_same_return_in_each_iteration) { // 64 threads
    int sum = 0;
    for (int i = 0; i < n; i++) {
        sum += o[128 + i];
        if (T % 8 == i) {
            o[T] = sum;
            atomicAdd(o + 127, 1);
            return;
        }
        __syncthreads();
        if (T % 2) sum += o[140];
    }
    o[64 + T] = sum + 1;
}

KERNEL(returns_from_an_unrolled_loop) { // 64 threads
    int a[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        a[i] = o[128 + i];
        if (T % 8 == i) {
            o[T] = -1;
            return;
        }
        __syncthreads();
    }
    o[64 + T] = a[0] + a[3];
}

KERNEL(loops_of_unequal_length_at_the_end) { // 64 threads
#pragma unroll 1 // Copies of the barrier would be different barriers.
    for (int i = T; i < 20 * n; i += 64) {
        o[i] = i;
        __syncthreads();
    }
}

KERNEL(inner_loops_of_unequal_length) { // 64 threads
    int k = 0, round = 0;
    while (true) {
        while (k < T * round) k++, o[T] += k;
        if (T % 4 == round) return;
        __syncthreads();
        round++;
    }
}

KERNEL(branches_that_all_take_alike) { // 2 x 64 threads
    for (int i = 0; i < n; i++) {
        if (i % 2 == blockIdx.x) continue;
        for (int j = 0; j < i; j++) __syncthreads();
        if (T > 60 - i) return;
    }
    if (blockIdx.x) __syncthreads();
    o[64 * blockIdx.x + T] = 1;
}

__device__ __noinline__ int total(int* s, int n) {
    __syncthreads();
    int sum = 0;
    for (int i = 0; i < n; i++) sum += s[i];
    return sum;
}
KERNEL(return_before_a_call) { // 64 threads
    __shared__ int s[64];
    s[T] = T;
    int first = total(s, n);
    if (T >= n) {
        o[T] = first;
        return;
    }
    o[T] = first + total(s, n - 1);
}
