// The session's Web Worker, on the built page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { longKernel } from './support/long-kernel.js';
import { Playground } from './support/playground.js';
import { visit } from './support/site.js';

const FILL = '__global__ void fill(int *out) { out[threadIdx.x] = 7; }';
const isFilled = (state) => state.buffers?.out?.values[0] === 7;

test('the page draws before the session has come, and then runs in one worker', async (t) => {
  const { context, url } = await visit(t, { webgpu: false, serviceWorkers: 'block' });
  const held = new Promise((resolve) => context.route('**/session-*.lzma', resolve));
  const playground = await Playground.open(context, `${url}#gallery=saxpy`);
  await playground.until((state) => 'Gallery' in state.widgets && state.busy);
  await (await held).continue();
  assert.deepEqual((await playground.result()).mismatches, []);
  assert.equal(playground.page.workers().length, 1);
  assert.equal(await playground.page.evaluate('crossOriginIsolated'), false);
});

test('Stop ends a compile, and the next worker needs no network', async (t) => {
  const { server, open } = await visit(t, { webgpu: false, serviceWorkers: 'block' });
  const playground = await open('#gallery=saxpy');
  await playground.result();
  server.close();
  // Whatever the machine's speed, this worker takes no message once the compile has begun.
  const [first] = playground.page.workers();
  await first.evaluate(`{
    const receive = onmessage;
    let long = 0;
    onmessage = (message) => {
      if (message.data.length > 50_000 && ++long === 2) for (;;);
      receive(message);
    };
  }`);
  const kernel = longKernel(2000);
  await playground.paste(kernel.source);
  await playground.until((state) => state.compiling);
  await playground.screenshot('compiling');
  const closed = new Promise((resolve) => first.on('close', resolve));
  await playground.click('Stop');
  await playground.until((state) => state.held && !state.busy);
  await closed;
  await playground.screenshot('stopped');

  await playground.click('Run');
  assert.equal((await playground.result()).buffers.out.values[1], kernel.result(1));
});

test('a worker that crashes loses no work, and Run starts another', async (t) => {
  const playground = await (await visit(t, { webgpu: false })).open('#gallery=saxpy');
  await playground.result();
  await playground.paste(FILL);
  await playground.result(isFilled);
  await playground.page.workers()[0].evaluate('onmessage = () => { throw new Error("on purpose"); }; 0');
  await playground.click('Reset');
  await playground.until((state) => !state.busy && !isFilled(state));
  await playground.click('Run');
  await playground.until((state) => Object.keys(state.widgets).some((text) => /Your work is intact.*on purpose/.test(text)));
  await playground.screenshot('worker-crashed');
  await playground.click('Run');
  await playground.result(isFilled);
});

test('the page says so if the session cannot be loaded, and tries again when asked', async (t) => {
  const { context, url } = await visit(t, { webgpu: false, serviceWorkers: 'block' });
  await context.route('**/session-*.lzma', (route) => route.abort());
  const playground = await Playground.open(context, `${url}#gallery=saxpy`);
  await playground.until((state) => Object.keys(state.widgets).some((text) => text.includes('could not be loaded')));
  await playground.screenshot('no-session');
  await playground.click('Close');
  await context.unrouteAll();
  await playground.paste(FILL);
  await playground.result(isFilled);
});
