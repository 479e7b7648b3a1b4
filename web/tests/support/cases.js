// Checks launch files against their `[expect]` in Chromium, through the JavaScript module.
import { readFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { launch } from './browser.js';
import { PACKAGE } from './paths.js';
import { serve } from './server.js';

/** @import { RunOptions } from '../../package/index.d.ts' */

/** A software GPU compiles slowly. */
const CASE_SECONDS = 300;

/**
 * The launch files at or below `place`, sorted.
 * @param {string} place
 * @returns {string[]}
 */
export function launchFiles(place) {
  if (!statSync(place).isDirectory()) return [place];
  const names = readdirSync(place, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.endsWith('.toml')).sort().map((name) => path.join(place, name));
}

export async function startChecker() {
  const server = await serve({ '/': path.join(PACKAGE, 'ptxplay') });
  server.files.set('/index.html', '<!doctype html>');
  const open = async () => {
    const page = await (await launch()).newPage();
    await page.goto(server.origin);
    return page;
  };
  let page = await open();
  const closeBrowser = () => page.context().browser()?.close();

  return {
    /**
     * What is wrong with the case's result: nothing, if it passes.
     * @param {string} file
     * @param {RunOptions} options
     * @returns {Promise<string[]>}
     */
    async check(file, options) {
      const text = readFileSync(file, 'utf8');
      const paths = [...text.matchAll(/\b(?:ptx|file) *= *"([^"]+)"/g)].map((match) => match[1]);
      paths.forEach((name, index) => server.files.set(`/${index}`, readFileSync(path.resolve(file, '..', name))));
      // Only closing the browser stops a GPU that is busy.
      const timer = setTimeout(closeBrowser, CASE_SECONDS * 1000);
      try {
        return await page.evaluate(runCase, { text, paths, options, module: '/index.js' });
      } catch (error) {
        // The page, its wasm or its device may be broken now, which the next case must not pay for.
        await closeBrowser();
        page = await open();
        return [String(error).split('Browser logs:')[0].trim()];
      } finally {
        clearTimeout(timer);
      }
    },

    async close() {
      await closeBrowser();
      server.close();
    },
  };
}

/**
 * Runs in the page.
 * @param {{ text: string, paths: string[], options: RunOptions, module: string }} launchFile
 */
async function runCase({ text, paths, options, module }) {
  /** @type {typeof import('../../package/index.d.ts')} */
  const { run, PtxplayError } = await import(module);
  /** @type {Record<string, Uint8Array>} */
  const files = {};
  for (const [index, name] of paths.entries()) {
    files[name.replace(/^\.\//, '')] = await (await fetch(`/${index}`, { cache: 'no-store' })).bytes();
  }
  try {
    return (await run(text, { ...options, files })).mismatches;
  } catch (error) {
    if (!(error instanceof PtxplayError) || error.kind === 'device') throw error;
    return error.expected ? [] : [error.message];
  }
}
