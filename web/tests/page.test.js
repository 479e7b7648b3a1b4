// The built page, as a visitor uses it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { GALLERY, SCREENSHOTS } from './support/paths.js';
import { BASE, assertClose, floatsOf, visit } from './support/site.js';

const ROW_SUMS = floatsOf(readFileSync(path.join(GALLERY, 'row-sum/sums.expected.npy')));

const SQUARES = `.version 8.0
.target sm_50
.address_size 64
.visible .entry squares(.param .u64 out)
{
    .reg .u32 %i, %square;
    .reg .u64 %out, %offset;
    ld.param.u64 %out, [out];
    mov.u32 %i, %tid.x;
    mul.lo.u32 %square, %i, %i;
    mul.wide.u32 %offset, %i, 4;
    add.u64 %out, %out, %offset;
    st.global.u32 [%out], %square;
}`;
const firstValues = (state) => Object.values(state.buffers ?? {})[0]?.values.slice(0, 5);
const hasSquares = (state) => String(firstValues(state)) === '0,1,4,9,16';

async function runRowSum(playground) {
  await playground.result((state) => state.entry === 'row-sum');
  await playground.click('Reset');
  await playground.until((state) => !state.busy && state.buffers.sums.values.every((sum) => sum === 0));
  await playground.click('Run');
  const state = await playground.result((state) => state.buffers.sums.values[0] !== 0);
  assertClose(state.buffers.sums.values, ROW_SUMS, 0.001);
  return state;
}

test('the first load shows a result with no click, within 3 MB of gzip', async (t) => {
  // The service worker's copy of the gallery comes after the first load, and is not part of it.
  // A software GPU is far slower than the simulator at the first entry.
  const { server, open } = await visit(t, { serviceWorkers: 'block', webgpu: false });
  const playground = await open();
  const state = await playground.result();
  assert.deepEqual([state.error, state.mismatches], [null, []]);
  assert.ok(state.expectations > 0);
  assert.ok(await playground.page.isHidden('#status'));
  await playground.screenshot('first-load');

  assert.deepEqual(server.requests.filter((name) => !name.startsWith(BASE) || name.includes('/gallery/')), []);
  let bytes = 0;
  for (const name of server.requests) bytes += gzipSync(await server.read(name)).length;
  t.diagnostic(`${bytes} bytes of gzip in ${server.requests.length} requests`);
  assert.ok(bytes <= 3_000_000, `${bytes} bytes`);
});

test('Run computes the row sum through WebGPU', async (t) => {
  const playground = await (await visit(t)).open('#gallery=row-sum');
  const state = await runRowSum(playground);
  assert.deepEqual([state.engine, state.fallback], ['gpu', null]);
  await playground.screenshot('row-sum');
});

test('after its device is lost, the page runs the same edits on a new one', async (t) => {
  const playground = await (await visit(t)).open('#gallery=saxpy');
  await playground.result();
  const [worker] = playground.page.workers();
  await worker.evaluate(`{
    const create = GPUDevice.prototype.createCommandEncoder;
    self.devices = new Set();
    GPUDevice.prototype.createCommandEncoder = function (...how) {
      devices.add(this);
      return create.apply(this, how);
    };
  } 0`);
  await playground.paste(SQUARES);
  await playground.result(hasSquares);
  await worker.evaluate('Promise.all([...devices].map((it) => (it.destroy(), it.lost))).then(() => {})');
  await playground.click('Reset');
  await playground.until((state) => !state.busy && !hasSquares(state));
  await playground.click('Run');
  const state = await playground.result(hasSquares);
  assert.deepEqual([state.engine, state.fallback, state.error], ['gpu', null, null]);
  assert.equal(await worker.evaluate('devices.size'), 2);
});

test('a step whose buffers were lost with the device is done on the simulator', async (t) => {
  const playground = await (await visit(t)).open('#gallery=saxpy');
  await playground.result();
  const [worker] = playground.page.workers();
  await worker.evaluate(`{
    const create = GPUDevice.prototype.createCommandEncoder;
    GPUDevice.prototype.createCommandEncoder = function (...how) {
      // Between the two launches, when only the device has what the first one wrote.
      if (self.dispatches > 0) this.destroy();
      return create.apply(this, how);
    };
    const dispatch = GPUComputePassEncoder.prototype.dispatchWorkgroups;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...how) {
      self.dispatches += 1;
      return dispatch.apply(this, how);
    };
  } 0`);
  const launch = "{ kernel = 'count', grid = [1], block = [1], args = ['x'] }";
  await playground.paste(`format = 1
    cuda_text = '__global__ void count(int *x) { *x += 1; }'
    buffers.x = { type = 'i32', shape = [1] }
    launches = [${launch}, ${launch}]`);
  assert.equal((await playground.result((state) => state.buffers.x.values[0] === 2)).engine, 'gpu');
  await worker.evaluate('self.dispatches = 0');
  await playground.click('Step');
  const state = await playground.result((state) => state.step === 2 || state.error);
  assert.deepEqual([state.error, state.buffers.x.values, state.engine], [null, [4], 'sim']);
  assert.match(state.fallback, /lost/);
});

