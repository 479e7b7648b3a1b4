// Helps the playground to keep an edit that is made just before the page is left. This script is
// inlined in index.html.

// eframe takes in keys only when it draws, and a page that is closing gets no more frames. So this
// lets it draw its next frame at once.
{
  const [request, cancel] = [requestAnimationFrame.bind(window), cancelAnimationFrame.bind(window)];
  /** @type {Map<number, FrameRequestCallback>} */
  const waiting = new Map();

  window.requestAnimationFrame = (draw) => {
    const id = request((time) => {
      waiting.delete(id);
      draw(time);
    });
    waiting.set(id, draw);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    waiting.delete(id);
    cancel(id);
  };

  const drawNow = () => {
    for (const [id, draw] of [...waiting]) {
      cancelAnimationFrame(id);
      draw(performance.now());
    }
  };

  Object.assign(window, { ptxplayDrawNow: drawNow });
}

// A reload asks for the address that the page had before it stored that edit and gave the work an
// address of its own. So the page takes its last fragment across.
if (window.parent === window) {
  const KEY = 'ptxplay fragment';
  try {
    const fragment = sessionStorage.getItem(KEY);
    sessionStorage.removeItem(KEY);
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
    if (fragment && arrival?.type === 'reload') history.replaceState(null, '', fragment);
    /** @param {PageTransitionEvent} event */
    const keepFragment = ({ persisted }) => {
      if (!persisted && location.hash.startsWith('#work=')) sessionStorage.setItem(KEY, location.hash);
    };
    // It must come after the playground's own listener, which may store the edit.
    addEventListener('ptxplay-started', () => addEventListener('pagehide', keepFragment));
  } catch {
    // Where storage is forbidden, no work has an address.
  }
}
