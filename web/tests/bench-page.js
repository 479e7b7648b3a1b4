// How long the page's own thread is held while a long kernel compiles and runs.
// Usage: cargo xtask bench-page [FOLDER OF A BUILT PAGE]
import assert from 'node:assert/strict';
import { launch } from './support/browser.js';
import { longKernel } from './support/long-kernel.js';
import { SITE } from './support/paths.js';
import { Playground, newVisitor } from './support/playground.js';
import { serve } from './support/server.js';

const LINES = 6000;
const ROUNDS = 3;
/** In milliseconds. */
const TARGET = 250;

/** The browser reports each task of over 50 ms. */
const WATCH = `window.tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: 'longtask' });`;

const kernel = longKernel(LINES);
const server = await serve({ '/': process.argv[2] ?? SITE });

/**
 * Pastes the kernel, and then edits it.
 * @param {import('playwright-core').Browser} browser
 */
async function measure(browser) {
  const { context } = await newVisitor(browser, { serviceWorkers: 'block' });
  await context.addInitScript(WATCH);
  const playground = await Playground.open(context, `${server.origin}/#gallery=saxpy`);
  await playground.result();
  /**
   * @param {() => Promise<void>} action
   * @param {number} expected The first thread's result.
   */
  const time = async (action, expected) => {
    await playground.page.evaluate('tasks.length = 0');
    const started = performance.now();
    await action();
    const state = await playground.result((state) => state.error || state.buffers?.out?.values[1] === expected);
    assert.equal(state.error, null);
    /** @type {number} */
    const longest = await playground.page.evaluate('Math.max(50, ...tasks)');
    return { longest, seconds: (performance.now() - started) / 1000, engine: state.engine };
  };
  const paste = await time(() => playground.paste(kernel.source), kernel.result(1));
  await playground.click('CUDA code');
  const { keyboard } = playground.page;
  for (const key of ['ControlOrMeta+End', 'ArrowUp', 'End', 'ArrowLeft']) await keyboard.press(key);
  const edit = await time(() => keyboard.type('^1'), (kernel.result(1) ^ 1) >>> 0);
  await context.close();
  return { paste, edit };
}

let worst = 0;
for (const webgpu of [true, false]) {
  const browser = await launch({ webgpu });
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, { longest, seconds, engine }] of Object.entries(await measure(browser))) {
      worst = Math.max(worst, longest);
      console.log(`${LINES} lines, ${engine}, ${name}: longest task ${longest} ms, result after ${seconds.toFixed(1)} s`);
    }
  }
  await browser.close();
}
server.close();
console.log(`longest of all: ${worst} ms, against a target of ${TARGET} ms`);
