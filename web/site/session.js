// Starts the Web Workers in which the session compiles and runs. This script is inlined in
// index.html. It downloads the session once, so that the worker which replaces a stopped one
// needs no network.
{
  /** `cargo xtask finish-site` adds a hash, so that a page never meets another release's session. */
  const NAME = 'session-HASH';

  /** What a worker runs after the session's glue. Its first message is the compiled module. */
  const BOOT = `
    onmessage = ({ data: module }) => wasm_bindgen.initSync({ module });
    onunhandledrejection = (event) => postMessage(String(event.reason));`;

  /** @param {string} file */
  const download = async (file) => {
    // The page's own code comes first, as it has something to draw.
    const response = await fetch(file, { priority: 'low' });
    if (!response.ok) throw new Error(`${file}: status ${response.status}`);
    return response;
  };

  const load = async () => {
    const [glue, module] = await Promise.all([
      download(`${NAME}.js`).then((response) => response.text()),
      download(`${NAME}_bg.wasm`).then(async (response) => WebAssembly.compile(await response.arrayBuffer())),
    ]);
    return { script: URL.createObjectURL(new Blob([glue, BOOT], { type: 'text/javascript' })), module };
  };

  /** @type {ReturnType<typeof load> | undefined} */
  let loaded = load();
  // The session that needs it says why it failed.
  loaded.catch(() => {});

  /**
   * @param {(event: Uint8Array) => void} receive
   * @param {(why: string) => void} end Called at most once, with sentences for the user.
   */
  const startSession = (receive, end) => {
    let isOver = false;
    const started = (loaded ??= load()).then(({ script, module }) => {
      const worker = new Worker(script, { name: 'ptxplay session' });
      /** @param {string} detail */
      const crash = (detail) => {
        if (!isOver) end(`ptxplay itself failed, which is a bug. Your work is intact. (${detail})`);
        terminate();
      };
      worker.onmessage = ({ data }) => (typeof data === 'string' ? crash(data) : isOver || receive(data));
      worker.onerror = (event) => {
        event.preventDefault();
        crash(event.message);
      };
      worker.postMessage(module);
      return worker;
    });
    started.catch((error) => {
      loaded = undefined;
      end(`The part of ptxplay that compiles and runs could not be loaded. Check the connection and try again. (${error})`);
    });
    /** @param {(worker: Worker) => void} action */
    const whenStarted = (action) => void started.then(action, () => {});
    const terminate = () => {
      isOver = true;
      whenStarted((worker) => worker.terminate());
    };
    /** @param {Uint8Array<ArrayBuffer>} request */
    const send = (request) => whenStarted((worker) => worker.postMessage(request, [request.buffer]));
    return { send, terminate };
  };

  Object.assign(window, { ptxplayStartSession: startSession });
}
