// Runs the launches of manifest.json through WebGPU.

/**
 * @typedef {object} Manifest
 * @property {string | null} about
 * @property {string[]} notes
 * @property {Memory[]} buffers
 * @property {Launch[]} launches
 *
 * @typedef {object} Memory
 * @property {string} name
 * @property {keyof typeof ARRAYS | null} type Null for memory that only the kernels use.
 * @property {number[] | null} shape
 * @property {number} bytes
 * @property {string | null} file Its first bytes; null for zeros.
 *
 * @typedef {object} Launch
 * @property {string} kernel
 * @property {string} wgsl
 * @property {number} repeat
 * @property {string[]} setsUp The buffers that it fills for later launches. An input takes the place of what it writes.
 * @property {Binding[]} bindings Group 0, in order.
 * @property {(number | { firstBlock: number })[]} uniforms The words of the shader's `args`.
 * @property {{ firstBlock: number[], workgroups: [number, number, number] }[]} dispatches
 * @property {Launch} [quick] The same with quicker WGSL, which needs a fused `fma` and gives up at a tiny float.
 *
 * @typedef {object} Binding
 * @property {'uniforms' | 'buffer' | 'heap' | 'report' | 'scratch'} kind
 * @property {boolean} writable
 * @property {number[]} buffers One buffer, or those that a heap holds end to end.
 * @property {number | null} bytes The size of a report or of scratch memory.
 */

// Half floats are given as their bits.
const ARRAYS = {
  i8: Int8Array, u8: Uint8Array, i16: Int16Array, u16: Uint16Array, f16: Uint16Array, bf16: Uint16Array,
  i32: Int32Array, u32: Uint32Array, f32: Float32Array,
  i64: BigInt64Array, u64: BigUint64Array, ptr: BigUint64Array, f64: Float64Array,
};

// In a report's first word: quick WGSL has met a float that the device may have flushed to zero.
const TINY_FLOAT = 256;
const ZERO_DIVISOR = 512;

/** @type {Manifest} */
export const manifest = await (await load('manifest.json')).json();

/**
 * Runs every launch in order, and gives the buffers by name.
 * @param {Record<string, ArrayBufferView> | Map<string, ArrayBufferView>} inputs Contents to use in place of the exported ones.
 */
export async function run(inputs = {}) {
  const given = checked(inputs);
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error('This browser offers no WebGPU adapter.');
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const device = await adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } });
  try {
    /** @type {GPUErrorFilter[]} */
    const filters = ['validation', 'out-of-memory', 'internal'];
    filters.forEach((filter) => device.pushErrorScope(filter));
    const triesQuick = manifest.launches.some(({ quick }) => quick) && (await fusesFma(device));
    let buffers = await upload(device, given);
    if (!(await launchAll(device, buffers, given, triesQuick))) {
      buffers.forEach((buffer) => buffer.destroy());
      buffers = await upload(device, given);
      await launchAll(device, buffers, given, false);
    }

    /** @type {Map<string, InstanceType<(typeof ARRAYS)[keyof typeof ARRAYS]>>} */
    const results = new Map();
    for (const [index, { name, type, bytes }] of manifest.buffers.entries()) {
      if (type) results.set(name, new ARRAYS[type](await read(device, buffers[index], bytes)));
    }
    for (const error of await Promise.all(filters.map(() => device.popErrorScope()))) {
      if (error) throw new Error(error.message);
    }
    return results;
  } finally {
    device.destroy();
  }
}

/**
 * A copy of each input's bytes. Throws unless each is a buffer's name, type and length.
 * @param {Record<string, ArrayBufferView> | Map<string, ArrayBufferView>} inputs
 */
function checked(inputs) {
  if (typeof inputs !== 'object' || ArrayBuffer.isView(inputs)) throw new TypeError('Give the inputs by name: run({ x: array }).');
  /** @type {Map<string, Uint8Array>} */
  const given = new Map();
  for (const [name, array] of inputs instanceof Map ? inputs : Object.entries(inputs)) {
    const buffer = manifest.buffers.find((known) => known.name === name);
    if (!buffer) {
      const names = manifest.buffers.filter(({ type }) => type).map((known) => known.name);
      throw new Error(`There is no buffer "${name}". The buffers are: ${names.join(', ')}. A kernel's numbers are fixed when it is exported.`);
    }
    const kind = Object.prototype.toString.call(array).slice('[object '.length, -1).replace('Clamped', '');
    const wanted = buffer.type && ARRAYS[buffer.type].name;
    if (!ArrayBuffer.isView(array) || (wanted && kind !== wanted)) {
      throw new TypeError(`The buffer "${name}" takes a ${wanted ?? 'typed array'}, not a ${kind}.`);
    }
    if (array.byteLength !== buffer.bytes) {
      throw new Error(`The buffer "${name}" has ${buffer.bytes} bytes, not ${array.byteLength}.`);
    }
    given.set(name, new Uint8Array(array.buffer, array.byteOffset, array.byteLength).slice());
  }
  return given;
}

/** @param {GPUDevice} device @param {GPUBuffer} buffer @param {Uint8Array} contents */
function write(device, buffer, contents) {
  const padded = new Uint8Array(buffer.size);
  padded.set(contents);
  device.queue.writeBuffer(buffer, 0, padded);
}

