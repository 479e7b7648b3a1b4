// The types and constants of C's headers, as on 64-bit Linux.

#define __STANDARD_TYPE(type, name) typedef type name; namespace std { using ::name; }
__STANDARD_TYPE(unsigned long, size_t)
__STANDARD_TYPE(long, ptrdiff_t)
__STANDARD_TYPE(long, intptr_t)
__STANDARD_TYPE(unsigned long, uintptr_t)
__STANDARD_TYPE(long, clock_t)
__STANDARD_TYPE(signed char, int8_t)
__STANDARD_TYPE(short, int16_t)
__STANDARD_TYPE(int, int32_t)
__STANDARD_TYPE(long, int64_t)
__STANDARD_TYPE(unsigned char, uint8_t)
__STANDARD_TYPE(unsigned short, uint16_t)
__STANDARD_TYPE(unsigned, uint32_t)
__STANDARD_TYPE(unsigned long, uint64_t)
__STANDARD_TYPE(long, intmax_t)
__STANDARD_TYPE(unsigned long, uintmax_t)
__STANDARD_TYPE(decltype(nullptr), nullptr_t)
#define __SIZED_TYPES(bits, Fast) \
    __STANDARD_TYPE(int##bits##_t, int_least##bits##_t) \
    __STANDARD_TYPE(uint##bits##_t, uint_least##bits##_t) \
    __STANDARD_TYPE(signed Fast, int_fast##bits##_t) \
    __STANDARD_TYPE(unsigned Fast, uint_fast##bits##_t) \
    typedef uint##bits##_t u_int##bits##_t;
__SIZED_TYPES(8, char)
__SIZED_TYPES(16, long)
__SIZED_TYPES(32, long)
__SIZED_TYPES(64, long)
typedef long ssize_t, off_t, time_t;
struct alignas(16) max_align_t { char __bytes[32]; };
namespace std { using ::max_align_t; }
typedef float float_t;
typedef double double_t;
typedef unsigned char u_char;
typedef unsigned short u_short;
typedef unsigned u_int;
typedef unsigned long u_long;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

#define NULL 0L

#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
#define LONG_LONG_MIN LLONG_MIN
#define LONG_LONG_MAX LLONG_MAX
#define ULONG_LONG_MAX ULLONG_MAX
#define SSIZE_MAX LONG_MAX
#define CHAR_WIDTH 8
#define SHRT_WIDTH 16
#define INT_WIDTH 32
#define UINT_WIDTH 32
#define WORD_BIT 32
#define LONG_WIDTH 64
#define ULONG_WIDTH 64
#define LONG_BIT 64
#define LLONG_WIDTH 64
#define FILENAME_MAX 4096
#define MATH_ERREXCEPT 2
#define MATH_ERRNO 1
#define MB_LEN_MAX 16
#define NAME_MAX 255
#define PATH_MAX 4096
#define SCHAR_WIDTH 8
#define SEEK_CUR 1
#define SEEK_END 2
#define SEEK_SET 0
#define UCHAR_WIDTH 8
#define ULLONG_WIDTH 64
#define USHRT_WIDTH 16
#define EOF (-1)
#define BUFSIZ 8192
#define CLOCKS_PER_SEC 1000000L
#define RAND_MAX INT_MAX
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#define MAXFLOAT __FLT_MAX__
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define M_Ef ((float)M_E)
#define M_LOG2Ef ((float)M_LOG2E)
#define M_LOG10Ef ((float)M_LOG10E)
#define M_LN2f ((float)M_LN2)
#define M_LN10f ((float)M_LN10)
#define M_PIf ((float)M_PI)
#define M_PI_2f ((float)M_PI_2)
#define M_PI_4f ((float)M_PI_4)
#define M_1_PIf ((float)M_1_PI)
#define M_2_PIf ((float)M_2_PI)
#define M_2_SQRTPIf ((float)M_2_SQRTPI)
#define M_SQRT2f ((float)M_SQRT2)
#define M_SQRT1_2f ((float)M_SQRT1_2)
