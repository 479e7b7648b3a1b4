// Writes a job as a launch file, so that one reader checks both and misspelt keys are named.

/** @import { Buffer, Job, TypedArray } from './index.d.ts' */
/** @typedef {new (buffer: ArrayBuffer) => TypedArray} ArrayKind */

/** What holds each type of element. The first type of an array is its own. @type {Record<string, ArrayKind>} */
export const ARRAYS = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
  f16: Uint16Array,
  bf16: Uint16Array,
  ptr: BigUint64Array,
};

/**
 * The PTX and the bytes of typed arrays stay out of the text.
 * @param {Job | string} job
 */
export function launchFileOf(job) {
  /** @type {[string, Uint8Array][]} */
  const data = [];
  /** @type {Map<string, ArrayKind>} */
  const kinds = new Map();
  if (typeof job === 'string') return { text: job, ptx: undefined, data, kinds };
  if (typeof job?.ptx !== 'string') throw new TypeError('A job needs `ptx`, as a string.');

  const { ptx, buffers = {}, ...rest } = job;
  const described = Object.entries(buffers).map(([name, given]) => {
    const isBare = ArrayBuffer.isView(given) || Array.isArray(given);
    const { data: array, ...keys } = /** @type {Buffer} */ (isBare ? { data: given } : given);
    if (array === undefined) return [name, keys];

    const fill = ['value', 'values', 'iota', 'random', 'file'].find((key) => key in keys);
    if (fill) throw new TypeError(`The buffer \`${name}\` has both \`data\` and \`${fill}\`. Give one.`);
    const kind = kindOf(array);
    if (!kind) throw new TypeError(`The buffer \`${name}\` must be a typed array, such as a Float32Array.`);
    const stored = kind === Uint8ClampedArray ? Uint8Array : kind;
    const type = keys.type ?? Object.keys(ARRAYS).find((candidate) => ARRAYS[candidate] === stored);
    if (ARRAYS[type ?? ''] !== stored) throw new TypeError(`The buffer \`${name}\` is a ${kind.name}, which does not hold ${type}.`);
    data.push([name, new Uint8Array(new Uint8Array(array.buffer, array.byteOffset, array.byteLength))]);
    kinds.set(name, kind);
    return [name, { ...keys, type, shape: keys.shape ?? [array.length] }];
  });
  const file = { format: 1, ptx: 'kernel.ptx', buffers: Object.fromEntries(described), ...rest };
  return { text: pairs(file).join('\n'), ptx, data, kinds };
}

/**
 * Goes by the built-in tag, which subclasses and arrays from other frames share.
 * @param {TypedArray} array
 * @returns {ArrayKind | undefined}
 */
function kindOf(array) {
  return [...Object.values(ARRAYS), Uint8ClampedArray].find((kind) => kind.name === array?.[Symbol.toStringTag]);
}

/** @param {object} table */
function pairs(table) {
  const given = Object.entries(table).filter(([, value]) => value !== undefined);
  return given.map(([key, value]) => `${toml(key)} = ${toml(value)}`);
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function toml(value) {
  if (Array.isArray(value)) return `[${Array.from(value, toml).join(', ')}]`;
  switch (typeof value) {
    case 'string':
      return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
    case 'boolean':
    case 'bigint':
      return String(value);
    case 'number':
      if (Object.is(value, -0)) return '-0.0';
      if (Number.isSafeInteger(value)) return String(value);
      return value.toExponential().replace('Infinity', 'inf').replace('NaN', 'nan');
    case 'object':
      if (ArrayBuffer.isView(value)) throw new TypeError('Put a typed array in `buffers`, and pass its name.');
      if (value) return `{ ${pairs(value).join(', ')} }`;
  }
  throw new TypeError(`A job cannot hold ${String(value)}.`);
}
