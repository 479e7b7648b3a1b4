// Objects are destroyed in reverse order, on every way out of their scope.
#include "trace.h"

struct Pair { Loud first{'f'}, second{'s'}; };
struct Owner {
    Loud member;
    bool early;
    __device__ Owner(bool early) : member('m'), early(early) { put('O'); }
    __device__ ~Owner();
};
__device__ Owner::~Owner() {
    Loud local('l');
    if (early) return;
    put('o');
}
struct Holder { const Loud& held; int n; };
struct Row { Loud items[2]; };
struct Defaulted { __device__ Defaulted(const Loud& = Loud('t')) { put('!'); } };
struct Count { int* n; __device__ ~Count() { ++*n; } };
template <class T> struct Guard { T* p; __device__ ~Guard<T>() { *p = 0; } };

__device__ int take(Loud by_value) { return by_value.get(); }
__device__ Loud make(char c) { return Loud(c); }
__device__ Loud named(int n) { Loud r('r'); Loud x('x'); if (n) return r; put('.'); return r; }
__device__ Loud either(int n) { Loud a('a'), b('b'); if (n) return a; return b; }
__device__ int early(int n) { Loud a('a'); { Loud b('b'); if (n) return Loud('t').get(); } Loud c('c'); return 0; }
__device__ int before_the_guard() { int x = 7; Guard<int> guard{&x}; return x; }
__device__ __noinline__ void recurse(int n) { Loud a('a' + n); if (n) recurse(n - 1); }
template <class T> __device__ void destroy(T* p) { p->~T(); }

__device__ void scopes(int one) {
    { Loud a('a'); { Loud b('b'); } Loud c('c'); }
    assert(was("ABbCca"));
    for (Loud i('i'); traced < 12; put(',')) {
        Loud a('a');
        if (traced < 3 * one) continue;
        Loud b('b');
        if (traced > 9) break;
    }
    assert(was("IAa,ABba,ABbai"));
    int n = 0;
    while (Loud c = Loud(n < 2 ? 'c' : 'z')) { if (n++ == 0) continue; Loud b('b'); }
    assert(was("CcCBbcZz"));
    for (n = 0; Loud c{'c'}; n++) if (n) break;
    assert(was("CcCc"));
    do { Loud a('a'); if (one) continue; } while (Loud('z'));
    assert(was("AaZz"));
    if (Loud a('a'); !one) put('1');
    else if (Loud b{'z'}) put('2');
    else if (one) put('3');
    if (one) put('4'); else if (Loud b{'b'}) put('5');
    assert(was("AZ3za4"));
    for (n = 0; n < 3; n++) {
        Loud a('a');
        switch (Loud s('s'); n) {
            case 0: { Loud b('b'); break; }
            case 1: { Loud c('c'); continue; }
            default: Loud d('d');
        }
        put(',');
    }
    assert(was("ASBbs,aASCcsaASDds,a"));
    {
        Loud a('a');
        n = 0;
    again:
        Loud b('b');
        { Loud c('c'); if (n++ < one) goto again; }
        { Loud d('d'); { Loud e('e'); if (one) goto out; } put('?'); }
    out:
        put(',');
    }
    assert(was("ABCcbBCcDEed,ba"));
    assert(early(one) == 't' && was("ABT.tba") && !early(0) && was("ABbCca"));
    assert(before_the_guard() == 7);
    recurse(2 * one);
    assert(was("CBAabc"));
}

__device__ void temporaries(int one) {
    Loud('a').get(), Loud('b').get(), put(',');
    assert(was("A.B.,ba"));
    make('a');
    (void)make('b');
    assert(was("AaBb"));
    take(Loud('a')), put(',');
    assert(was("A.,a"));
    for (int n = 0; n < 2; n++) {
        n == one ? Loud('y').get() : Loud('n').get();
        bool both = n && Loud('a').get(), any = n || Loud('o').get();
        assert(both == n && any);
    }
    assert(was("N.nO.oY.yA.a"));
    if (Loud('a') && (Loud('z') || Loud('b'))) put('1');
    switch (Loud('s').get()) { case 's': put('2'); }
    assert(was("AZBbza1S.s2"));
    { Loud a = one ? make('a') : make('b'), c = (put(','), Loud(Loud('c'))); }
    assert(was("A,Cca"));
    { Loud a('a'); a = make('b'); put(','); }
    assert(was("AB<_,b"));
    static_assert(sizeof(make('a')) == 1, "");
    { Defaulted two[2]; }
    assert(was("T!tT!t"));
}

__device__ void extended(int one) {
    { const Loud& a = make('a'); Loud&& b = Loud('b'); int n = Loud('t').get(); put(',' + 0 * n); }
    assert(was("ABT.t,ba"));
    { const char& name = Loud('a').name; const Loud& s = Pair().second; put(name); put(s.name); }
    assert(was("AFSassfa"));
    { Holder h{Loud('h'), Loud('t').get()}; put(','); }
    assert(was("HT.t,h"));
    { const Loud& c = one ? Loud('y') : Loud('n'); put(','); }
    assert(was("Y,y"));
    for (const Loud& each : Row{{'a', 'b'}}.items) put(each.name);
    for (Loud each : Row{{'a', 'b'}}.items) if (one) continue;
    assert(was("ABabbaAB+a+bba"));
}

__device__ void members(int one) {
    { Pair p; Owner o(!one), e(one); }
    assert(was("FSMOMOLlmLolmsf"));
    { Loud grid[2][2] = {{'a', 'b'}, {'c'}}; }
    assert(was("ABCDdcba"));
    { Loud many[20]; many[0].name = 'a'; many[19].name = 'z'; traced = 0; }
    assert(was("zdddddddddddddddddda"));
    { Loud r = named(one); put(','); }
    assert(was("RXx,r"));
    { Loud r = either(one); put(','); }
    assert(was("AB>b_,a"));
    { Loud a('a'); auto f = [a] { return a.get(); }; f(); auto g = f; }
    assert(was("A+.+aaa"));
    { Loud a('a'); [=] { a.get(); }(); [=](int a) { return a; }(1); [a] {}; }
    assert(was("A+.a+aa"));
    int n = 0;
    { const Count& c = {&n}; c.~Count(); c.Count::~Count(); destroy(&c); destroy(&n); assert(n == 3); }
    assert(n == 4);
}

__global__ void test(int one) {
    scopes(one);
    temporaries(one);
    extended(one);
    members(one);
}
