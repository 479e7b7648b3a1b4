// Runs the launch and shows the start of each buffer. Replace this with your own page.
import { manifest, run } from './run.js';

const SHOWN = 12;

/** @param {string} selector @param {string} text */
function show(selector, text) {
  document.querySelector(selector)?.replaceChildren(text);
}

/** @param {string} selector @param {string} tag @param {string} text */
function append(selector, tag, text) {
  const element = document.createElement(tag);
  element.textContent = text;
  document.querySelector(selector)?.append(element);
}

show('h1', [...new Set(manifest.launches.map((launch) => launch.kernel))].join(', '));
show('#about', manifest.about ?? '');
manifest.notes.forEach((note) => append('#notes', 'li', note));
show('#status', 'Running…');
try {
  const results = await run();
  for (const { name, type, shape } of manifest.buffers) {
    const values = type && results.get(name);
    if (!values) continue;
    const digits = (/** @type {number | bigint} */ x) => (type === 'f32' ? +Number(x).toPrecision(7) : x);
    const start = [...values.slice(0, SHOWN)].map(digits).join(', ');
    append('#buffers', 'dt', `${name}: ${type}[${shape}]${type.endsWith('f16') ? ', as bits' : ''}`);
    append('#buffers', 'dd', values.length > SHOWN ? `${start}, …` : start);
  }
  show('#status', 'Computed through WebGPU.');
} catch (error) {
  show('#status', String(error));
}
