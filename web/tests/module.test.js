// The npm package, installed from its archive as a user would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launch } from './support/browser.js';
import { GALLERY, PACKAGE, SCREENSHOTS } from './support/paths.js';
import { serve } from './support/server.js';

const project = mkdtempSync(path.join(tmpdir(), 'ptxplay-'));
after(() => rmSync(project, { recursive: true }));
const archive = path.join(PACKAGE, readdirSync(PACKAGE).find((name) => name.endsWith('.tgz')));
writeFileSync(path.join(project, 'package.json'), '{ "type": "module" }');
writeFileSync(path.join(project, 'main.js'), "export * from 'ptxplay';");
execFileSync('npm', ['install', '--offline', archive], { cwd: project });

const galleryFile = (entry, name) => readFileSync(path.join(GALLERY, entry, name));
const example = readFileSync(path.join(project, 'node_modules/ptxplay/example.html'), 'utf8');
const SAXPY = example.slice(example.indexOf('.version'), example.indexOf('</script>'));
const saxpy = (args, x = new Float32Array([1, 2, 3]), ptx = SAXPY) => ({
  ptx,
  buffers: { x, y: new Float32Array([10, 20, 30]) },
  launches: [{ kernel: 'saxpy', grid: [1], block: [32], args }],
});

describe('in Chromium', () => {
  async function openExample(t, options) {
    const server = await serve({ '/some/page/': project });
    const browser = await launch(options);
    t.after(() => browser.close().then(server.close));
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(`${server.origin}/some/page/node_modules/ptxplay/example.html`);
    return page;
  }

  test('the example page computes on WebGPU and follows its slider', async (t) => {
    const page = await openExample(t);
    await page.getByText('y = 12, 24, 36, 48, 60, 72').waitFor();
    assert.doesNotMatch(await page.textContent('#device'), /simulator/i);
    await page.fill('#a', '-0.5');
    await page.getByText('y = 9.5, 19, 28.5, 38, 47.5, 57').waitFor();
    await page.click('summary');
    await page.getByText('@compute').waitFor();
    await page.screenshot({ path: path.join(SCREENSHOTS, 'module-example.png') });
  });

  test('the row sum takes and gives typed arrays on WebGPU', async (t) => {
    const page = await openExample(t);
    const ptx = galleryFile('row-sum', 'kernel.ptx').toString();
    const result = await page.evaluate(async (ptx) => {
      const { run } = await import('./index.js');
      const input = Float32Array.from({ length: 8 * 65536 }, (_, i) => (i >> 16) + (i % 4));
      const kernel = ptx.match(/\.entry (\w+)/)[1];
      const launches = [{ kernel, grid: [64], block: [128, 8], args: ['input', 'sums', 0] }];
      const { buffers, engine } = await run({ ptx, buffers: { input, sums: new Float32Array(8) }, launches });
      return { engine, kind: buffers.sums.constructor.name, sums: [...buffers.sums] };
    }, ptx);
    const sums = Array.from({ length: 8 }, (_, row) => 65536 * (row + 1.5));
    assert.deepEqual(result, { engine: 'gpu', kind: 'Float32Array', sums });
  });

  test('without WebGPU the example page uses the simulator, and `gpu` refuses', async (t) => {
    const page = await openExample(t, { webgpu: false });
    await page.getByText('y = 12, 24, 36, 48, 60, 72').waitFor();
    assert.match(await page.textContent('#device'), /simulator/i);
    const kind = await page.evaluate(async (ptx) => {
      const { run } = await import('./index.js');
      const launches = [{ kernel: 'saxpy', grid: [1], block: [1], args: [0, 0, 0, 0] }];
      return run({ ptx, launches }, { engine: 'gpu' }).catch((error) => error.kind);
    }, SAXPY);
    assert.equal(kind, 'unavailable');
  });
});

