// Folders from `ptxplay export`, served as plain files.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { launch } from './support/browser.js';
import { COMMAND, GALLERY, SCREENSHOTS } from './support/paths.js';
import { serve } from './support/server.js';

const site = mkdtempSync(path.join(tmpdir(), 'ptxplay-'));
const server = await serve({ '/exported/': site });
const browser = await launch();
after(async () => {
  await browser.close();
  await server.close();
  rmSync(site, { recursive: true });
});

let folders = 0;
async function open(t, ...args) {
  const folder = String(folders++);
  execFileSync(COMMAND, ['export', ...args, '--out', path.join(site, folder)]);
  const page = await browser.newPage();
  t.after(() => page.close());
  page.setDefaultTimeout(120_000);
  await page.goto(`${server.origin}/exported/${folder}/index.html`);
  await page.locator('#status', { hasNotText: /Loading|Running/ }).waitFor();
  return page;
}

function recorded(entry, name, Type) {
  const file = readFileSync(path.join(GALLERY, entry, `${name}.expected.npy`));
  return new Type(Uint8Array.from(file.subarray(10 + file.readUInt16LE(8))).buffer);
}

for (const [entry, name, Type, tolerance, ...flags] of [
  ['row-sum', 'sums', Float32Array, { atol: 0.001 }],
  ['gemm-1x1', 'c', Float32Array, {}],
  ['edges', 'output', Uint8Array, {}],
  ['edges', 'output', Uint8Array, {}, '--force', 'heap,spill'],
]) {
  test(`${[entry, ...flags].join(' ')} gives the recorded ${name}`, async (t) => {
    const page = await open(t, entry, ...flags);
    assert.equal(await page.textContent('#status'), 'Computed through WebGPU.');
    await page.screenshot({ path: path.join(SCREENSHOTS, `export-${entry}.png`) });
    const got = await page.evaluate(async (name) => {
      const { run } = await import('./run.js');
      return [...(await run()).get(name)];
    }, name);
    const want = recorded(entry, name, Type);
    const { atol = 0, rtol = 0 } = tolerance;
    assert.equal(got.length, want.length);
    assert.equal(got.findIndex((x, i) => !(Math.abs(x - want[i]) <= atol + rtol * Math.abs(want[i]))), -1);
  });
}

test('a fault is reported, and no values are shown', async (t) => {
  const page = await open(t, 'missing-bounds-check');
  assert.match(await page.textContent('#status'), /faulted/);
  assert.equal(await page.textContent('#buffers'), '');
});

test('names stay text, and a page can give its own input', async (t) => {
  const file = path.join(site, 'launch.toml');
  const name = '../<img src=x>';
  writeFileSync(file, `format = 1
    about = "</p><script>alert(1)</script>"
    ptx = ${JSON.stringify(path.join(GALLERY, 'vector-add/kernel.ptx'))}
    buffers."${name}" = { type = "f32", values = [1, 2] }
    buffers.b = { type = "f32", values = [10, 20] }
    launches = [{ kernel = "kAdd", grid = [2], block = [1], repeat = 2, args = ["${name}", "b", 2] }]`);
  const page = await open(t, file);
  assert.equal(await page.textContent('#about'), '</p><script>alert(1)</script>');
  assert.deepEqual(await page.locator('dt, dd').allTextContents(), [`${name}: f32[2]`, '21, 42', 'b: f32[2]', '10, 20']);
  const sums = await page.evaluate(async (name) => {
    const { run } = await import('./run.js');
    return [...(await run({ b: new Float32Array([0.5, -1]) })).get(name)];
  }, name);
  assert.deepEqual(sums, [2, 0]);
});

test('an input that is no buffer, or not of its type and length, is refused', async (t) => {
  const page = await open(t, 'edges');
  const messages = await page.evaluate(async () => {
    const { run } = await import('./run.js');
    const wrong = [{ radius: 5 }, { input: 5 }, { input: new Float32Array(192 * 64) }, new Map([['input', new Uint8Array(3)]])];
    return Promise.all(wrong.map((inputs) => run(inputs).then(() => 'it ran', String)));
  });
  const causes = [/no buffer "radius".*input, output/, /not a Number/, /takes a Uint8Array, not a Float32Array/, /49152 bytes, not 3/];
  causes.forEach((cause, index) => assert.match(messages[index], cause));
});

test('a set-up launch does not paint over an input', async (t) => {
  const page = await open(t, 'convolution');
  const values = await page.evaluate(async () => {
    const { run } = await import('./run.js');
    return [...new Set((await run({ input: new Uint8ClampedArray(192 * 256).fill(77) })).get('output'))];
  });
  assert.deepEqual(values, [77]);
});

test('floats are right where fma rounds twice and subnormals flush', async (t) => {
  const file = path.join(site, 'floats.toml');
  writeFileSync(file, `format = 1
    cuda_text = """__global__ void k(float *o, float angle, float power) {
      o[0] = sinf(angle); o[1] = logf(expf(power)); o[2] = angle / 7; }"""
    buffers.o = { type = "f32", shape = [3] }
    launches = [{ kernel = "k", grid = [1], block = [1], args = ["o", 4614.9985, -90.0] }]`);
  const page = await open(t, file);
  const [sine, power, quotient] = await page.evaluate(async () => [...(await (await import('./run.js')).run()).get('o')]);
  const angle = Math.fround(4614.9985);
  assert.ok(Math.abs(sine / Math.sin(angle) - 1) < 3e-7, `${sine}`);
  assert.ok(Math.abs(power + 90) < 1e-4, `${power}`);
  assert.equal(quotient, Math.fround(angle / 7));
});

test('where fma rounds once, quick WGSL runs until it meets a tiny float', async (t) => {
  const file = path.join(site, 'halving.toml');
  writeFileSync(file, `format = 1
    cuda_text = "__global__ void k(float *x, int n) { float v = *x; while (n--) v *= 0.5f; *x = v; }"
    buffers.x = { type = "f32", values = [0] }
    launches = [{ kernel = "k", grid = [1], block = [1], args = ["x", 130] }]`);
  const page = await open(t, file);
  // This browser's fma rounds twice, so its probe is given the other answer.
  await page.route('**/fma.probe.wgsl', async (route) => {
    const text = await (await route.fetch()).text();
    await route.fulfill({ body: text.replace(/= fma\(.*\);/, '= 0x1p-24f;') });
  });
  const loaded = [];
  page.on('request', (request) => loaded.push(path.basename(request.url())));
  const halve = (x) => page.evaluate(async (x) => (await (await import('./run.js')).run({ x: new Float32Array([x]) })).get('x')[0], x);
  assert.equal(await halve(2 ** 120), 2 ** -10);
  assert.deepEqual(loaded.splice(0), ['fma.probe.wgsl', 'k.quick.wgsl']);
  assert.equal(await halve(1), 2 ** -130);
  assert.deepEqual(loaded, ['fma.probe.wgsl', 'k.quick.wgsl', 'k.wgsl']);
});