test('without WebGPU the simulator computes the row sum, and the page says so', async (t) => {
  const playground = await (await visit(t, { webgpu: false, colorScheme: 'dark' })).open('#gallery=row-sum');
  const state = await runRowSum(playground);
  assert.equal(state.engine, 'sim');
  assert.ok(Object.keys(state.widgets).some((text) => /Ran on the simulator.*WebGPU/.test(text)));
  await playground.screenshot('no-webgpu');
});

test('pasted PTX runs, and survives a reload', async (t) => {
  const playground = await (await visit(t)).open('#gallery=saxpy');
  await playground.result();
  await playground.paste(SQUARES);
  const { name } = await playground.result(hasSquares);
  await playground.screenshot('pasted');
  await playground.reload();
  assert.equal((await playground.result(hasSquares)).name, name);
});

test('a shared link opens for someone else, and waits for their click', async (t) => {
  const author = await visit(t);
  const playground = await author.open('#gallery=saxpy');
  await playground.result();
  await playground.paste(SQUARES);
  await playground.result(hasSquares);
  await playground.click('Share');
  await playground.click('Copy the link');
  await playground.until((state) => 'The link is copied.' in state.widgets);
  const link = await playground.page.evaluate(() => navigator.clipboard.readText());
  assert.ok(link.startsWith(`${author.url}#v1=`), link);
  await playground.screenshot('share');

  const opened = await (await visit(t)).open(link);
  assert.equal((await opened.until((state) => state.held && !state.busy)).engine, null);
  await opened.click('Run');
  assert.equal((await opened.result(hasSquares)).engine, 'gpu');
});

test('a damaged link says so, and a changed address is followed', async (t) => {
  const { url, open } = await visit(t, { webgpu: false });
  const playground = await open('#v1=eJyrVspTslJKzs8rKcrP');
  await playground.until((state) => state.dialog === 'This link cannot be opened');
  await playground.click('Close');
  await playground.page.goto(`${url}#gallery=hello`);
  assert.ok((await playground.result((state) => state.entry === 'hello')).printed.length > 0);
});

test('a work saved as a launch file opens again', async (t) => {
  const playground = await (await visit(t)).open('#gallery=saxpy');
  const before = await playground.result((state) => state.entry === 'saxpy');
  const download = playground.page.waitForEvent('download');
  await playground.click('Menu');
  await playground.click('Save as a launch file');
  const name = (await download).suggestedFilename();
  assert.match(name, /\.toml$/);

  const other = await (await visit(t)).open('#gallery=hello');
  await other.result();
  const chooser = other.page.waitForEvent('filechooser');
  await other.click('Open a file…');
  await (await chooser).setFiles({ name, mimeType: 'text/plain', buffer: readFileSync(await (await download).path()) });
  assert.deepEqual((await other.result((state) => state.entry === null)).buffers, before.buffers);
});

test('the page shows that it is loading, and says so if it cannot', async (t) => {
  const { context, problems, url } = await visit(t);
  const page = await context.newPage();
  const held = new Promise((resolve) => page.route('**/playground-*.lzma', resolve));
  await page.goto(url, { waitUntil: 'commit' });
  await page.getByText('Loading the playground').waitFor();
  await page.screenshot({ path: path.join(SCREENSHOTS, 'loading.png') });
  await page.route('**/*.lzma', (route) => route.abort());
  await (await held).abort();
  await page.getByText('could not be loaded').waitFor();
  problems.length = 0;
});

test('the page says so if it cannot draw', async (t) => {
  const { context, url } = await visit(t, { webgl: false });
  const page = await context.newPage();
  await page.goto(url);
  await page.getByText('draws with WebGL').waitFor();
  await page.screenshot({ path: path.join(SCREENSHOTS, 'no-webgl.png') });
});

test('the cases that test a device are fetched only when asked for', async (t) => {
  const { server, open } = await visit(t, { webgpu: false });
  const playground = await open('');
  await playground.result();
  await playground.click('Menu');
  await playground.click('Test this device…');
  await playground.until((state) => '0 of 30 passed' in state.widgets);
  assert.ok(server.requests.some((name) => name.endsWith('device_cases.json')));
});