describe('in Node', async () => {
  const { compile, run, translate, PtxplayError } = await import(pathToFileURL(path.join(project, 'main.js')));

  test('a run leaves its inputs alone and says which engine ran', async () => {
    const job = saxpy([3, 2, 'x', 'y'], new Float32Array([9, 1, 2, 3, 9]).subarray(1, 4));
    const outcome = await run(job);
    assert.deepEqual(outcome.buffers, { x: new Float32Array([1, 2, 3]), y: new Float32Array([12, 24, 36]) });
    assert.deepEqual(job.buffers.y, new Float32Array([10, 20, 30]));
    assert.equal(outcome.engine, 'sim');
    assert.match(outcome.fallback, /WebGPU/);
  });

  test('numbers keep their value on the way in', async () => {
    for (const a of [0.1, -0, 1e30, 2 ** 60, Infinity, -Infinity, NaN]) {
      const { buffers } = await run(saxpy([1n, a, 'x', 'y']));
      assert.equal(buffers.y[0], Math.fround(Math.fround(a) + 10));
    }
  });

  test('a whole number is a float where the kernel uses an untyped parameter as one', async () => {
    const untyped = SAXPY.replaceAll(/\.param ?\.[fu]32/g, (words) => words.replace(/[fu]32/, 'b32'));
    assert.match(untyped, /\.param \.b32 a/);
    const { buffers } = await run(saxpy([3, 2, 'x', 'y'], undefined, untyped));
    assert.deepEqual(buffers.y, new Float32Array([12, 24, 36]));
  });

  test('every kind of array comes back as itself, under any name', async () => {
    const job = saxpy([0, 0, 'x', 'y']);
    const extra = {
      'a "b".\n': new Uint8ClampedArray([255]),
      wide: new BigInt64Array([-(2n ** 63n)]),
      double: new Float64Array([Math.PI]),
    };
    const described = { half: { data: new Uint16Array([0x3c00]), type: 'f16' }, zeros: { type: 'i16', shape: [2, 2] } };
    const { buffers } = await run({ ...job, buffers: { ...job.buffers, ...extra, ...described } });
    assert.deepEqual(buffers, { ...job.buffers, ...extra, half: described.half.data, zeros: new Int16Array(4) });
  });

  test('a launch file runs with its files, and is judged by its expectation', async () => {
    const names = readdirSync(path.join(GALLERY, 'saxpy'));
    const files = Object.fromEntries(names.map((name) => [name, galleryFile('saxpy', name)]));
    const text = files['launch.toml'].toString();
    assert.deepEqual((await run(text, { files })).mismatches, []);
    const wrong = await run(text.replace('[1000, 2.0,', '[1000, 3.0,'), { files });
    assert.equal(wrong.mismatches.length, 1);
  });

  test('a fault names its line', async () => {
    const line = SAXPY.split('\n').findIndex((text) => text.includes('%xi, [%x]')) + 1;
    await assert.rejects(run(saxpy([4, 2, 'x', 'y'])), (error) => {
      assert.ok(error instanceof PtxplayError);
      assert.deepEqual([error.kind, error.line, error.expected], ['fault', line, false]);
      return true;
    });
  });

  test('a signal stops a kernel that never ends', async () => {
    // It counts, or the simulator would see at once that it repeats itself.
    const ptx = '.version 8.0\n.target sm_50\n.address_size 64\n.entry spin() { .reg .u64 %n; again: add.u64 %n, %n, 1; bra again; }';
    const job = { ptx, launches: [{ kernel: 'spin', grid: [1], block: [1] }] };
    await assert.rejects(run(job, { loopBudget: 2 ** 32 - 1, signal: AbortSignal.timeout(50) }), { name: 'TimeoutError' });
  });

  test('bad input names its cause, and the module goes on working', async () => {
    const good = saxpy([3, 2, 'x', 'y']);
    const refusals = [
      [() => run(saxpy([3, 2, 'x'])), /4/],
      [() => run(saxpy([3, 2, 'x', 'z'])), /`z`/],
      [() => run(saxpy([3, 2, 'x', 'y'], [1, 2, 3])), /`x` must be a typed array/],
      [() => run(saxpy([3, 2, new Float32Array(3), 'y'])), /in `buffers`/],
      [() => run(saxpy([2.5, 2, 'x', 'y'])), /argument 0 of `saxpy` is 2.5/],
      [() => run(saxpy([3, null, 'x', 'y'])), /null/],
      [() => run(saxpy([3, 2, 'x', 'y'], { data: new Float32Array(3), type: 'i32' })), /does not hold i32/],
      [() => run(saxpy([3, 2, 'x', 'y'], { data: new Float32Array(3), shape: [2, 2] })), /shape/],
      [() => run({ ...good, launches: [{ ...good.launches[0], sharedBytes: 4 }] }), /sharedBytes.*shared_bytes/s],
      [() => run({ ...good, ptx: SAXPY.replace('fma.rn', 'fmx.rn') }), /fmx/],
      [() => run(good, { engin: 'sim' }), /engin/],
      [() => run({ ...good, radius: 5 }), /radius/],
      [() => run(saxpy([3, 2, 'x', 'y'], { data: new Float32Array(3), shap: [3] })), /shap/],
      [() => run(saxpy([3, 2, 'x', 'y'], { data: new Float32Array(3), value: 1 })), /both `data` and `value`/],
      [() => compile('', { define: ['N=4'] }), /define/],
      [() => run({}), /`ptx`/],
      [() => translate(SAXPY, { kernel: 'saxby' }), /saxby/],
      [() => translate(SAXPY, { block: [2048] }), /1024/],
    ];
    for (const [call, message] of refusals) await assert.rejects(call, { message });
    assert.equal((await run(good)).buffers.y[0], 12);
  });

  test('CUDA compiles to PTX that runs, and an error names its line', async () => {
    const cuda = galleryFile('saxpy', 'kernel.cu').toString();
    const { ptx, notes } = await compile(`${cuda}\nint main() {}`);
    assert.match(notes.join(), /host code/);
    assert.deepEqual((await run(saxpy([3, 2, 'x', 'y'], undefined, ptx))).buffers.y, new Float32Array([12, 24, 36]));
    await assert.rejects(compile(cuda.replace('a * x[i]', 'b * x[i]'), { file: 'mine.cu' }), { kind: 'input', line: 9, message: /mine\.cu:9/ });
  });

  test('a translation maps its lines to the PTX', async () => {
    const { wgsl, ptxLines } = await translate(SAXPY, { block: [64], checked: false });
    const store = SAXPY.split('\n').findIndex((text) => text.includes('st.global')) + 1;
    assert.match(wgsl.split('\n')[ptxLines.lastIndexOf(store)], /y\[.*\] = /);
  });
});
