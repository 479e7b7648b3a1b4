import { chromium } from 'playwright-core';

/**
 * Starts headless Chromium. On a machine with no GPU, its WebGPU runs on SwiftShader.
 * @param {{ webgpu?: boolean, webgl?: boolean }} options
 */
export function launch({ webgpu = true, webgl = true } = {}) {
  const executablePath = process.env.PTXPLAY_CHROMIUM;
  if (!executablePath) throw new Error('Set PTXPLAY_CHROMIUM, or run this through cargo xtask.');
  const args = [
    '--disable-quic',
    // A software GPU on a busy machine can take long enough to pass for a hung one.
    '--disable-gpu-watchdog',
    webgpu ? '--enable-unsafe-webgpu' : '--disable-features=WebGPUService',
    webgl ? '--enable-unsafe-swiftshader' : '--disable-3d-apis',
  ];
  // Playwright's own handler would close the browser and let the script go on.
  return chromium.launch({ executablePath, args, handleSIGTERM: false });
}
