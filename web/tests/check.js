// `cargo xtask check-browser [--limits baseline] [--engine sim] [--unchecked] [PATH...]`
import path from 'node:path';
import { parseArgs } from 'node:util';
import { launchFiles, startChecker } from './support/cases.js';
import { CONFORMANCE } from './support/paths.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    engine: { type: 'string', default: 'gpu' },
    limits: { type: 'string', default: 'adapter' },
    unchecked: { type: 'boolean', default: false },
  },
});
const files = (positionals.length > 0 ? positionals : [CONFORMANCE]).flatMap(launchFiles);

const { engine, limits, unchecked } = values;
const options = /** @type {import('../package/index.d.ts').RunOptions} */ ({ engine, limits, checked: !unchecked });
const checker = await startChecker();
let failed = 0;
for (const file of files) {
  const start = performance.now();
  const problems = await checker.check(file, options);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`${problems.length > 0 ? 'FAILED' : 'ok'} ${path.relative('', file)} (${seconds} s)`);
  for (const problem of problems) console.log(problem.replace(/^/gm, '    '));
  if (problems.length > 0) failed++;
}
await checker.close();
console.log(`${files.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 || files.length === 0 ? 1 : 0;
