// Address spaces, and loads and stores with cache hints.

#define __SPACE(Name, name, space) \
    __device__ unsigned __is##Name(const void* pointer) { \
        bool inside; \
        asm("isspacep" space " %0, %1;" : "=p"(inside) : "L"(pointer)); \
        return inside; \
    } \
    __device__ size_t __cvta_generic_to_##name(const void* pointer) { \
        size_t address; \
        asm("cvta.to" space ".u64 %0, %1;" : "=l"(address) : "L"(pointer)); \
        return address; \
    } \
    __device__ void* __cvta_##name##_to_generic(size_t address) { \
        void* pointer; \
        asm("cvta" space ".u64 %0, %1;" : "=l"(pointer) : "L"(address)); \
        return pointer; \
    }
__SPACE(Global, global, ".global")
__SPACE(Shared, shared, ".shared")
__SPACE(Constant, constant, ".const")
__SPACE(Local, local, ".local")

__device__ void* __builtin_assume_aligned(const void* pointer, size_t, size_t = 0) { return (void*)pointer; }

#define __CHECK_MOVABLE(name) \
    static_assert(!std::is_volatile_v<T> && !std::is_same_v<T, bool> && (std::is_arithmetic_v<T> || __is_library_struct(T)), \
        #name " takes a pointer to a number or a vector that is not volatile")

// Any type but float moves as the bits of its size.
#define __LOAD(name, op) \
    __device__ float name(const float* address) { \
        float d; \
        asm volatile(op ".f32 %0, %1;" : "=f"(d) : "m"(address)); \
        return d; \
    } \
    template <class T> __device__ T name(const T* address) { \
        __CHECK_MOVABLE(name); \
        uint4 d; \
        ulong wide; \
        if constexpr (sizeof(T) == 1) { \
            asm volatile(op ".u8 %0, %1;" : "=r"(d.x) : "m"(address)); \
            return __builtin_bit_cast(T, (uint8_t)d.x); \
        } else if constexpr (sizeof(T) == 2) { \
            asm volatile(op ".u16 %0, %1;" : "=r"(d.x) : "m"(address)); \
            return __builtin_bit_cast(T, (uint16_t)d.x); \
        } else if constexpr (sizeof(T) == 4) { \
            asm volatile(op ".u32 %0, %1;" : "=r"(d.x) : "m"(address)); \
            return __builtin_bit_cast(T, d.x); \
        } else if constexpr (sizeof(T) == 8) { \
            asm volatile(op ".u64 %0, %1;" : "=l"(wide) : "m"(address)); \
            return __builtin_bit_cast(T, wide); \
        } else { \
            static_assert(sizeof(T) == 16, #name " takes a scalar, or a vector of 2, 4, 8 or 16 bytes"); \
            asm volatile(op ".v4.u32 {%0, %1, %2, %3}, %4;" \
                : "=r"(d.x), "=r"(d.y), "=r"(d.z), "=r"(d.w) : "m"(address)); \
            return __builtin_bit_cast(T, d); \
        } \
    }
__LOAD(__ldg, "ld.global.nc")

// A hint changes no result, so most are dropped. Those of the loads that exist to see another
// block's writes are kept.
template <class T> __device__ T __ldca(const T* address) { __CHECK_MOVABLE(__ldca); return *address; }
template <class T> __device__ T __ldcs(const T* address) { __CHECK_MOVABLE(__ldcs); return *address; }
template <class T> __device__ T __ldlu(const T* address) { __CHECK_MOVABLE(__ldlu); return *address; }
__LOAD(__ldcg, "ld.global.cg")
__LOAD(__ldcv, "ld.global.cv")
#define __STORE(name) template <class T, class U> __device__ void name(T* address, U value) { *address = value; }
__STORE(__stwb)
__STORE(__stcg)
__STORE(__stcs)
__STORE(__stwt)
