// Asynchronous copies, with and without their waits.
#include <cuda_pipeline.h>
#define KERNEL(name) __global__ void name(int* o, int n)
#define T ((int)threadIdx.x)

// For the real function, `-G` writes out every size of copy, in 15,000 lines.
#ifdef __CUDACC_DEBUG__
#define __pipeline_memcpy_async(to, from, bytes, ...)                                       \
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" : : "r"((unsigned)__cvta_generic_to_shared(to)), \
                 "l"(from), "n"(bytes), "n"(bytes - (__VA_ARGS__ + 0)) : "memory")
#endif

KERNEL(no_wait) { // 64 threads
    __shared__ int s[64];
    __pipeline_memcpy_async(&s[T], &o[64 + T], 4);
    __pipeline_commit();
    __syncthreads();
    o[T] = s[63 - T]; // finds MissingWait
}

KERNEL(no_wait_for_its_own_copy) { // 32 threads
    __shared__ int4 s[32];
    __pipeline_memcpy_async(&s[T], &o[64 + 4 * T], 16);
    __pipeline_commit();
    o[T] = s[T].w; // finds MissingWait
    __pipeline_wait_prior(0);
}

KERNEL(no_commit) { // 32 threads
    __shared__ int s[32];
    __pipeline_memcpy_async(&s[T], &o[64 + T], 4);
    __pipeline_wait_prior(0);
    o[T] = s[T]; // finds MissingWait
}

KERNEL(wait_that_leaves_too_many) { // 32 threads
    __shared__ int s[2][32];
    for (int k = 0; k < 2; k++) {
        __pipeline_memcpy_async(&s[k][T], &o[64 + 32 * k + T], 4);
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    o[T] = s[0][T];
    o[32 + T] = s[1][T]; // finds MissingWait
}

KERNEL(barrier_before_the_wait) { // 64 threads
    __shared__ int s[64];
    __pipeline_memcpy_async(&s[T], &o[64 + T], 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    o[T] = s[T ^ 1]; // finds Race
}

KERNEL(written_while_it_is_copied) { // 32 threads
    __shared__ int s[32];
    __pipeline_memcpy_async(&s[T], &o[64 + T], 4);
    __pipeline_commit();
    s[T] = n; // finds MissingWait
    __pipeline_wait_prior(0);
    o[T] = s[T];
}

KERNEL(two_buffers_in_turn) { // 64 threads
    __shared__ int s[2][64];
    int sum = 0;
    __pipeline_memcpy_async(&s[0][T], &o[64 + T], 4);
    __pipeline_commit();
    for (int k = 0; k < n; k++) {
        if (k + 1 < n) __pipeline_memcpy_async(&s[(k + 1) % 2][T], &o[128 + 64 * k + T], 4);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum += s[k % 2][63 - T];
        __syncthreads();
    }
    o[T] = sum;
}

KERNEL(zeros_and_a_wait_for_all) { // 32 threads
    __shared__ int2 s[32];
    __pipeline_memcpy_async(&s[T], &o[64 + 2 * T], 8, 4);
    asm volatile("cp.async.wait_all;" ::: "memory");
    o[T] = s[T].x + s[T].y;
}
