// Lets the page put off drawing. This script is inlined in index.html.
//
// Chromium parses a worker's shader on the thread that also draws every page. Where it draws without
// a GPU, a frame begun meanwhile holds the page's own thread to the end, and with it keys and clicks.
{
  const requestFrame = window.requestAnimationFrame.bind(window);
  /** The callbacks of frames that are put off, if frames are. @type {FrameRequestCallback[] | undefined} */
  let waiting;

  window.requestAnimationFrame = (draw) => requestFrame((time) => (waiting ? waiting.push(draw) : draw(time)));

  /** @param {boolean} isHeld */
  const holdFrames = (isHeld) => {
    const due = waiting ?? [];
    waiting = isHeld ? due : undefined;
    if (!isHeld) due.forEach((draw) => window.requestAnimationFrame(draw));
  };

  Object.assign(window, { ptxplayHoldFrames: holdFrames });
}
