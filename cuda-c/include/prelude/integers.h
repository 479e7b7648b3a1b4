// Integer functions and intrinsics.

// A signed operand beside an unsigned one is read as unsigned.
#define __MIXED(name, S, U) \
    __device__ U name(S a, U b) { return name((U)a, b); } \
    __device__ U name(U a, S b) { return name(a, (U)b); }
#define __EXTREME(name) \
    __BINARY(name, #name ".s32", s32) \
    __BINARY(name, #name ".u32", u32) \
    __BINARY(name, #name ".s64", s64) \
    __BINARY(name, #name ".u64", u64) \
    __BINARY(u##name, #name ".u32", u32) \
    __BINARY(ll##name, #name ".s64", s64) \
    __BINARY(ull##name, #name ".u64", u64) \
    __device__ long name(long a, long b) { return ll##name(a, b); } \
    __device__ ulong name(ulong a, ulong b) { return ull##name(a, b); } \
    __MIXED(name, int, unsigned) \
    __MIXED(name, long, ulong) \
    __MIXED(name, long long, unsigned long long)
__EXTREME(min)
__EXTREME(max)

__UNARY(abs, "abs.s32", s32, s32)
__UNARY(abs, "abs.s64", s64, s64)
__UNARY(llabs, "abs.s64", s64, s64)
__device__ long abs(long a) { return llabs(a); }
__device__ long labs(long a) { return llabs(a); }

__BINARY(__mul24, "mul24.lo.s32", s32)
__BINARY(__umul24, "mul24.lo.u32", u32)
__BINARY(__mulhi, "mul.hi.s32", s32)
__BINARY(__umulhi, "mul.hi.u32", u32)
__BINARY(__mul64hi, "mul.hi.s64", s64)
__BINARY(__umul64hi, "mul.hi.u64", u64)
__TERNARY(__usad, "sad.u32", u32)
__TERNARY(__sad, "sad.s32", u32)

// Averages that cannot overflow, rounded down and up.
__device__ int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__device__ int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__device__ unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__device__ unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

__UNARY(__popc, "popc.b32", s32, u32)
__UNARY(__popcll, "popc.b64", s32, u64)
__UNARY(__clz, "clz.b32", s32, s32)
__UNARY(__clzll, "clz.b64", s32, s64)
__UNARY(__brev, "brev.b32", u32, u32)
__UNARY(__brevll, "brev.b64", u64, u64)
__UNARY(__above_top_bit, "bfind.shiftamt.u32", s32, u32)
__UNARY(__above_top_bit, "bfind.shiftamt.u64", s32, u64)
__device__ int __ffs(int a) { return __above_top_bit(__brev(a)) + 1; }
__device__ int __ffsll(long long a) { return __above_top_bit(__brevll(a)) + 1; }
__TERNARY(__fns, "fns.b32", u32)

__TERNARY(__funnelshift_l, "shf.l.wrap.b32", u32)
__TERNARY(__funnelshift_lc, "shf.l.clamp.b32", u32)
__TERNARY(__funnelshift_r, "shf.r.wrap.b32", u32)
__TERNARY(__funnelshift_rc, "shf.r.clamp.b32", u32)

// The fourth bit of a selector would make `prmt` spread the byte's sign.
__TERNARY(__permute, "prmt.b32", u32)
__device__ unsigned __byte_perm(unsigned a, unsigned b, unsigned selectors) {
    return __permute(a, b, selectors & 0x7777);
}

#define __DOT(name, op, t, A, B) \
    __TERNARY(name, op "." #t "." #t, t) \
    __device__ __TYPE_##t name(A a, B b, __TYPE_##t c) { \
        return name(__builtin_bit_cast(__TYPE_##t, a), __builtin_bit_cast(__TYPE_##t, b), c); \
    }
__DOT(__dp4a, "dp4a", s32, char4, char4)
__DOT(__dp4a, "dp4a", u32, uchar4, uchar4)
__DOT(__dp2a_lo, "dp2a.lo", s32, short2, char4)
__DOT(__dp2a_lo, "dp2a.lo", u32, ushort2, uchar4)
__DOT(__dp2a_hi, "dp2a.hi", s32, short2, char4)
__DOT(__dp2a_hi, "dp2a.hi", u32, ushort2, uchar4)

// The extremes of three, and of a sum and a third. `_relu` makes a negative result zero.
#define __EXTREME_OF_THREE(name, t) \
    __device__ __TYPE_##t __vi##name##3_##t(__TYPE_##t a, __TYPE_##t b, __TYPE_##t c) { return name(name(a, b), c); } \
    __device__ __TYPE_##t __viadd##name##_##t(__TYPE_##t a, __TYPE_##t b, __TYPE_##t c) { return name(a + b, c); } \
    __device__ __TYPE_##t __vib##name##_##t(__TYPE_##t a, __TYPE_##t b, bool* is_first) { \
        *is_first = name(a, b) == a; \
        return name(a, b); \
    }
#define __DYNAMIC_PROGRAMMING(name) \
    __EXTREME_OF_THREE(name, s32) \
    __EXTREME_OF_THREE(name, u32) \
    __device__ int __vi##name##_s32_relu(int a, int b) { return max(name(a, b), 0); } \
    __device__ int __vi##name##3_s32_relu(int a, int b, int c) { return max(__vi##name##3_s32(a, b, c), 0); } \
    __device__ int __viadd##name##_s32_relu(int a, int b, int c) { return max(name(a + b, c), 0); }
__DYNAMIC_PROGRAMMING(min)
__DYNAMIC_PROGRAMMING(max)

__device__ ushort __nv_bswap16(ushort a) { return a << 8 | a >> 8; }
__device__ uint __nv_bswap32(uint a) { return __byte_perm(a, 0, 0x0123); }
__device__ unsigned long long __nv_bswap64(unsigned long long a) {
    return (unsigned long long)__nv_bswap32(a) << 32 | __nv_bswap32(a >> 32);
}

// GCC's names.
#define __BIT_COUNTS(suffix, T, wide) \
    __device__ int __builtin_popcount##suffix(T a) { return __popc##wide(a); } \
    __device__ int __builtin_clz##suffix(T a) { return __clz##wide(a); } \
    __device__ int __builtin_ctz##suffix(T a) { return __clz##wide(__brev##wide(a)); } \
    __device__ int __builtin_ffs##suffix(T a) { return __ffs##wide(a); }
__BIT_COUNTS(, uint, )
__BIT_COUNTS(l, ulong, ll)
__BIT_COUNTS(ll, ulong, ll)
