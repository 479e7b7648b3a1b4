// Base classes: their members, conversions to them, and the order of their making.
#include "trace.h"

struct Shape {
    typedef int Size;
    enum { SIDES = 4 };
    static const int corners = 5;
    int id = 1;
    __device__ int name() const { return 10 + id; }
    __device__ int name(int more) const { return 20 + more; }
    __device__ int operator[](int i) const { return id + i; }
    __device__ operator float() const { return id + 0.5f; }
    __device__ static int zero() { return 0; }
};
struct Colour {
    double shade;
    __device__ Colour(double shade) : shade(shade) {}
    __device__ double twice() const { return 2 * shade; }
};
struct Square : Shape, Colour {
    Size side;
    __device__ Square(int side) : Colour(side / 2.0), side(side + SIDES + corners + id) {}
    __device__ int name() const { return 100 + Shape::name(); }
    __device__ double area() const { return [&] { return shade + id; }() + twice() + zero(); }
};
struct Tile : Square {
    using Shape::name;
    __device__ Tile() : Square(2) {}
    __device__ int name(int) const { return 7; }
};
__device__ int nearest(const Shape&) { return 1; }
__device__ int nearest(const Square&) { return 2; }
__device__ int pointer(void*) { return 0; }
__device__ int pointer(Colour*) { return 1; }
__device__ int pointer(const Colour*) { return 2; }
__device__ double sliced(Colour c) { c.shade++; return c.shade; }
__device__ __noinline__ Colour* up(Square* s) { return s; }
__device__ __noinline__ Square* down(Colour* c) { return static_cast<Square*>(c); }

struct Root { int x; };
struct Left : Root { __device__ int left() { return x; } };
struct Right : Root { __device__ int right() { return x; } };
struct Both : Left, Right { int y; };

namespace far { struct Thing { int n; }; __device__ int found(const Thing& t) { return t.n; } }
struct Near : far::Thing { __device__ Near() : far::Thing{3} {} };

struct First { Loud f{'f'}; __device__ ~First() { put('1'); } };
struct Child : First, Loud {
    Loud m;
    __device__ Child() : m('m'), Loud('b') { put('!'); }
    __device__ ~Child() { put('~'); }
};
struct Plain : Loud { int n; };
struct Assigned : Root { __device__ Assigned& operator=(const Assigned& other) { Root::operator=(other); x++; return *this; } };

template <class Self> struct Doubler { int pad; __device__ int doubled() { return 2 * static_cast<Self*>(this)->value(); } };
struct Seven : Root, Doubler<Seven> { __device__ int value() { return 7 + x; } };

constexpr int constant() { struct A { int a; }; struct B { int b; }; struct C : A, B {}; C c{{1}, {2}}; B* b = &c; return b->b; }
static_assert(constant() == 2, "");
__device__ Both in_memory = {{{1}}, {{2}}, 3};

__global__ void test(int one) {
    Tile tile;
    Square& square = tile;
    assert(tile.side == 12 && tile.id == 1 && tile.shade == 1 && tile.area() == 4 && Tile::corners == 5);
    assert(square.name() == 111 && square.Shape::name() == 11 && tile.name() == 11 && tile.name(1) == 7);
    assert(tile[2] == 3 && tile * 2 == 3 && nearest(tile) == 2 && pointer(&tile) == 1);
    assert(sliced(tile) == 2 && tile.shade == 1);

    Colour* colour = up(&tile);
    assert((char*)colour == (char*)&tile + 8 && down(colour) == &tile && colour == &tile && &square == colour);
    assert(up(nullptr) == nullptr && down(nullptr) == nullptr && (Tile*)colour == &tile);
    assert(&static_cast<Tile&>(*colour) == &tile && (void*)reinterpret_cast<Colour*>(&tile) == &tile);
    Colour other(9);
    (one ? tile : other).shade = 4;
    other = tile;
    assert(other.shade == 4 && (one ? &tile : &other) == colour);
    *colour = Colour(6);
    assert(tile.shade == 6 && tile.side == 12 && tile.id == 1);

    Both both = {{{1}}, 2, 3};
    both.Right::x += 10;
    assert(both.left() == 1 && both.right() == 12 && both.Left::x == 1 && both.y == 3 && in_memory.right() == 2);
    assert(Both{}.right() == 0 && found(Near()) == 3);

    { Child child; put(','); Child copy = child; traced = 8; }
    assert(was("FBM!,+++~mb1f~mb1f"));
    { Plain p{'p', 1}; Loud base = p, moved = Plain{'q'}; base = p; const Loud& kept = Plain{'k'}; put(','); }
    assert(was("P+Q>_=K,kqpp"));
    Assigned a, b;
    a.x = one, b = a;
    Seven seven = {{one}};
    assert(b.x == 2 && seven.doubled() == 16);
}
