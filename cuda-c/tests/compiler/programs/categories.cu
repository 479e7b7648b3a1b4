// Lvalues, xvalues and prvalues choose among references, copies and moves.
#include <utility>
#include "trace.h"

template <class A, class B> constexpr bool same(A*, B*) { return false; }
template <class A> constexpr bool same(A*, A*) { return true; }
template <class T> struct Tag {};
#define IS(expression, ...) static_assert(same((Tag<decltype(expression)>*)0, (Tag<__VA_ARGS__>*)0), "")

struct Point { int x, y[2]; };
__device__ int kind(int&) { return 1; }
__device__ int kind(const int&) { return 2; }
__device__ int kind(int&&) { return 3; }
template <class T> __device__ int forwarded(T&& value) { return kind(std::forward<T>(value)); }
__device__ int named(int&& value) { return kind(value); }
__device__ Point point() { return {1, {2, 3}}; }
__device__ void declared(Point p, Point&& r) { IS(p, Point); IS(r, Point&&); IS((r), Point&); }

struct Wrapper { int n; Loud a, rest[2]; };
struct Copied { Loud a; __device__ ~Copied() {} };
struct Moved { Loud a; Moved() = default; Moved(Moved&&) = default; Moved& operator=(Moved&&) = default; };
struct Cell { int n; __device__ operator int&() { return n; } };
__device__ Loud passed(Loud a) { return a; }

__global__ void test(int one) {
    int i = one;
    const int c = one;
    Point p = point();
    IS(i, int); IS((i), int&); IS(i + 1, int); IS(std::move(i), int&&); IS(std::move(c), const int&&);
    IS((p.x), int&); IS((point().x), int&&); IS(point().x, int); IS(std::move(p).y[0], int&&);
    IS(one ? i : p.x, int&); IS(one ? std::move(i) : std::move(p.x), int&&); IS(one ? i : 1, int);
    IS((one, std::move(i)), int&&); IS(++i, int&); IS(i++, int); IS(std::move(point()), Point&&);

    assert(kind(i) == 1 && kind(c) == 2 && kind(1) == 3 && kind(std::move(i)) == 3 && kind(std::move(c)) == 2);
    assert(kind(p.x) == 1 && kind(point().x) == 3 && kind((short)i) == 3 && named(1) == 1);
    assert(forwarded(i) == 1 && forwarded(c) == 2 && forwarded(i + 1) == 3);
    auto&& l = i;
    auto&& r = i + 1;
    IS(l, int&); IS(r, int&&);
    l += 10, r += 10;
    assert(i == 11 && r == 12);
    Cell cell{1};
    static_cast<int&>(cell) = 5;
    assert(cell.n == 5);

    { Loud a('a'), b = a, m = std::move(a); b = m; a = std::move(m); }
    assert(was("A+>=<_aa"));
    { Loud a('a'), b('b'), held = std::move(a); a = std::move(b); b = std::move(held); }
    assert(was("AB><<_ab"));
    { Wrapper w{1, 'a', {'b', 'c'}}, x = w, y = std::move(w); x = y; w = std::move(y); assert(w.n == 1); traced = 15; }
    assert(was("ABC+++>>>===<<<___cbacba"));
    { Copied a, b = std::move(a); b = std::move(a); }
    assert(was("D+=dd"));
    { Moved a, b = std::move(a); a = std::move(b); }
    assert(was("D><_d"));
    { Loud a = passed(Loud('a')); }
    assert(was("A>_a"));
    { Loud a('a'), b = one ? a : Loud('b'), s = Wrapper{0, 's'}.a; }
    assert(was("A+SDD>dd_saa"));
}
