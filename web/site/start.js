// Covers the page until the playground runs, and says why if it cannot. This script is inlined in
// index.html, so that it works when nothing else loads. The wasm side sends the `ptxplay-` events.
{
  let started = false;
  // eframe takes the keyboard as it starts, which a frame must leave to the slides around it.
  document.documentElement.inert = window.parent !== window;

  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  /**
   * @param {string} message
   * @param {unknown} detail
   */
  const fail = (message, detail) => {
    if (document.readyState === 'loading') {
      addEventListener('DOMContentLoaded', () => fail(message, detail));
      return;
    }
    // The first failure is the cause of the others.
    if (element('status').classList.contains('failed')) return;
    element('status').classList.add('failed');
    element('status').hidden = false;
    document.documentElement.inert = false;
    element('message').textContent = message;
    element('detail').textContent = String(detail);
  };

  /** @param {unknown} detail */
  const failToLoad = (detail) => {
    if (!started) fail('The playground could not be loaded. Check the connection and reload.', detail);
  };

  /** @param {Event} event */
  const detailOf = (event) => /** @type {CustomEvent<string>} */ (event).detail;

  if (location.protocol === 'file:') {
    fail('Browsers run this page only from a web server. In its folder, try:', 'python3 -m http.server');
  } else if (typeof WebAssembly !== 'object') {
    fail('The playground needs WebAssembly, which this browser lacks or has turned off.', '');
  }

  // A script that fails to load tells only its own element, so listen on the way down.
  addEventListener(
    'error',
    (event) => {
      if (event.target instanceof HTMLScriptElement) failToLoad('A script is missing.');
      else if (event.error) failToLoad(event.error);
    },
    true,
  );
  addEventListener('unhandledrejection', (event) => failToLoad(event.reason));
  addEventListener('ptxplay-cannot-draw', (event) => {
    fail('The playground draws with WebGL, which this browser lacks or has turned off.', detailOf(event));
  });
  addEventListener('ptxplay-panicked', (event) => {
    fail('The playground stopped because of a bug in it. Reload to go on from your saved work.', detailOf(event));
  });
  addEventListener('ptxplay-lost-webgl', () => {
    if (element('status').classList.contains('failed')) return;
    element('status').hidden = false;
    element('message').textContent = 'The browser has reset its graphics. The playground will go on when they are back. If this stays, reload the page.';
  });
  addEventListener('ptxplay-started', () => {
    document.documentElement.inert = false;
    element('status').hidden = true;
    if (started) return;
    started = true;
    // Only now, so that keeping the gallery does not compete with the first load.
    keepForOffline().catch((error) => console.info('The page will not work offline:', error));
  });

  const keepForOffline = async () => {
    await navigator.serviceWorker.register('offline.js');
    const { active } = await navigator.serviceWorker.ready;
    // The worker did not see what was fetched before it began.
    const fetched = new PerformanceObserver((list) => {
      const entries = /** @type {PerformanceResourceTiming[]} */ (list.getEntries());
      const unseen = entries.filter((entry) => entry.initiatorType === 'fetch' && entry.workerStart === 0);
      active?.postMessage(unseen.map((entry) => entry.name));
    });
    fetched.observe({ type: 'resource', buffered: true });
  };
}
