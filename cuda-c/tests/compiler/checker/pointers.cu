// Pointers that outlive their variable, or leave their thread or block.
#define KERNEL(name) __global__ void name(int* o, int n)
#define T ((int)threadIdx.x)

__device__ int* pair(int t) {
    int a[2] = {t, t + 1};
    return a;
}
KERNEL(array_of_a_function) { // 8 threads
    o[T] = pair(T)[T % 2]; // finds DanglingPointer, not in nvcc's
}

KERNEL(array_of_a_function_at_a_fixed_place) { // 8 threads
    o[T] = pair(T)[1]; // finds DanglingPointer, not in nvcc's
}

__device__ int& larger(int a, int b) { return a > b ? a : b; }
KERNEL(reference_to_a_parameter) { // 8 threads
    o[T] = larger(T, n); // finds DanglingPointer, not in nvcc's
}

__device__ __noinline__ void leak(int** out, int t) {
    int a[4] = {t, t, t, t};
    *out = a + t % 4;
}
KERNEL(left_behind_by_a_call) { // 8 threads
    int* p;
    leak(&p, T);
    o[T] = *p; // finds DanglingPointer
}

__device__ __noinline__ int read_later(int* p, int t) {
    int mine[4] = {t, t, t, t};
    mine[t % 4] = 7;
    return *p + mine[(t + 1) % 4]; // finds DanglingPointer
}
KERNEL(where_the_next_call_has_its_own) { // 8 threads
    int* p;
    leak(&p, T);
    o[T] = read_later(p, T);
}

KERNEL(variable_of_a_block) { // 8 threads
    int* p = o + 64 + T;
    if (T < n) {
        int x = T;
        p = &x;
    }
    o[T] = *p; // finds DanglingPointer, not in nvcc's
}

KERNEL(write_after_a_block) { // 8 threads
    int* p;
    {
        int x = T;
        p = &x;
    }
    *p = n; // finds DanglingPointer, not in nvcc's
    o[T] = 1;
}

KERNEL(variable_of_a_loop_left_by_a_break) { // 8 threads
    int* p = o + 64;
    for (int i = 0; i < n; i++) {
        int x[2] = {i, i};
        if (i == 2) {
            p = x;
            break;
        }
    }
    o[T] = p[T % 2]; // finds DanglingPointer, not in nvcc's
}

KERNEL(another_threads_variable) { // 64 threads
    __shared__ int* shown;
    int mine[2] = {T, n};
    if (T == 0) shown = mine;
    __syncthreads();
    o[T] = shown[T % 2]; // finds ForeignPointer
}

KERNEL(a_shuffled_pointer) { // 32 threads
    int mine = T;
    int* p = (int*)__shfl_xor_sync(~0u, (unsigned long long)&mine, 1);
    o[T] = *p; // finds ForeignPointer
}

KERNEL(another_blocks_shared_memory) { // 2 x 1 threads
    __shared__ int s[4];
    s[1] = n;
    if (blockIdx.x == 0) *(int* volatile*)(o + 2) = s;
    else {
        int* theirs = *(int* volatile*)(o + 2);
        if (theirs) o[8] = theirs[1]; // finds ForeignPointer
    }
}

KERNEL(each_takes_its_own_back) { // 64 threads
    __shared__ int* table[64];
    __shared__ int common[64], *shown;
    int mine[2] = {T, n};
    table[T] = mine;
    common[T] = T;
    if (T == 0) shown = common;
    __syncthreads();
    o[T] = table[T][T % 2] + shown[63 - T] + (table[63 - T] != nullptr);
}

__device__ __noinline__ int* second(int* a) { return a + 1; }
__device__ int pick(int t) {
    int a[4] = {t, 1, 2, 3};
    return *second(a + t % 3);
}
KERNEL(pointers_within_their_scope) { // 8 threads
    int sum = 0, outer[4] = {};
    for (int i = 0; i < n; i++) {
        int a[4] = {i, i, i, i};
        if (i == T) continue;
        int* p = i % 2 ? a : outer;
        sum += pick(i) + *second(p) + pick(T);
        if (sum > 20) break;
    }
    o[T] = sum + outer[T % 4];
}

KERNEL(a_case_passes_a_declaration) { // 8 threads
    int sum = 0;
    for (int i = 0; i < n; i++)
        switch (i % 2) {
        case 0:
            int a[4];
        case 1:
            a[T % 4] = i;
            sum += a[T % 4];
        }
    o[T] = sum;
}

struct Link { Link* up; int value; };
__device__ int walk(Link* up, int k) {
    Link here = {up, k};
    return k ? walk(&here, k - 1) + here.value : up->value + up->up->value;
}
KERNEL(a_list_on_the_stack) { // 8 threads
    o[T] = walk(nullptr, 2 + T);
}

KERNEL(generic_address_in_a_shared_load) { // 1 threads
    __shared__ int s[2];
    s[n % 2] = n;
    int v;
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(v) : "l"(s + n % 2) : "memory"); // finds AddressSpace
    o[0] = v;
}

KERNEL(shared_address_as_a_pointer) { // 1 threads
    __shared__ int s[2];
    s[n % 2] = n;
    o[0] = *(volatile int*)(__cvta_generic_to_shared(s) + 4 * (n % 2)); // finds AddressSpace
}
