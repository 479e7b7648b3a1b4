/**
 * A CUDA kernel of `lines` lines that takes a while to compile, and what it writes for each thread.
 * @param {number} lines
 */
export function longKernel(lines) {
  const steps = Array.from({ length: lines - 4 }, (_, i) => ({ factor: 2 * i + 3, shift: (i % 13) + 1 }));
  const source = [
    '__global__ void mix(unsigned *out) {',
    '  unsigned x = threadIdx.x;',
    ...steps.map(({ factor, shift }, i) => `  x = x * ${factor}u + (x >> ${shift}) + ${i}u;`),
    '  out[threadIdx.x] = x;',
    '}',
  ].join('\n');
  /** @param {number} thread */
  const result = (thread) => steps.reduce((x, { factor, shift }, i) => (Math.imul(x, factor) + (x >>> shift) + i) >>> 0, thread);
  return { source, result };
}
