// What every test of the built page begins with.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { launch } from './browser.js';
import { SITE } from './paths.js';
import { Playground, newVisitor } from './playground.js';
import { serve } from './server.js';

/** Never the root, so that every test shows the page to work under a sub-path. */
export const BASE = '/teaching/gpu 101/play/';

/** @type {Map<string, ReturnType<typeof launch>>} */
const browsers = new Map();
after(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())));

/**
 * Serves the page to a visitor who has never seen it. The test fails on any uncaught error.
 * @param {import('node:test').TestContext} t
 * @param {Parameters<typeof launch>[0] & import('playwright-core').BrowserContextOptions} options
 */
export async function visit(t, { webgpu, webgl, ...options } = {}) {
  const kind = JSON.stringify({ webgpu, webgl });
  const browser = browsers.get(kind) ?? launch({ webgpu, webgl });
  browsers.set(kind, browser);
  const server = await serve({ [BASE]: SITE });
  const { context, problems } = await newVisitor(await browser, options);
  t.after(async () => {
    await context.close();
    server.close();
    assert.deepEqual(problems, []);
  });
  const url = server.origin + encodeURI(BASE);
  /** @param {string} rest What follows the page's address, or a whole one. */
  const open = (rest = '') => Playground.open(context, new URL(rest, url).href);
  return { server, context, problems, url, open };
}

/**
 * The numbers of a .npy file of little-endian f32.
 * @param {Buffer} file
 */
export function floatsOf(file) {
  return [...new Float32Array(new Uint8Array(file.subarray(10 + file.readUInt16LE(8))).buffer)];
}

/**
 * @param {number[]} got
 * @param {number[]} want
 * @param {number} tolerance
 */
export function assertClose(got, want, tolerance) {
  assert.equal(got.length, want.length);
  want.forEach((value, i) => assert.ok(Math.abs(got[i] - value) <= tolerance, `[${i}] is ${got[i]}, not ${value}`));
}
