// The page with no network, and across updates of the site.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { publishCourse } from './support/course.js';
import { BASE, visit } from './support/site.js';

const kept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');

/** Gives the site a new release, whose page has another title. */
async function publishUpdate(server) {
  const edit = async (name, from, to) => server.files.set(BASE + name, String(await server.read(BASE + name)).replace(from, to));
  await edit('index.html', '<title>ptxplay', '<title>updated');
  await edit('offline.js', /version: "/, '$&next');
}

/** Looks for a new worker, and gives the state that it ends in. */
const update = (page) =>
  page.evaluate(async () => {
    const { installing: worker } = await (await navigator.serviceWorker.ready).update();
    while (!['activated', 'redundant'].includes(worker.state)) {
      await new Promise((resolve) => worker.addEventListener('statechange', resolve));
    }
    return worker.state;
  });

test('after one visit the page and the whole gallery work offline', async (t) => {
  const { server, open } = await visit(t);
  const first = await open('#gallery=saxpy');
  await kept(first.page);
  await first.page.close();
  server.close();

  const state = await (await open('?any=query#gallery=scan')).result((state) => state.entry === 'scan');
  assert.deepEqual([state.error, state.mismatches], [null, []]);
  assert.ok(state.expectations > 0);
});

test("a teacher's launch file works offline once it has been opened", { timeout: 300_000 }, async (t) => {
  const { server, open } = await visit(t);
  publishCourse(server);
  const playground = await open('?open=week 1/list.txt');
  await playground.result((state) => state.name === 'Our saxpy');
  await kept(playground.page);
  for (const name of ['list.txt', 'saxpy.toml', 'kernel.ptx', 'data/x #1.csv']) {
    const url = `week 1/${name.replace('#', '%23')}`;
    while (!(await playground.page.evaluate(async (url) => Boolean(await caches.match(url)), url))) {
      await playground.page.waitForTimeout(100);
    }
  }
  server.close();

  await playground.reload();
  assert.deepEqual((await playground.result((state) => state.name === 'Our saxpy')).buffers.y.values, [12, 24, 36]);
});

test('an update replaces the stored release', async (t) => {
  const { server, open } = await visit(t);
  const playground = await open('#gallery=saxpy');
  await kept(playground.page);
  await publishUpdate(server);
  assert.equal(await update(playground.page), 'activated');
  assert.equal((await playground.page.evaluate(() => caches.keys())).filter((name) => !name.endsWith('visited')).length, 1);
  server.close();

  await playground.reload();
  assert.equal(await playground.page.title(), 'updated');
});

test('an update that is cut short shows online, and leaves the stored release whole', async (t) => {
  const { server, open } = await visit(t);
  const playground = await open('#gallery=saxpy');
  await kept(playground.page);
  await publishUpdate(server);
  server.files.set(`${BASE}gallery/scan/kernel.ptx`, null);
  assert.equal(await update(playground.page), 'redundant');
  await playground.reload();
  assert.equal(await playground.page.title(), 'updated');
  server.close();

  const offline = await open('#gallery=scan');
  assert.equal(await offline.page.title(), 'ptxplay');
  assert.equal((await offline.result((state) => state.entry === 'scan')).error, null);
});