/** @param {GPUDevice} device @param {Map<string, Uint8Array>} given */
async function upload(device, given) {
  const buffers = manifest.buffers.map(({ bytes }) => storage(device, bytes));
  for (const [index, { name, file }] of manifest.buffers.entries()) {
    const contents = given.get(name) ?? (file && new Uint8Array(await (await load(file)).arrayBuffer()));
    if (contents) write(device, buffers[index], contents);
  }
  return buffers;
}

/** Whether `fma` rounds once here. On Windows it often rounds twice. @param {GPUDevice} device */
async function fusesFma(device) {
  const module = device.createShaderModule({ code: await (await load('fma.probe.wgsl')).text() });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const buffer = storage(device, 16);
  device.queue.writeBuffer(buffer, 0, new Float32Array([1 + 2 ** -12, 1 + 2 ** -12, -1 - 2 ** -11]));
  const entries = [{ binding: 0, resource: { buffer } }];
  dispatch(device, pipeline, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }), [1, 1, 1]);
  return new Float32Array(await read(device, buffer, 16))[3] === 2 ** -24;
}

/**
 * False if quick WGSL gave up.
 * @param {GPUDevice} device @param {GPUBuffer[]} buffers @param {Map<string, Uint8Array>} given @param {boolean} triesQuick
 */
async function launchAll(device, buffers, given, triesQuick) {
  for (const each of manifest.launches) {
    const flags = await launch(device, (triesQuick && each.quick) || each, buffers);
    if (flags & TINY_FLOAT) return false;
    if (flags === ZERO_DIVISOR) console.warn(`${each.kernel} divided an integer by 0. "ptxplay sanitize" names the line.`);
    else if (flags) throw new Error(`${each.kernel} faulted. "ptxplay run" names the line and the thread.`);
    for (const [index, { name }] of manifest.buffers.entries()) {
      const contents = given.get(name);
      if (contents && each.setsUp.includes(name)) write(device, buffers[index], contents);
    }
  }
  return true;
}

/**
 * Gives the first word of its report, which is 0 if all went well.
 * @param {GPUDevice} device @param {Launch} launch @param {GPUBuffer[]} buffers
 */
async function launch(device, { wgsl, repeat, bindings, uniforms, dispatches }, buffers) {
  const layout = device.createBindGroupLayout({
    entries: bindings.map(({ kind, writable }, binding) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type: kind === 'uniforms' ? 'uniform' : writable ? 'storage' : 'read-only-storage' },
    })),
  });
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code: await (await load(wgsl)).text() }) },
  });

  const args = storage(device, 4 * uniforms.length, GPUBufferUsage.UNIFORM);
  /** @type {{ part: GPUBuffer, heap: GPUBuffer, start: number }[]} */
  const copies = [];
  const bound = bindings.map((binding) => {
    const parts = binding.buffers.map((index) => buffers[index]);
    if (binding.kind === 'uniforms') return args;
    if (binding.kind === 'buffer') return parts[0];
    const heap = storage(device, binding.bytes ?? parts.reduce((sum, part) => sum + part.size, 0));
    let start = 0;
    for (const part of parts) {
      copies.push({ part, heap, start });
      start += part.size;
    }
    return heap;
  });
  const group = device.createBindGroup({
    layout,
    entries: bound.map((buffer, binding) => ({ binding, resource: { buffer } })),
  });

  submit(device, (e) => copies.forEach(({ part, heap, start }) => e.copyBufferToBuffer(part, 0, heap, start, part.size)));
  for (let turn = 0; turn < repeat; turn++) {
    for (const { firstBlock, workgroups } of dispatches) {
      const words = uniforms.map((word) => (typeof word === 'number' ? word : firstBlock[word.firstBlock]));
      device.queue.writeBuffer(args, 0, new Uint32Array(words));
      dispatch(device, pipeline, group, workgroups);
    }
  }
  submit(device, (e) => copies.forEach(({ part, heap, start }) => e.copyBufferToBuffer(heap, start, part, 0, part.size)));

  const report = bound[bindings.findIndex(({ kind }) => kind === 'report')];
  return report ? new Uint32Array(await read(device, report, 4))[0] : 0;
}

/**
 * @param {GPUDevice} device @param {GPUComputePipeline} pipeline @param {GPUBindGroup} group
 * @param {[number, number, number]} workgroups
 */
function dispatch(device, pipeline, group, workgroups) {
  submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(...workgroups);
    pass.end();
  });
}

/** Zeroed, and padded to 16 bytes as the shaders expect. @param {GPUDevice} device @param {number} bytes */
function storage(device, bytes, usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC) {
  const size = 16 * Math.max(1, Math.ceil(bytes / 16));
  return device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
}

/** @param {GPUDevice} device @param {GPUBuffer} buffer @param {number} bytes */
async function read(device, buffer, bytes) {
  const staging = storage(device, bytes, GPUBufferUsage.MAP_READ);
  submit(device, (encoder) => encoder.copyBufferToBuffer(buffer, 0, staging, 0, staging.size));
  await staging.mapAsync(GPUMapMode.READ);
  return staging.getMappedRange().slice(0, bytes);
}

/** @param {GPUDevice} device @param {(encoder: GPUCommandEncoder) => void} record */
function submit(device, record) {
  const encoder = device.createCommandEncoder();
  record(encoder);
  device.queue.submit([encoder.finish()]);
}

/** @param {string} name */
async function load(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`Cannot load ${name}: status ${response.status}.`);
  return response;
}
