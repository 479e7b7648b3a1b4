// Builds a pipeline from every WGSL file in the given folders with Tint, Chromium's compiler, at
// WebGPU's minimum limits. Dawn's null backend needs no GPU.
//
//   node web/tests/tint.js FOLDER...
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { create } from 'webgpu';

const gpu = create(['backend=null']);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn has no null adapter.');
const device = await adapter.requestDevice({ requiredFeatures: ['subgroups'] });

const files = process.argv.slice(2).flatMap((folder) => readdirSync(folder).map((name) => path.join(folder, name)));
let failed = 0;
for (const file of files) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code: readFileSync(file, 'utf8') });
  device.createComputePipeline({ layout: 'auto', compute: { module } });
  const error = await device.popErrorScope();
  if (error) {
    failed++;
    console.log(`FAILED ${file}: ${error.message.split('\n')[0]}`);
  }
}
console.log(`tint: ${files.length - failed} passed, ${failed} failed`);
// Dawn keeps Node alive for as long as `gpu` is.
process.exit(failed > 0 || files.length === 0 ? 1 : 0);
