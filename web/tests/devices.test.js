// The page on users' devices, whose behaviour is injected into Chromium. docs/device.md lists them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Playground } from './support/playground.js';
import { visit } from './support/site.js';

/**
 * Opens saxpy with a script that runs before the session's worker starts.
 * @param {import('node:test').TestContext} t
 * @param {() => void} inject
 */
async function openOn(t, inject) {
  const { server, context, url } = await visit(t, { serviceWorkers: 'block' });
  await context.route('**/session-*.js', async (route) => {
    const script = await server.read(decodeURIComponent(new URL(route.request().url()).pathname));
    await route.fulfill({ body: `(${inject})();\n${script}` });
  });
  const playground = await Playground.open(context, `${url}#gallery=saxpy`);
  const state = await playground.result();
  /** @param {string} expression */
  const inWorker = (expression) => playground.page.workers().at(-1).evaluate(expression);
  return { playground, state, inWorker };
}

/**
 * A launch file with one launch of `k(unsigned *out)`.
 * @param {string} body
 * @param {number} blocks
 */
const launchFile = (body, blocks) => `format = 1
cuda_text = "__global__ void k(unsigned *out) { ${body} }"
buffers.out = { type = "u32", shape = [2] }
launches = [{ kernel = "k", grid = [${blocks}], block = [128], args = ["out"] }]`;

test('a browser that knows fewer limits, and has no adapter info, opens the GPU', async (t) => {
  const { state } = await openOn(t, () => {
    for (const name of Object.keys(GPUSupportedLimits.prototype)) {
      if (/In(Vertex|Fragment)Stage|PlusVertex/.test(name)) delete GPUSupportedLimits.prototype[name];
    }
    delete GPUAdapter.prototype.info;
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      const unknown = Object.keys(descriptor.requiredLimits).find((name) => !(name in this.limits));
      if (unknown) throw new DOMException(`The limit "${unknown}" is not recognized.`, 'OperationError');
      return requestDevice.call(this, descriptor);
    };
  });
  assert.deepEqual([state.engine, state.mismatches], ['gpu', []]);
});

test('slices grow where there are no timestamps and every read waits for a timer', async (t) => {
  const { playground, inWorker } = await openOn(t, () => {
    Object.defineProperty(GPUAdapter.prototype, 'features', { get: () => new Set() });
    const { mapAsync } = GPUBuffer.prototype;
    GPUBuffer.prototype.mapAsync = async function (...range) {
      await Promise.all([mapAsync.apply(this, range), new Promise((resolve) => setTimeout(resolve, 100))]);
    };
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
    globalThis.largest = 0;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function (x, y, z) {
      globalThis.largest = Math.max(globalThis.largest, x);
      dispatchWorkgroups.call(this, x, y, z);
    };
  });
  await inWorker('largest = 0');
  await playground.paste(launchFile('if (threadIdx.x == 0) atomicAdd(out, 1);', 4000));
  const state = await playground.result(({ buffers }) => buffers?.out);
  assert.deepEqual([state.engine, state.buffers.out.values[0]], ['gpu', 4000]);
  // The first slice has 64 workgroups.
  assert.ok((await inWorker('largest')) > 128);

  await playground.paste(launchFile('out[1] = 7;', 1));
  const { widgets } = await playground.result(({ buffers }) => buffers?.out?.values[1] === 7);
  await playground.screenshot('coarse-clock');
  assert.ok(Object.keys(widgets).some((label) => /^under [\d.]+ m?s on this device/.test(label)));
});

test('a block that a slow device cannot finish under its watchdog goes to the simulator', async (t) => {
  const { playground } = await openOn(t, () => {
    // The worker's clock runs so fast that every slice seems to take seconds.
    Object.defineProperty(GPUAdapter.prototype, 'features', { get: () => new Set() });
    const [now, { submit }] = [performance.now.bind(performance), GPUQueue.prototype];
    let skipped = 0;
    performance.now = () => now() + skipped;
    GPUQueue.prototype.submit = function (commands) {
      skipped += 1000;
      submit.call(this, commands);
    };
  });
  await playground.paste(launchFile('if (threadIdx.x == 0) for (int i = 0; i < 1000000; i++) out[i % 2] += out[1] < 7;', 1));
  const state = await playground.result(({ buffers }) => buffers?.out);
  assert.deepEqual([state.engine, state.error], ['sim', null]);
  assert.match(state.fallback, /might reset the GPU/);
});

test('the page says when it has lost WebGL, and then goes on with the same work', async (t) => {
  const playground = await (await visit(t, { webgpu: false })).open('#gallery=edges');
  const { page } = playground;
  await playground.result();
  await playground.click('CUDA code');
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText('#error kept');
  const isEdited = (state) => state.cuda_marked[0]?.[1].includes('kept');
  const { widgets } = await playground.result(isEdited);
  const [x, y, width, height] = Object.entries(widgets).find(([label]) => /^(Image|Heat map) of/.test(label))[1];
  const picture = () => page.screenshot({ clip: { x, y, width, height } });
  const before = await picture();

  await page.evaluate('window.losing = playground.getContext("webgl2").getExtension("WEBGL_lose_context")');
  for (let turn = 0; turn < 2; turn++) {
    await page.evaluate('losing.loseContext()');
    await page.getByText('has reset its graphics').waitFor();
    await playground.screenshot('webgl-lost');
    await page.evaluate('losing.restoreContext()');
    await page.locator('#status').waitFor({ state: 'hidden' });
  }
  await playground.click('CUDA code');
  await playground.screenshot('webgl-restored');
  assert.ok(before.equals(await picture()));
  await page.keyboard.press('ControlOrMeta+Z');
  await playground.result((state) => !isEdited(state) && !state.stale);
});

test("a phone's keyboard corrects the word that was typed", async (t) => {
  const playground = await (await visit(t, { webgpu: false })).open('#gallery=saxpy');
  const { page } = playground;
  await playground.result();
  await playground.click('CUDA code');
  await page.keyboard.press('ControlOrMeta+End');
  await page.locator('input:focus').waitFor({ state: 'attached' });
  /** @type {(inputType: string, value: string) => Promise<void>} */
  const change = (inputType, value) =>
    page.locator('input:focus').evaluate((input, event) => {
      input.value = event.value;
      input.dispatchEvent(new InputEvent('input', { inputType: event.inputType }));
    }, { inputType, value });
  await change('insertText', '#error teh');
  await change('insertReplacementText', '#error the end');
  const state = await playground.result(({ cuda_marked }) => cuda_marked[0]?.[1].includes('end'));
  assert.equal(state.cuda_marked[0][1], '#error the end.');
});
