// Bases and members are where the Itanium ABI puts them.
#define AT(type, member) ((char*)&((type*)bytes)->member - bytes)
#define BASE(type, base) ((char*)(base*)(type*)bytes - bytes)

struct Empty {};
struct Other {};
struct AlsoEmpty : Empty {};
struct alignas(16) Wide {};
struct Pod { int i; char c; };

// The padding at the end of a base is used again, unless the base is plain old data.
struct Made { int i; char c; __device__ Made() {} };
struct Destroyed { int i; char c; __device__ ~Destroyed() {} };
class Private { int i; public: char c; };
struct Initialised { int i = 0; char c; };
struct Defaulted { int i; char c; Defaulted() = default; ~Defaulted() = default; };
struct Deleted { int i; char c; Deleted(const Deleted&) = delete; };
struct Explicit { int i; char c; explicit Explicit() = default; };
struct Assigned { int i; char c; __device__ void operator=(const Assigned&) {} };
struct MoveAssigned { int i; char c; __device__ void operator=(MoveAssigned&&) {} };
struct Referring { int& i; char c; };
struct Holding { Made m; char c; };
struct Derived : Empty { int i; char c; };
struct Large { int i[200]; char c; __device__ Large() {} };
template <class T> struct After : T { char d; };

struct NoRoom : Empty, Other { int i; };
struct Clash : Empty { Empty e; char c; };
struct DeepClash : Empty { Derived d[2]; };
struct Twice : AlsoEmpty, Derived { char e; };
struct Late : Derived, AlsoEmpty { char e; };
struct Aligned : Pod, Wide { char e; };
struct Several : Made, Pod, Destroyed { short s; };

__global__ void test(int one) {
    alignas(16) char bytes[1024];
    assert(AT(After<Pod>, d) == 8 && sizeof(After<Pod>) == 12);
    assert(AT(After<Made>, d) == 5 && sizeof(After<Made>) == 8);
    assert(AT(After<Destroyed>, d) == 5 && AT(After<Private>, d) == 5 && AT(After<Initialised>, d) == 5);
    assert(AT(After<Defaulted>, d) == 8);
    assert(AT(After<Deleted>, d) == 8);
    assert(AT(After<Explicit>, d) == 5);
    assert(AT(After<Assigned>, d) == 5);
    assert(AT(After<MoveAssigned>, d) == 8);
    assert(AT(After<Referring>, d) == 9);
    assert(AT(After<Holding>, d) == 9 && AT(After<Derived>, d) == 5 && AT(After<After<Pod>>, d) == 9);

    assert(sizeof(AlsoEmpty) == 1 && sizeof(NoRoom) == 4 && BASE(NoRoom, Other) == 0 && sizeof(After<Wide>) == 16);
    assert(AT(Clash, e) == 1 && sizeof(Clash) == 3 && AT(DeepClash, d) == 4);
    assert(BASE(Twice, Derived) == 4 && AT(Twice, e) == 9);
    assert(BASE(Late, AlsoEmpty) == 5 && AT(Late, e) == 5 && sizeof(Late) == 8);
    assert(BASE(Aligned, Wide) == 0 && AT(Aligned, e) == 8 && sizeof(Aligned) == 16 && alignof(Aligned) == 16);
    assert(BASE(Several, Pod) == 8 && BASE(Several, Destroyed) == 16 && AT(Several, s) == 22);

    // Assigning a base leaves what lies in its padding.
    After<Made> small;
    After<Large> large, source;
    Made made;
    made.i = made.c = source.c = source.d = one, small.d = large.d = 7;
    (Made&)small = made, (Large&)large = source;
    assert(small.c == 1 && small.d == 7 && large.c == 1 && large.d == 7);
}
