// Arithmetic at a precision that is chosen at launch.
//
// The PTX type .vf32 comes from a research simulator. CUDA has no name for it, so each operation
// is a line of inline PTX: %0 is the result, and %1 and %2 are the operands.

__global__ void kAdd(float *a, float *b, int n) {
    int i = blockIdx.x;
    if (i < n) asm("add.vf32 %0, %1, %2;" : "=f"(a[i]) : "f"(b[i]), "f"(a[i]));
}

__global__ void kSubtract(float *a, float *b, int n) {
    int i = blockIdx.x;
    if (i < n) asm("sub.vf32 %0, %1, %2;" : "=f"(a[i]) : "f"(a[i]), "f"(b[i]));
}

__global__ void kScale(float *a, float factor, int n) {
    int i = blockIdx.x;
    if (i < n) asm("mul.vf32 %0, %1, %2;" : "=f"(a[i]) : "f"(a[i]), "f"(factor));
}
