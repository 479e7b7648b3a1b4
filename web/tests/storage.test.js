// Works in the browser's real storage.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT } from './support/paths.js';
import { visit } from './support/site.js';

const FILL = '__global__ void fill(int *out) { out[threadIdx.x] = VALUE; }';
const RELEASED = path.join(ROOT, 'app/tests/released/0.1.0');

/** Each work's key and record, as release 0.1.0 left them in localStorage, and what it showed. */
const releasedWorks = readdirSync(RELEASED, { recursive: true })
  .filter((file) => path.basename(file).startsWith('work-'))
  .map((file) => ({
    key: path.basename(file, '.txt'),
    record: readFileSync(path.join(RELEASED, file), 'utf8'),
    shown: JSON.parse(readFileSync(path.join(RELEASED, path.dirname(file), 'shown.json'), 'utf8')),
  }));

const fills = (value) => (state) => state.buffers?.out?.values[0] === value;
const shows = (text) => (state) => Object.keys(state.widgets).some((label) => label.includes(text));
const journalOf = (page) => page.evaluate(() => ({ ...localStorage }));
const isJournalEmpty = (page) => page.waitForFunction(() => localStorage.length === 0, null, { polling: 100 });

const databaseOf = (page) =>
  page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open('ptxplay'));
    const store = database.transaction('records').objectStore('records');
    const [keys, records] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    database.close();
    return Object.fromEntries(keys.map((key, index) => [key, records[index]]));
  });

function fillJournal() {
  Storage.prototype.setItem = () => {
    throw new DOMException('full', 'QuotaExceededError');
  };
}

function fillDatabase() {
  IDBObjectStore.prototype.put = () => {
    throw new DOMException('full', 'QuotaExceededError');
  };
}

/** A stored work that fills with 7, with the caret after that digit. */
async function startTyping(open) {
  const playground = await open('#gallery=hello');
  await playground.result();
  await playground.paste(FILL.replace('VALUE', '7'));
  await playground.result((state) => state.saved && fills(7)(state));
  await playground.click('CUDA code');
  for (const key of ['ControlOrMeta+End', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft']) await playground.page.keyboard.press(key);
  return playground;
}

test('works of release 0.1.0 move to the database, and leave localStorage only once they are there', async (t) => {
  const { context, open, url } = await visit(t, { webgpu: false, serviceWorkers: 'block' });
  const legacy = Object.fromEntries(releasedWorks.map(({ key, record }) => [`ptxplay-${key}`, record]));
  const page = await context.newPage();
  await page.goto(`${url}device_cases.json`);
  await page.evaluate((items) => Object.assign(localStorage, items) && 0, { ...legacy, 'another app': 'its own' });
  const { key, shown } = releasedWorks.find(({ shown }) => shown.buffers);
  const address = `#work=${key.split('-')[1]}`;

  await page.addInitScript(fillDatabase);
  await page.goto(url + address);
  await page.waitForFunction((name) => window.observed?.name === name && window.observed.saved, shown.name, { polling: 100 });
  assert.deepEqual(await journalOf(page), { ...legacy, 'another app': 'its own' });
  await page.close();

  const playground = await open(address);
  assert.deepEqual((await playground.result()).buffers, shown.buffers);
  assert.deepEqual(await journalOf(playground.page), { 'another app': 'its own' });
  assert.deepEqual(await databaseOf(playground.page), Object.fromEntries(releasedWorks.map((it) => [it.key, it.record])));
});

test('a reload right after a key loses nothing, and asks nothing', async (t) => {
  const playground = await startTyping((await visit(t, { webgpu: false, serviceWorkers: 'block' })).open);
  const { page } = playground;
  page.on('dialog', () => assert.fail('it asked'));
  // Neither a frame nor the database gets its turn between the key and the reload.
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = IDBObjectStore.prototype.delete = () => {
      throw new Error('too late');
    };
    addEventListener('input', () => location.reload(), true);
  });
  await Promise.all([page.waitForEvent('load'), page.keyboard.insertText('1')]);
  await playground.result(fills(71));
  await isJournalEmpty(page);
  assert.equal(Object.keys(await databaseOf(page)).length, 1);
});

