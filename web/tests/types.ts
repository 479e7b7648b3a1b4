// What a TypeScript user of the module can and cannot write. tsc checks this; nothing runs it.
import { PtxplayError, run, translate } from '../package/index.js';

const launches = [{ kernel: 'k', grid: [1], block: [32], args: [3, { f32: 2 }, 'x', [{ i64: 1n }, 'h']] }];
const { buffers } = await run({
  ptx: '',
  buffers: { x: new Float32Array(4), h: { data: new Uint16Array(4), type: 'f16' } },
  launches,
});
export const floats: Float32Array = buffers.x;
export const halves: Uint16Array = buffers.h;
export const wgsl: string = (await translate('', { block: [16, 16] })).wgsl;
export const lineOf = (error: unknown): number | undefined => (error instanceof PtxplayError ? error.line : undefined);

// @ts-expect-error There is no such buffer.
buffers.y;
// @ts-expect-error There is no such engine.
await run('', { engine: 'cpu' });
// @ts-expect-error A buffer is a typed array.
await run({ ptx: '', buffers: { x: [1, 2] }, launches });
