// Every thread runs the same function. Its indices are all that tell it from the others.
#include <stdio.h>

__global__ void hello(int *ids) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    printf("I am thread %d of block %d, so my id is %d\n", threadIdx.x, blockIdx.x, id);
    ids[id] = id;
}
