// With a bundler, this is `from 'ptxplay'`.
import { run, translate } from './index.js';

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

const ptx = element('ptx').textContent;
const x = new Float32Array([1, 2, 3, 4, 5, 6]);
const y = new Float32Array([10, 20, 30, 40, 50, 60]);

async function show() {
  const a = element('a').valueAsNumber;
  try {
    const { buffers, device } = await run({
      ptx,
      buffers: { x, y },
      launches: [{ kernel: 'saxpy', grid: [1], block: [32], args: [x.length, a, 'x', 'y'] }],
    });
    if (a !== element('a').valueAsNumber) return;
    element('result').textContent = `a = ${a}\ny = ${buffers.y.join(', ')}`;
    element('device').textContent = `Computed on ${device}.`;
  } catch (error) {
    element('result').textContent = String(error);
  }
}

element('a').addEventListener('input', show);
await show();
element('wgsl').textContent = (await translate(ptx, { block: [32], checked: false })).wgsl;
