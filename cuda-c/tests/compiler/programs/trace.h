// A record of what ran: a capital letter for an object made, a small one for one destroyed.
#pragma once

__device__ char trace[200];
__device__ int traced;

__device__ void put(char c) { trace[traced++] = c; }

// Whether the record is `expected`. It then starts anew.
__device__ __noinline__ bool was(const char* expected) {
    trace[traced] = 0;
    traced = 0;
    for (int i = 0; trace[i] == expected[i]; i++)
        if (!trace[i]) return true;
    printf("%s, not %s\n", trace, expected);
    return false;
}

// `+` is a copy, `>` a move, `=` and `<` their assignments, and `_` the end of what was moved from.
struct Loud {
    char name;
    __device__ Loud(char c = 'd') : name(c) { put(c - 32); }
    __device__ Loud(const Loud& other) : name(other.name) { put('+'); }
    __device__ Loud(Loud&& other) : name(other.name) { other.name = '_'; put('>'); }
    __device__ Loud& operator=(const Loud& other) { name = other.name; put('='); return *this; }
    __device__ Loud& operator=(Loud&& other) { name = other.name; other.name = '_'; put('<'); return *this; }
    __device__ ~Loud() { put(name); }
    __device__ explicit operator bool() const { return name != 'z'; }
    __device__ int get() const { put('.'); return name; }
};
