// Values that are used before they are set, and those that are only moved.
#include <cuda_fp16.h>
#define KERNEL(name) __global__ void name(int* o, int n)
#define T ((int)threadIdx.x)

struct List { int n; int v[8]; };
struct Mixed { char tag; bool flag; double weight; short part; };
struct Pair { int a, b; };
struct __align__(16) Wide { int n; int v[7]; };
struct Large { int n; int v[300]; };
union Either { char small; int large[2]; };

KERNEL(set_on_one_path) { // 32 threads
    int v;
    if (T < n) v = o[T] + 1;
    o[T] = v; // finds Uninitialised
}

KERNEL(set_on_both_paths) { // 32 threads
    int v;
    if (T < n) v = o[T] + 1;
    else v = 3;
    o[T] = v;
}

KERNEL(used_only_where_set) { // 32 threads
    int v;
    if (T < n) v = o[T] + 1;
    __syncthreads();
    if (T < n && v > 0) o[T] = v;
    o[T + 32] = T < n ? v * 3 + 1 : 0;
    o[T + 64] = T >= n || v + 1 > 2;
}

KERNEL(sum_without_a_start) { // 4 threads
    float sum;
    for (int i = 0; i < n; i++)
        sum += o[64 + i]; // finds Uninitialised, not in nvcc's -O
    o[T] = sum;
}

KERNEL(loop_that_never_ran) { // 8 threads
    int last;
    for (int i = T; i < n; i++) last = o[64 + i];
    o[T] = last; // finds Uninitialised
}

KERNEL(switch_without_a_default) { // 4 threads
    int v;
    switch (T) { case 0: v = o[64]; break; case 1: v = o[65] + 2; break; case 2: v = o[66] * n; }
    o[T] = v; // finds Uninitialised
}

KERNEL(branch_on_it) { // 8 threads
    bool found;
    for (int i = 0; i < n; i++) if (o[64 + i] == T) found = o[80] == 0;
    if (found) o[T] = 1; // finds Uninitialised
}

KERNEL(index_with_it) { // 8 threads
    int best;
    if (T < n) best = o[64 + T] + T;
    atomicAdd(&o[best], 1); // finds Uninitialised, not in nvcc's -O
}

KERNEL(pointer_that_is_unset) { // 8 threads
    int* p;
    if (T < n) p = o + T + o[64];
    *p = 1; // finds Uninitialised, not in nvcc's -O
}

KERNEL(print_it) { // 8 threads
    int v;
    if (T < n) v = o[T];
    printf("%d %d\n", T, v); // finds Uninitialised
}

KERNEL(print_with_padding) { // 2 threads
    char text[8];
    text[0] = 'a' + n, text[1] = 0;
    char open[4];
    open[0] = 'b' + n;
    printf("%d %f %c %s %.1s\n", T, 1.5 * n, 'x', text, open);
}

KERNEL(print_a_string_without_its_end) { // 1 threads
    char text[8];
    for (int i = 0; i < n; i++) text[i] = 'a';
    printf("%s\n", text); // finds Uninitialised
}

KERNEL(flags_without_a_start) { // 8 threads
    unsigned flags;
    if (T < n) flags = o[64];
    flags |= 1 << T; // finds Uninitialised
    o[T] = flags;
}

KERNEL(declared_anew_each_time) { // 1 threads
    for (int i = 0; i < n; i++) {
        int v;
        if (i == 0) v = o[64];
        o[i] = v; // finds Uninitialised, not in nvcc's
    }
}

KERNEL(array_declared_anew_each_time) { // 1 threads
    for (int i = 0; i < n; i++) {
        int a[8];
        a[i] = i;
        o[i] = a[o[64]]; // finds Uninitialised, not in nvcc's
    }
}

KERNEL(kept_from_the_last_iteration) { // 1 threads
    int previous;
    for (int i = 0; i < n; i++) {
        if (i > 0) o[i] = previous;
        previous = o[64 + i] + 1;
    }
}

KERNEL(array_summed_into) { // 1 threads
    float acc[4];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 4; j++) acc[j] += o[64 + 4 * i + j]; // finds Uninitialised, not in nvcc's -O
    for (int j = 0; j < 4; j++) o[j] = acc[j];
}

KERNEL(histogram_in_a_local_array) { // 1 threads
    int count[16];
    for (int i = 0; i < n; i++) count[o[64 + i]]++; // finds Uninitialised
    o[0] = count[o[63]];
}

KERNEL(array_set_in_part) { // 1 threads
    int a[4];
    for (int j = 0; j < 3; j++) a[j] = n + j;
    for (int j = 0; j < 4; j++) o[j] = a[j]; // finds Uninitialised, not in nvcc's -O
}

KERNEL(member_that_is_unset) { // 8 threads
    Pair p;
    p.a = n;
    if (T < n) p.b = o[64];
    o[T] = p.a * p.b; // finds Uninitialised
}

KERNEL(unset_member_of_a_copy) { // 1 threads
    List a;
    for (int i = 0; i < n; i++) a.v[i] = i;
    List b = a;
    o[0] = b.v[n]; // finds Uninitialised
}

KERNEL(half_that_is_unset) { // 8 threads
    __half h;
    if (T < n) h = __float2half(o[64]);
    ((__half*)o)[T] = h; // finds Uninitialised, not in nvcc's
}

