// What stands before each case. Both compilers read this.
#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <cstdio>
#include <cuda_fp16.h>
#include <limits>
#include <type_traits>
#include <utility>

#define COUNTED struct A { \
    int x; \
    __device__ A(int v) : x(v) {} \
    __device__ A(const A& a) : x(a.x + 100) {} \
    __device__ A(A&& a) : x(a.x + 10) {} \
};
#define DIGEST(text) [](const char* c) { unsigned sum = 0; while (*c) sum = 31 * sum + *c++; return sum % 1000000; }(text)
