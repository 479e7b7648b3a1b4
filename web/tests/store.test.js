// site/store.js alone, in tabs that write faster than anyone types.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, test } from 'node:test';
import { launch } from './support/browser.js';
import { ROOT } from './support/paths.js';
import { serve } from './support/server.js';

const browser = await launch({ webgpu: false, webgl: false });
const server = await serve({ '/': path.join(ROOT, 'web/site') });
server.files.set('/index.html', '<script src="store.js"></script>');
after(() => browser.close().finally(server.close));

/** Gives a function that opens a tab of one new visitor. */
async function newVisitor(t) {
  const context = await browser.newContext();
  context.setDefaultTimeout(300_000);
  t.after(() => context.close());
  return async () => {
    const page = await context.newPage();
    await page.goto(server.origin);
    await page.evaluate(() => window.ptxplayStore.ready);
    return page;
  };
}

const contents = (page) =>
  page.evaluate(() => Object.fromEntries(window.ptxplayStore.keys().map((key) => [key, window.ptxplayStore.read(key)])));

/** Saves the work `id` again and again, each time in place of the last. */
const saveOften = (page, id, times) =>
  page.evaluate(
    async ([id, times]) => {
      const key = (save) => `work-${id}-${save}`;
      for (let save = 1; save <= times; save++) {
        if (save > 1 && !window.ptxplayStore.contains(key(save - 1))) throw new Error(`${key(save - 1)} is missing`);
        window.ptxplayStore.write(key(save), `${id} ${save}`, save > 1 ? key(save - 1) : undefined);
        await new Promise((resolve) => setTimeout(resolve, save % 7));
      }
    },
    [id, times],
  );

test('tabs that save at once, and close at once, leave the last save of each work and no other', async (t) => {
  const open = await newVisitor(t);
  const [watcher, ...tabs] = await Promise.all([open(), open(), open(), open()]);
  await Promise.all(tabs.map((tab, id) => saveOften(tab, id, 60).then(() => tab.close())));
  const expected = { 'work-0-60': '0 60', 'work-1-60': '1 60', 'work-2-60': '2 60' };
  await watcher.waitForFunction((keys) => keys.every(window.ptxplayStore.contains), Object.keys(expected), { polling: 100 });
  assert.deepEqual(await contents(await open()), expected);
});

test('a work that is too large for localStorage is stored, replaced and deleted', async (t) => {
  const open = await newVisitor(t);
  const page = await open();
  const size = 12 << 20;
  await page.evaluate((size) => {
    window.ptxplayStore.write('work-a-1', 'small');
    window.ptxplayStore.write('work-a-2', 'x'.repeat(size), 'work-a-1');
    window.ptxplayStore.write('work-a-3', 'y'.repeat(size), 'work-a-2');
  }, size);
  await page.waitForFunction(() => !window.ptxplayStore.isPending('work-a-3'), null, { polling: 100 });
  const other = await open();
  const sizes = await other.evaluate(() => window.ptxplayStore.keys().map((key) => [key, window.ptxplayStore.read(key).length]));
  assert.deepEqual(sizes, [['work-a-3', size]]);
  await other.evaluate(() => window.ptxplayStore.remove('work-a-3'));
  await page.waitForFunction(() => window.ptxplayStore.keys().length === 0, null, { polling: 100 });
});
