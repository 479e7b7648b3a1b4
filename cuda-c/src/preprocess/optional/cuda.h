// What <cuda.h> gives device code.
#define CUDA_VERSION 12090
