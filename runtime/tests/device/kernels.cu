#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

__device__ int counter = 5;
__constant__ int factor;
__device__ int *kept;

__global__ void add(int *to, const int *from, int amount) {
    to[threadIdx.x] = from[threadIdx.x] + amount;
}

__global__ void sum(int *total, const int *values, int count) {
    for (const int *at = values, *end = values + count; at < end; at++) *total += *at;
}

__global__ void touch(unsigned char *bytes) { bytes[0] += 1; }

__global__ void count() { counter += factor; }

__global__ void check(const int *value) { assert(*value == 0); }

// These four give results that depend on where their buffers lie.
__global__ void address(long long *out, const int *in) { *out = (long long)in; }
__global__ void base(long long *out, const int *in) { *out = (long long)in - (unsigned)(long long)in; }
__global__ void order(int *out, const int *a, const int *b) { *out = a < b; }
__global__ void follow(int *out, int **table) { *out = *table[0]; }

__device__ int depth(int levels) { return levels == 0 ? 0 : 1 + depth(levels - 1); }

// It has changed its input by the time that the GPU finds the recursion too deep.
__global__ void recurse(int *x, int levels) {
    x[0] += 1;
    x[1] += depth(levels);
}

__global__ void say(const char *text) { printf("%s\n", text); }

__global__ void keep(int value) {
    kept = (int *)malloc(sizeof(int));
    *kept = value;
}

__global__ void fetch(int *out, int levels) {
    int *other = (int *)malloc(sizeof(int));
    *other = depth(levels);
    *out += *kept + *other;
    free(other);
}

__global__ void overrun(int levels) { kept[1] = depth(levels); }
