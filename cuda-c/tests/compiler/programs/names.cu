// Kernels whose names exercise the mangling.
#include <cuda_fp16.h>
#include <vector>

struct Point { float x; };
typedef struct { int n; } Sized;
enum Mode { ON };
namespace outer { namespace inner { struct Item { int i; }; } }
template <class T, int N> struct Box { T items[N]; };

__global__ void none() {}
__global__ void numbers(bool, char, signed char, unsigned char, short, unsigned, long, size_t, long long, double) {}
__global__ void repeats(const float*, const float* __restrict__, float* const, float**, volatile const int*) {}
__global__ void records(Point, const Point*, Sized, Mode, float4*, half*, half2, dim3) {}
__global__ void arrays(float a[][4], int (*f)(int, Point), cudaTextureObject_t) {}
__global__ void boxes(Box<float, 2>, Box<Point, 3>*, outer::inner::Item) {}
namespace outer { __global__ void nested(inner::Item*, inner::Item, Point) {} }
extern "C" { __global__ void plain(int) {} }
template <class T, unsigned N, bool B, int M> __global__ void generic(T*, const T*, T, Box<T, M>*) {}
template __global__ void generic<Point, 8, true, 1>(Point*, const Point*, Point, Box<Point, 1>*);
template <int N, Mode M = ON> __global__ void launched(float*) {}
template <class T> __global__ void deduced(T* data, int) {}

template <int N, class T> __global__ void found(T*) {}

float* on_device;
template <class T> void named(T* data) { found<1><<<1, 1>>>(data); }
template void named<char>(char*);
template <class T> cudaError_t streamed(std::vector<T>& host, T* data, cudaStream_t stream) {
    found<2><<<1, 1, 0, stream>>>(data);
    return cudaSuccess;
}
void others(short* data, cudaStream_t stream) {
    int *host = new int[4], *device;
    std::vector<short> values;
    streamed<short>(values, data, stream);
    found<3><<<1, 1>>>(device);
    found<4><<<1, 1>>>(on_device);
    std::vector<int>(1, [&] { found<5><<<1, 1>>>(data); return 0; }());
}

template <class T> void run(T* data) { deduced<<<1, 1>>>(data, rand()); }

int main() {
    const int size = -2;
    double* data = nullptr;
    launched<size * 2><<<dim3(1), 32>>>(nullptr);
    run(data);
}

struct Traits { typedef float value_type; struct Inner { typedef int type; }; };
template <class T> struct Wrap { typedef T type; };
template <class T> using Pointer = T*;
template <class T> __global__ void member(typename T::value_type*, typename T::value_type, typename T::Inner::type, T) {}
template __global__ void member<Traits>(float*, float, int, Traits);
template <class T> __global__ void wrapped(typename Wrap<T>::type, Wrap<T>, Pointer<T>, Wrap<typename Wrap<T>::type>) {}
template __global__ void wrapped<int>(int, Wrap<int>, int*, Wrap<int>);
