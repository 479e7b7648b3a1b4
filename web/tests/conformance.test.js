// A sample of conformance/ on Chromium's WebGPU. `cargo xtask check-browser` runs all of it.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { launchFiles, startChecker } from './support/cases.js';
import { CONFORMANCE } from './support/paths.js';

const folders = (name) => {
  const entries = readdirSync(path.join(CONFORMANCE, name), { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map((entry) => path.join(entry.parentPath, entry.name));
};

// One build of every program.
const programs = folders('programs').map((program) => path.join(program, 'nvcc12.toml'));
// Some of every family.
const instructions = folders('instructions').flatMap((family) => launchFiles(family).filter((_, index) => index % 12 === 0));

const checker = await startChecker();
after(() => checker.close());
for (const file of [...programs, ...launchFiles(path.join(CONFORMANCE, 'producers')), ...instructions]) {
  test(path.relative(CONFORMANCE, file), async () => {
    assert.deepEqual(await checker.check(file, { engine: 'gpu' }), []);
  });
}