test('a reload right after the first key in a gallery entry comes back to the edit', async (t) => {
  const playground = await (await visit(t, { webgpu: false, serviceWorkers: 'block' })).open('#gallery=hello');
  const { page } = playground;
  const { name } = await playground.result();
  await playground.click('CUDA code');
  await page.keyboard.press('ControlOrMeta+End');
  await page.waitForFunction(() => document.activeElement.tagName !== 'CANVAS', null, { polling: 100 });
  await page.evaluate(() => addEventListener('input', () => location.reload(), true));
  await Promise.all([page.waitForEvent('load'), page.keyboard.insertText(' ')]);
  assert.equal((await playground.result()).name, `${name} (edited)`);
});

test('what the journal cannot take goes to the database, and what neither can take is asked about', async (t) => {
  const playground = await startTyping((await visit(t, { webgpu: false, serviceWorkers: 'block' })).open);
  const { page } = playground;
  await isJournalEmpty(page);
  await page.evaluate(fillJournal);
  await page.keyboard.type('1');
  await playground.result((state) => state.saved && fills(71)(state));
  await page.evaluate(fillDatabase);
  await page.keyboard.type('2');
  await playground.until(shows('Your edits are not saved'));

  const asked = page.waitForEvent('dialog');
  const reloaded = playground.reload();
  assert.equal((await asked).type(), 'beforeunload');
  await (await asked).accept();
  await reloaded;
  await playground.result((state) => state.saved && fills(71)(state));
});

test('a work that another tab deletes is no longer called saved, and a download brings it back', async (t) => {
  const { context, open } = await visit(t, { webgpu: false, serviceWorkers: 'block' });
  await context.addInitScript(() => {
    if (navigator.storage) navigator.storage.persist = async () => !(window.hasAskedToPersist = true);
  });
  const playground = await startTyping(open);
  const { name } = await playground.until(shows('This browser may clear your works'));
  assert.ok(await playground.page.evaluate('window.hasAskedToPersist'));
  await playground.screenshot('may-be-cleared');
  const download = playground.page.waitForEvent('download');
  await playground.click('Back up');
  const buffer = readFileSync(await (await download).path());

  const other = await open('#gallery=hello');
  await other.click('Gallery');
  await other.until(shows('seven days'));
  await other.screenshot('works');
  await other.click(`Delete ${name}`);
  await other.click('Delete for good');
  assert.equal((await playground.until(shows('was deleted'))).saved, false);
  await playground.screenshot('deleted-elsewhere');

  await other.click('Close');
  const chooser = other.page.waitForEvent('filechooser');
  await other.click('Open a file…');
  await (await chooser).setFiles({ name: (await download).suggestedFilename(), mimeType: 'application/json', buffer });
  await other.click(name);
  await other.result(fills(7));

  // As Safari does after a week, or a user in the browser's settings.
  const { origin } = new URL(other.page.url());
  const devtools = await context.newCDPSession(other.page);
  await isJournalEmpty(other.page);
  await devtools.send('Storage.clearDataForOrigin', { origin, storageTypes: 'indexeddb,local_storage' });
  await other.until(shows('was deleted'));
  await other.click('Store it again');
  await isJournalEmpty(other.page);
  await other.reload();
  await other.result(fills(7));
});

test('with no storage and no clipboard, the page claims neither', async (t) => {
  const { context, open } = await visit(t, { webgpu: false, serviceWorkers: 'block' });
  await context.addInitScript(() => {
    const refuse = () => {
      throw new DOMException('denied', 'SecurityError');
    };
    for (const name of ['localStorage', 'indexedDB']) Object.defineProperty(window, name, { get: refuse });
  });
  const playground = await open('#gallery=hello');
  await playground.result();
  await playground.paste(FILL.replace('VALUE', '7'));
  await playground.result((state) => fills(7)(state) && shows('Your edits are not saved')(state));
  await playground.click('Menu');
  await playground.click('New kernel');
  await playground.click('Go back');

  for (const clipboard of ['undefined', '{ writeText: async () => { throw new Error("not allowed"); } }']) {
    await playground.page.evaluate(`Object.defineProperty(navigator, 'clipboard', { value: ${clipboard}, configurable: true }) && 0`);
    await playground.click('Share');
    await playground.click('Copy the link');
    assert.ok(!shows('is copied')(await playground.until((state) => state.dialog === 'Nothing was copied')));
    await playground.screenshot('not-copied');
    await playground.click('Close');
  }
});
