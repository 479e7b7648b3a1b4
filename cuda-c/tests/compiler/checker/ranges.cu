// Indices that leave their row or their member, and divisors that are zero.
#define KERNEL(name) __global__ void name(int* o, int n)
#define T ((int)threadIdx.x)

struct Record { int items[4]; int count; };
struct Packet { int length; int data[1]; };
__constant__ int weights[3][3];

KERNEL(past_a_shared_row) { // 8 threads
    __shared__ int s[2][4];
    s[T / 4][T % 4] = T;
    __syncthreads();
    o[T] = s[0][T % 4 + 1]; // finds PastRow, not in nvcc's
}

KERNEL(before_a_row) { // 8 threads
    __shared__ int s[3][8];
    s[1][T - 1] = T; // finds PastRow, not in nvcc's
}

KERNEL(past_a_middle_dimension) { // 8 threads
    __shared__ int s[3][4][2];
    s[0][T][1] = T; // finds PastRow, not in nvcc's
}

KERNEL(past_a_row_in_registers) { // 1 threads
    int a[3][4] = {}, sum = 0;
    a[1][0] = n;
    for (int j = 0; j <= 4; j++) sum += a[0][j]; // finds PastRow, not in nvcc's
    o[0] = sum;
}

KERNEL(past_a_constant_row) { // 4 threads
    o[T] = weights[1][T]; // finds PastRow, not in nvcc's
}

__device__ int at(int (*rows)[4], int r, size_t c) {
    return rows[r][c]; // finds PastRow, not in nvcc's
}
KERNEL(past_a_row_of_a_parameter) { // 8 threads
    o[T] = at((int(*)[4])(o + 64), 1, T);
}

KERNEL(past_a_member) { // 1 threads
    Record* r = (Record*)o;
    for (int i = 0; i < n; i++) r->items[i] = i; // finds PastRow, not in nvcc's
}

KERNEL(an_atomic_past_a_row) { // 8 threads
    atomicAdd(&((int(*)[7])o)[1][T], 1); // finds PastRow, not in nvcc's
}

KERNEL(rows_as_one_array) { // 8 threads
    __shared__ __align__(16) int s[2][4];
    (&s[0][0])[T] = T;
    __syncthreads();
    int sum = ((int*)s)[7 - T] + ((int4*)&s[0][T / 4 * 4])->y;
    for (int* p = s[1]; p != &s[1][4]; p++) sum += *p;
    for (auto& row : s) for (int v : row) sum += v;
    o[T] = sum + (T < 4 ? s[1][T] : 0) + (T < 3 && s[0][T + 1]) + sizeof s[0][9];
    ((Packet*)(o + 64))->data[T] = n;
}

KERNEL(signed_quotient) { // 8 threads
    o[T] = 100 / T; // finds DivisionByZero
}

KERNEL(unsigned_remainder) { // 8 threads
    o[T] = 100u % (unsigned)(T - n); // finds DivisionByZero
}

KERNEL(long_quotient) { // 8 threads
    ((long long*)o)[T] = ((long long)n << 40) / (T - n); // finds DivisionByZero
}

KERNEL(short_remainder) { // 8 threads
    o[T] = (short)n % (short)o[64]; // finds DivisionByZero
}

KERNEL(constant_divisor) { // 1 threads
    const int parts = 0;
    o[0] = 100 / parts; // finds DivisionByZero, not in nvcc's
}

KERNEL(guarded_divisions) { // 8 threads
    o[T] = (T ? 100 / T : 0) + (T && n % T) + (1.0f / T > 0);
    ((long long*)o)[8 + T] = ((long long)n << 40) / ((long long)(T + 1) << 32);
}