__device__ __noinline__ void maybe(int t, int* out) { if (t < 3) *out = t; }
KERNEL(left_unset_by_a_callee) { // 8 threads
    int v;
    maybe(T, &v);
    o[T] = v; // finds Uninitialised
}

__device__ __noinline__ int twice(int x) {
    return 2 * x + 1; // finds Uninitialised
}
KERNEL(passed_to_a_callee) { // 8 threads
    int v;
    if (T < n) v = o[64];
    o[T] = twice(v);
}

__device__ int depth(int k, int* o) {
    int mine;
    if (k % 2) mine = o[64] + k;
    int below = k ? depth(k - 1, o) + depth(0, o) : 0;
    return k % 2 ? mine + below : below;
}
KERNEL(recursion_keeps_what_is_set) { // 8 threads
    o[T] = depth(T, o);
}

KERNEL(through_shared_memory) { // 8 threads
    __shared__ int s[8];
    int v;
    if (T < n) v = o[64 + T];
    s[T] = v;
    __syncthreads();
    o[T] = s[7 - T]; // finds Uninitialised
}

KERNEL(staged_and_never_used) { // 8 threads
    __shared__ int s[8];
    int v;
    if (T < n) v = o[64 + T];
    s[T] = v;
    __syncthreads();
    if (T < n) o[T] = s[n - 1 - T];
}

KERNEL(shared_counter_without_a_start) { // 8 threads
    __shared__ int count;
    atomicAdd(&count, 1); // finds Uninitialised
    __syncthreads();
    o[T] = count;
}

KERNEL(shared_tile_copied_out) { // 8 threads
    __shared__ int s[64];
    s[T] = T;
    __syncthreads();
    for (int i = T; i < 8 * n; i += 8) o[i] = s[i]; // finds Uninitialised
}

KERNEL(heap_read_before_a_write) { // 1 threads
    int* p = (int*)malloc(4 * n);
    p[o[64]] = 1;
    o[0] = p[1] + 1; // finds Uninitialised
    free(p);
}

KERNEL(broadcast_from_the_lane_that_has_it) { // 32 threads
    int v;
    double d;
    bool b;
    if (T == 0) v = atomicAdd(o + 64, 1), d = v + 0.5, b = v == 0;
    o[T] = __shfl_sync(~0u, v, 0) + (int)__shfl_sync(~0u, d, 0) + __shfl_sync(~0u, b, 0);
}

KERNEL(broadcast_from_a_lane_that_has_not) { // 32 threads
    int v;
    if (T == 0) v = atomicAdd(o + 64, 1);
    o[T] = __shfl_sync(~0u, v, 1); // finds Uninitialised
}

KERNEL(structs_copied_in_part) { // 2 threads
    __shared__ List staged[2];
    List a;
    a.n = n;
    for (int i = 0; i < n; i++) a.v[i] = i;
    List b = a;
    staged[T] = b;
    __syncthreads();
    List* out = (List*)o;
    out[T] = staged[1 - T];
    out[2 + T] = b;
    __syncthreads();
    o[128 + T] = out[1 - T].v[n - 1] + b.v[b.n - 1];
}

KERNEL(unset_member_read_back_from_global_memory) { // 2 threads
    List a;
    for (int i = 0; i < n; i++) a.v[i] = i;
    ((List*)o)[T] = a;
    __syncthreads();
    o[128 + T] = ((List*)o)[1 - T].v[n] + 1; // finds Uninitialised
}

KERNEL(small_structs_copied_in_part) { // 8 threads
    Pair p;
    p.a = T;
    if (T < n) p.b = o[1024];
    ((Pair*)o)[T] = p;
    float4 f;
    f.x = T;
    if (T < n) f.z = o[1025];
    ((float4*)o)[16 + T] = f;
    Pair q;
    q.b = n;
    ((Pair*)o)[64 + T] = q;
    Either e;
    e.small = T;
    ((Either*)o)[96 + T] = e;
}

__device__ __noinline__ Mixed relay(Mixed m) { return m; }
KERNEL(padding_and_flags_are_copied) { // 8 threads
    Mixed m, all[4];
    m.tag = T;
    if (T < n) m.flag = o[1024], m.part = o[1025];
    all[T % 4] = relay(m);
    ((Mixed*)o)[T] = all[T % 4 + o[1026]];
}

KERNEL(wide_and_large_structs_are_copied) { // 1 threads
    Wide w;
    w.n = n, w.v[o[2048]] = 1;
    *(Wide*)o = w;
    Large l;
    l.n = n, l.v[o[2048]] = 1;
    *(Large*)(o + 16) = l;
}

KERNEL(structs_are_copied_out_of_shared_memory) { // 1 threads
    __shared__ Large l;
    __shared__ float4 f[2];
    l.n = n, l.v[o[2048]] = 1, f[n % 2].x = 1;
    *(Large*)(o + 16) = l;
    *(float4*)o = f[o[2048]];
}

KERNEL(memcpy_moves_unset_bytes) { // 1 threads
    int a[16], b[16];
    for (int i = 0; i < n; i++) a[i] = i;
    memcpy(b, a, sizeof a);
    memcpy(o, b, sizeof b);
    memcpy(o + 32, a, 8 * n);
    o[64] = b[n - 1];
}

__device__ void exchange(int& a, int& b) { int c = a; a = b, b = c; }
KERNEL(swapped_with_an_unset_one) { // 8 threads
    int a = T, b;
    if (T < n) b = o[64];
    exchange(a, b);
    o[T] = b;
}
