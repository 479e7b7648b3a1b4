// The checker and the debugger, on the built page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { visit } from './support/site.js';

test('the missing barrier is found unasked, and stepped through in the debugger', async (t) => {
  const playground = await (await visit(t)).open('#gallery=missing-barrier');
  const { tools } = await playground.result((state) => state.tools.check?.whole);
  assert.deepEqual(tools.check.findings.map(({ kind, cuda_line }) => [kind, cuda_line]), [['race', 8]]);
  await playground.click('Show me');
  await playground.until((state) => state.tools.shown === 'Check');
  await playground.screenshot('finding');

  const paused = async (condition) =>
    (await playground.until(({ tools: { debug } }) => debug?.pause && condition(debug))).tools.debug;
  await playground.click('Debug thread 128');
  const before = await paused((debug) => debug.warp === 4);
  assert.deepEqual([before.lane, before.cuda_line, before.array.values[128]], [0, 7, '0']);

  await playground.click('Instruction');
  const after = await paused((debug) => debug.time > before.time);
  assert.deepEqual([after.cuda_line, after.array.values[128]], [8, '129']);
  await playground.screenshot('debugger');

  await playground.click('Back an instruction');
  assert.deepEqual((await paused((debug) => debug.time === before.time)).array.values, before.array.values);
});

test('a lesson on speed fetches its other half, and an entry its report', async (t) => {
  const playground = await (await visit(t)).open('#gallery=strided');
  await playground.result((state) => state.entry === 'strided');
  await playground.click('Counts');
  const { counts } = (await playground.until((state) => state.tools.counts?.rival)).tools;
  assert.deepEqual([counts.total, counts.rival].map((half) => half['Sectors a request']), [32, 4]);
  await playground.screenshot('counts');

  await playground.click('Resources');
  const { resources } = (await playground.until((state) => state.tools.resources.chosen?.registers)).tools;
  assert.ok(resources.chosen.occupancy > 0);
  await playground.screenshot('resources');
});
