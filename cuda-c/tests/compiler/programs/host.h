// Lets g++ compile a program of this folder, to check what it asserts.
#include <assert.h>
#include <utility>
#include <stdio.h>
#define __global__
#define __device__
#define __noinline__

void test(int one);
int main() { setbuf(stdout, nullptr); test(1); }
