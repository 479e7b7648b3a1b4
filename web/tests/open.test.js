// `?open=`: a teacher's files on the same site.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { publishCourse } from './support/course.js';
import { BASE, visit } from './support/site.js';

const named = (name) => (state) => state.name === name;

test('a list opens in order, and a reload keeps the place and the edits', async (t) => {
  const { server, open } = await visit(t);
  publishCourse(server);
  const playground = await open('?open=week 1/list.txt');
  const first = await playground.result(named('Our saxpy'));
  assert.deepEqual([first.engine, first.buffers.y.values], ['gpu', [12, 24, 36]]);
  assert.ok('1 of 3' in first.widgets);
  await playground.screenshot('open-list');

  await playground.click('Next kernel');
  await playground.result((state) => state.entry === 'hello');
  await playground.click('Next kernel');
  await playground.result(named('Tripled'));
  assert.deepEqual(await playground.page.evaluate('ptxplayStore.keys()'), []);
  await playground.reload();
  assert.deepEqual((await playground.result(named('Tripled'))).buffers.y.values, [13, 26, 39]);

  await playground.click('scale', 0.9);
  const edited = await playground.result((state) => state.edited);
  await playground.reload();
  assert.deepEqual((await playground.result((state) => '3 of 3' in state.widgets)).buffers, edited.buffers);
});

test('a file that is missing, or that names another host, is refused by name', async (t) => {
  const { server, open } = await visit(t);
  publishCourse(server);
  for (const [path, cause] of [
    ['week 1/missing.toml', /missing\.toml could not be loaded: the site has no such file/],
    ['week 1/elsewhere.toml', /localhost\/kernel\.ptx.* names a host/],
    [`${server.origin.replace('127.0.0.1', 'localhost')}/a.toml`, /names a host/],
  ]) {
    const playground = await open(`?open=${path}`);
    const state = await playground.until((state) => state.dialog && 'Close' in state.widgets);
    assert.match(Object.keys(state.widgets).join('\n'), cause);
    assert.equal(state.engine, null);
    await playground.page.close();
  }
  assert.ok(!server.requests.includes('/a.toml'));
});

test("a source on the site gets its headers from there, and its link holds them", async (t) => {
  const { server, open } = await visit(t, { webgpu: false });
  server.files.set(`${BASE}lab/fill.cu`, '#include <stdio.h>\n#include "../common/value.h"\n__global__ void fill(int *out) { *out = value(); }');
  server.files.set(`${BASE}common/value.h`, '#include "base.h"\n__device__ int value() { return BASE + 2; }');
  server.files.set(`${BASE}common/base.h`, '#define BASE 40');
  const playground = await open('?open=lab/fill.cu');
  assert.equal((await playground.result()).buffers.out.values[0], 42);
  await playground.click('Share');
  const { link } = await playground.until((state) => state.link);

  const other = await (await visit(t, { webgpu: false })).open(link.slice(link.indexOf('#')));
  await other.click('Run it');
  assert.equal((await other.result()).buffers.out.values[0], 42);
});
