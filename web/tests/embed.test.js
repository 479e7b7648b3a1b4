// `?embed`: the playground in an iframe of another site.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { publishCourse } from './support/course.js';
import { Playground } from './support/playground.js';
import { visit } from './support/site.js';

/** Puts `iframe` in a page whose origin is not the playground's. */
async function embed({ server, context }, iframe) {
  const notes = `<!doctype html><body style="max-width: 800px; height: 3000px; margin: auto"><h1>Notes</h1>${iframe}`;
  server.files.set('/notes.html', notes);
  const page = await context.newPage();
  await page.goto(`${server.origin.replace('127.0.0.1', 'localhost')}/notes.html`);
  const frame = await (await page.$('iframe')).contentFrame();
  await frame.waitForSelector('canvas');
  return new Playground(frame);
}

test('a frame computes, shows only what was chosen, and leaves the page around it alone', async (t) => {
  const site = await visit(t);
  publishCourse(site.server);
  const src = `${site.url}?open=week 1/saxpy.toml&embed=sliders&theme=dark`;
  const playground = await embed(site, `<iframe src="${src}" width="100%" height="400"></iframe>`);
  const state = await playground.result();
  assert.deepEqual([state.engine, state.buffers.y.values], ['gpu', [12, 24, 36]]);
  const shown = ['scale', 'Run', 'Gallery', 'Grid', 'PTX code', 'Kind of view'].filter((label) => label in state.widgets);
  assert.deepEqual(shown, ['scale']);
  await playground.screenshot('embed-sliders');

  const { page } = playground;
  assert.equal(await page.evaluate(() => document.activeElement.tagName), 'BODY');
  await page.hover('iframe');
  await page.mouse.wheel(0, 40);
  await page.waitForFunction(() => scrollY > 0);

  await playground.click('scale', 0.9);
  const edited = await playground.result((state) => state.edited);
  const moved = edited.buffers.y.values;
  assert.ok(moved[0] > 12 && Math.abs(moved[2] - 3 * moved[0]) < 1e-4, String(moved));
  assert.deepEqual(Object.keys(edited.widgets).filter((text) => /saved/i.test(text)), []);

  const tab = site.context.waitForEvent('page');
  await playground.click('Open in ptxplay');
  const whole = new Playground((await tab).mainFrame());
  await whole.click('Run');
  assert.deepEqual((await whole.result()).buffers.y.values, moved);
});

test('the iframe that Share offers shows the same work', async (t) => {
  const site = await visit(t, { permissions: ['clipboard-read', 'clipboard-write'] });
  const author = await site.open('#gallery=convolution');
  const { buffers } = await author.result((state) => state.entry === 'convolution');
  for (const label of ['Share', 'Embed in slides or notes', 'Code', 'Description', 'Copy the iframe']) await author.click(label);
  await author.until((state) => "The iframe's HTML is copied." in state.widgets);
  await author.screenshot('embed-offer');
  const iframe = await author.page.evaluate(() => navigator.clipboard.readText());
  await author.page.close();

  const playground = await embed(site, iframe);
  const state = await playground.result();
  assert.deepEqual(state.buffers, buffers);
  const shown = ['Run', 'PTX code', 'Gallery', 'Grid'].filter((label) => label in state.widgets);
  assert.deepEqual(shown, ['Run', 'PTX code']);
  await playground.screenshot('embed-code');
});
