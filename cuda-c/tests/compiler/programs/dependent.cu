// Types and names that depend on a template's parameters.
template <class T, int N> struct Array {
    typedef T value_type;
    using pointer = T*;
    struct Cursor { typedef T value_type; pointer at; };
    template <class U> struct Rebind { typedef Array<U, N> other; };
    enum { size = N };
    T items[N];
    __device__ Cursor begin() { return {items}; }
    template <class U> __device__ U as(int i) const { return U(items[i]); }
};
struct Scalar { typedef double scalar_type; };

template <class C> __device__ typename C::value_type sum(const C& c, typename C::value_type start = 0) {
    for (typename C::value_type item : c.items) start += item;
    return start;
}
template <class C> __device__ typename C::Cursor::value_type first(C& c) { typename C::Cursor it = c.begin(); return *it.at; }
template <class C> __device__ typename C::template Rebind<char>::other narrow(const C& c) { return {{c.template as<char>(0)}}; }
template <class C> __device__ Array<typename C::value_type, C::size + 1> longer(const C&) { return {}; }
template <class T> using Pointer = T*;
template <class C> using Value = typename C::value_type;
template <class T> __device__ T through(Pointer<T> p) { return *p; }
template <class C> struct View { using value_type = Value<C>; typename C::pointer data; };

// A template that needs a member which the type lacks is passed over.
template <class T> __device__ int which(T, typename T::value_type* = nullptr) { return 1; }
template <class T> __device__ int which(T, typename T::scalar_type* = nullptr) { return 2; }
__device__ int which(long) { return 3; }
template <class T> __device__ auto starts(T& t, int) -> decltype(t.begin(), 0) { return 1; }
template <class T> __device__ int starts(T&, long) { return 0; }
template <bool> struct Enable {};
template <> struct Enable<true> { typedef int type; };
template <class T> __device__ typename Enable<sizeof(T) == 4>::type width(T) { return 4; }
template <class T> __device__ typename Enable<sizeof(T) != 4>::type width(T) { return 0; }
template <int N, typename Enable<N % 2 == 0>::type = 0> __device__ bool even() { return true; }
template <int N, typename Enable<N % 2 == 1>::type = 0> __device__ bool even() { return false; }

// A plain name is not looked for in a base that depends on a parameter.
__device__ int level() { return 1; }
template <class T> struct Base { typedef T type; T held; __device__ int level() { return 2; } };
struct Fixed { __device__ int level() { return 3; } };
template <class T> struct Over : Base<T> {
    using typename Base<T>::type;
    using Base<T>::held;
    __device__ Over(type t) : Base<T>{t} {}
    __device__ int levels() { return 100 * level() + 10 * this->level() + Base<T>::level() + held; }
};
template <class T> struct OverFixed : Fixed { __device__ int levels() { return level(); } };
template <class T> __device__ T held(const Base<T>& base) { return base.held; }

template <int I, class T> struct Leaf { T value; };
struct Tuple : Leaf<0, int>, Leaf<1, float> {};
template <int I, class T> __device__ T& get(Leaf<I, T>& leaf) { return leaf.value; }
template <int N> struct Chain : Chain<N - 1> { static const int depth = Chain<N - 1>::depth + 1; };
template <> struct Chain<0> { static const int depth = 0; };

__global__ void test(int one) {
    Array<float, 3> a = {{1.5f * one, 2, 3}};
    assert(sum(a) == 6.5f && sum(a, 1) == 7.5f && first(a) == 1.5f && through(a.items) == 1.5f);
    assert(narrow(a).items[0] == 1 && sizeof narrow(a) == 3 && sizeof longer(a) == 16);
    View<Array<float, 3>> view{a.items};
    assert(sum(Array<decltype(view)::value_type, 1>{{view.data[1]}}) == 2);

    assert(which(a) == 1 && which(Scalar()) == 2 && which(one) == 3);
    assert(starts(a, 0) == 1 && starts(view, 0) == 0 && starts(one, 0) == 0);
    assert(width(one) == 4 && width(1.0) == 0 && even<2>() && !even<3>());

    Over<short> over(1000);
    assert(over.levels() == 1122 && OverFixed<int>().levels() == 3 && held(over) == 1000);
    Tuple tuple{{1}, {2.5f}};
    get<0>(tuple) += one;
    assert(get<0>(tuple) == 2 && get<1>(tuple) == 2.5f && (tuple.Leaf<1, float>::value) == 2.5f && Chain<5>::depth == 5);
}
