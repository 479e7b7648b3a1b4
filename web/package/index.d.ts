/**
 * Runs kernels on WebGPU or, where there is none, on a simulator.
 *
 * @param job What to run, as an object or as the text of a launch file.
 * @throws {PtxplayError} If the job is wrong or a thread faults.
 */
export function run<Buffers extends JobBuffers>(
  job: Job<Buffers> | string,
  options?: RunOptions,
): Promise<Outcome<Buffers>>;

/**
 * Translates a kernel to WGSL that any WebGPU device accepts. Each parameter that the kernel uses
 * as an address is taken to be a buffer of its own.
 *
 * @throws {PtxplayError} If the PTX is wrong or cannot be translated.
 */
export function translate(ptx: string, options?: TranslateOptions): Promise<Translation>;

/**
 * Compiles device-side CUDA C to PTX, for `run` and `translate`. Host code is skipped.
 *
 * @throws {PtxplayError} If the source is wrong, or uses what the compiler does not take.
 */
export function compile(cuda: string, options?: CompileOptions): Promise<Compilation>;

/** The message has the line, an excerpt and the cause. */
export class PtxplayError extends Error {
  private constructor();
  /** Later releases may add kinds. */
  readonly kind: 'input' | 'unavailable' | 'untranslatable' | 'device' | 'fault' | (string & {});
  /** The line of the PTX, or of CUDA that does not compile, counted from 1, if the error has one. */
  readonly line: number | undefined;
  /** Whether this is the fault that a launch file's `[expect]` names. */
  readonly expected: boolean;
}

/** A launch file as an object, in which the PTX is text and buffers can be typed arrays. */
export interface Job<Buffers extends JobBuffers = JobBuffers> {
  ptx: string;
  /** They are copied: the results come back in new arrays. */
  buffers?: Buffers;
  /** They run in order, on the same buffers. */
  launches: Launch[];
  math?: MathMode;
  /** The precision of `.vf32` instructions. */
  vf32?: { exponent_bits: number; fraction_bits: number };
}

export type JobBuffers = Record<string, TypedArray | Buffer>;

export interface Buffer {
  /** Without it, the buffer is zeros and needs `type` and `shape`. */
  data?: TypedArray;
  /** By default that of `data`. Hold `f16` and `bf16` as their bits, in a `Uint16Array`. */
  type?: ElementType;
  /** 1 to 4 sizes, row-major. A 2-D texture needs it. */
  shape?: number[];
  /** The module's `.global` or `.const` variable that this buffer is, or a `.texref` to read it. */
  symbol?: string;
}

export interface Launch {
  /** The `.entry` name, or its demangled name without parameters. */
  kernel: string;
  /** 1 to 3 sizes. */
  grid: number[];
  block: number[];
  /** Dynamic shared memory. */
  shared_bytes?: number;
  repeat?: number;
  /** One for each of the kernel's parameters. */
  args?: Argument[];
}

/**
 * A number is a float or an integer as the kernel declares or uses its parameter; `{ f32: 2 }` says
 * which. A string is the address of the buffer of that name, and a list is a struct by value.
 */
export type Argument =
  | number
  | bigint
  | boolean
  | string
  | { buffer: string; offset?: number }
  | { texture: string }
  | { [Type in ElementType]: Record<Type, number | bigint> }[ElementType]
  | Argument[];

export interface RunOptions {
  /** `auto`, the default, is the GPU or else the simulator. `gpu` never falls back. */
  engine?: 'auto' | 'gpu' | 'sim';
  /** `baseline` uses only what every WebGPU device has. The default is `adapter`. */
  limits?: 'adapter' | 'baseline';
  /** Whether the GPU checks every access and loop. The default is true. */
  checked?: boolean;
  /** The turns of loops that one thread may take. */
  loopBudget?: number;
  /** The files that a launch file names, by the paths written in it. */
  files?: Record<string, string | Uint8Array>;
  /** Stops the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Outcome<Buffers extends JobBuffers = JobBuffers> {
  /** Every buffer, as the last launch left it. */
  readonly buffers: { [Name in keyof Buffers]: Contents<Buffers[Name]> };
  /** The lines that `printf` wrote. */
  readonly printed: string[];
  readonly engine: 'gpu' | 'sim' | (string & {});
  readonly device: string;
  /** Why the simulator ran, if the engine was `auto`. */
  readonly fallback: string | undefined;
  /** On this device, without compiling or transfers. */
  readonly kernelMilliseconds: number;
  /** What was emulated, packed or ignored. */
  readonly notes: string[];
  /** Where the results differ from a launch file's `[expect]`. */
  readonly mismatches: string[];
}

export interface CompileOptions {
  /** The name that messages and the PTX give the source. The default is `kernel.cu`. */
  file?: string;
  /** The text of each file that `#include` may read, by its path. */
  headers?: Record<string, string>;
  /** As nvcc's `-I`: folders among the paths of `headers`. */
  includeDirs?: string[];
  /** As nvcc's `-D`, such as `TILE=16`. */
  defines?: string[];
}

export interface Compilation {
  readonly ptx: string;
  /** What was skipped, such as host code. */
  readonly notes: string[];
}

export interface TranslateOptions {
  /** Needed if the PTX has several. */
  kernel?: string;
  /** 1 to 3 sizes. The default is 256 threads, or what the kernel requires. */
  block?: number[];
  math?: MathMode;
  /** Whether the shader checks every access and loop. The default is true. */
  checked?: boolean;
}

export interface Translation {
  readonly wgsl: string;
  /** For each line of `wgsl`, the PTX line that it came from, or 0. */
  readonly ptxLines: number[];
  /** What was emulated, packed or ignored. */
  readonly notes: string[];
}

/** `exact` gives NVIDIA's bits for every result that PTX defines. `native` is faster. */
export type MathMode = 'native' | 'exact' | 'fast';

export type ElementType = `${'i' | 'u'}${8 | 16 | 32 | 64}` | 'f16' | 'bf16' | 'f32' | 'f64';

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

/** A buffer comes back in the kind of array that it went in. */
type Contents<Given> = Given extends TypedArray
  ? Given
  : Given extends { data: infer Data extends TypedArray }
    ? Data
    : TypedArray;
