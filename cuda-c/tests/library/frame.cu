// What an expression of cases.txt may use. Both compilers read this.
#include <algorithm>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdint>
#include <cstdlib>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <limits>
#include <math_constants.h>
#include <mma.h>

namespace cg = cooperative_groups;
using namespace nvcuda;
typedef unsigned long long u64;
typedef __nv_bfloat16 brain;
typedef __nv_bfloat162 brain2;

struct Row { u64 whole[3]; double wide[3]; float real[3]; };
struct __align__(16) Slot { u64 first, second; };

// All NaNs count as one.
template <class T> __device__ void put(Slot* slot, T value) { *(T*)slot = value; }
__device__ void put(Slot* slot, float value) { *(int*)slot = value == value ? __float_as_int(value) : -1; }
__device__ void put(Slot* slot, double value) { slot->first = value == value ? __double_as_longlong(value) : -1; }
__device__ void put(Slot* slot, half value) { put(slot, __half2float(value)); }
__device__ void put(Slot* slot, brain value) { put(slot, __bfloat162float(value)); }
template <class T> __device__ void put_parts(Slot* slot, T value) {
    Slot parts[2] = {};
    put(&parts[0], value.x);
    put(&parts[1], value.y);
    slot->first = parts[0].first;
    slot->second = parts[1].first;
}
__device__ void put(Slot* slot, half2 value) { put_parts(slot, value); }
__device__ void put(Slot* slot, brain2 value) { put_parts(slot, value); }
__device__ void put(Slot* slot, float2 value) { put_parts(slot, value); }

// Stores a value in the thread's scratch slot, and points to it.
#define CELL(value) cell(scratch, value)
template <class T> __device__ T* cell(Slot* scratch, T value) {
    *(T*)scratch = value;
    return (T*)scratch;
}
// A result, and the T that computing it left in the scratch slot.
#define AND_CELL(T, result) and_cell(result, (T*)scratch)
template <class R, class T> __device__ Slot and_cell(R result, T* cell) {
    Slot parts[2] = {};
    put(&parts[0], result);
    put(&parts[1], *cell);
    return {parts[0].first ^ parts[0].second << 32, parts[1].first ^ parts[1].second << 32};
}
#define UPDATE(name, old, ...) updated(name(CELL(old), __VA_ARGS__), scratch)
template <class T> __device__ Slot updated(T result, Slot* scratch) { return and_cell(result, (T*)scratch); }

template <class T> __device__ int layout(T) { return sizeof(T) * 100 + alignof(T); }
template <class T> __device__ T swapped(T a, T b) {
    a = std::move(b);
    return a;
}

__device__ Slot copied(const Row* row, int rank, int size, int zeros) {
    __shared__ Slot slots[64];
    slots[rank] = {1, 1};
    __pipeline_memcpy_async(&slots[rank], row, size, zeros);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    return slots[rank];
}

// `ask`, in the threads that take a branch.
#define COALESCED(ask) (u % 3 ? (int)ask : -1)
#define LANES cg::coalesced_threads()
__device__ int rank_after_sync(cg::thread_group group) {
    group.sync();
    return group.thread_rank() * 1000 + group.size();
}

__shared__ __align__(32) half inputs[2][1024];
__shared__ __align__(32) float sums[2][1024];
// A digest of a warp's product of matrices of small whole numbers, whose sums are exact.
template <int M, int N, class Sum, class LayoutA, class LayoutB>
__device__ float product(int seed, wmma::layout_t layout) {
    int rank = cg::this_thread_block().thread_rank(), lane = rank % 32;
    half* input = inputs[rank / 32];
    Sum* sum = (Sum*)sums[rank / 32];
    for (int at = 0; at < 32; at++) {
        input[32 * at + lane] = __int2half_rn((seed >> at) % 4 + at % 3);
        sum[32 * at + lane] = (float)(lane - at);
    }
    __syncwarp();
    wmma::fragment<wmma::matrix_a, M, N, 16, half, LayoutA> a;
    wmma::fragment<wmma::matrix_b, M, N, 16, half, LayoutB> b;
    wmma::fragment<wmma::accumulator, M, N, 16, Sum> c, d;
    wmma::load_matrix_sync(a, input, 32);
    wmma::load_matrix_sync(b, input, 32);
    if (layout == wmma::mem_row_major && M == 8) wmma::fill_fragment(a, 2.0f);
    wmma::load_matrix_sync(c, sum, 32, layout);
    wmma::fill_fragment(d, 3.0f);
    for (int at = 0; at < c.num_elements; at++) c.x[at] += d.x[at];
    wmma::mma_sync(d, a, b, c);
    __syncwarp();
    wmma::store_matrix_sync(sum, d, 32, layout);
    __syncwarp();
    float digest = 0;
    for (int at = 0; at < 32; at++) digest += (at + 1) * (float)sum[32 * at + lane];
    __syncwarp();
    return digest;
}

#define ALL 0xffffffff
#define BEGIN(name) \
    extern "C" __global__ void name( \
        const Row* rows, Slot* out, Slot* scratch, cudaTextureObject_t line, cudaTextureObject_t plane) { \
        __shared__ int tile[64]; \
        cg::thread_block block = cg::this_thread_block(); \
        int t = (blockIdx.y * gridDim.x + blockIdx.x) * 64 + threadIdx.z * 32 + threadIdx.y * 8 + threadIdx.x; \
        const Row* row = rows + t; \
        scratch += t; \
        u64 U = row->whole[0], V = row->whole[1], W = row->whole[2]; \
        long long I = U, J = V; \
        unsigned u = U, v = V, w = W; \
        int i = u, j = v, k = w; \
        double F = row->wide[0], G = row->wide[1], H = row->wide[2]; \
        float f = row->real[0], g = row->real[1], h = row->real[2]; \
        half p = f, q = g, r = h; \
        half2 pp(p, q), qq(q, r), rr(r, p); \
        brain x = f, y = g, z = h; \
        brain2 xx(x, y), yy(y, z), zz(z, x);
#define END }
