// A plain file server on localhost: no special headers, and nothing that knows of ptxplay.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';

/** @type {Record<string, string>} */
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * Serves each folder under its path, such as `/course/week1/`.
 * @param {Record<string, string>} folders
 */
export async function serve(folders) {
  /** Files that stand in front of the folders', by path. `null` hides one. @type {Map<string, string | Buffer | null>} */
  const files = new Map();
  /** The path of every request so far. @type {string[]} */
  const requests = [];

  /** @param {string} name */
  async function read(name) {
    if (files.has(name)) return files.get(name);
    const prefix = Object.keys(folders).findLast((candidate) => name.startsWith(candidate));
    if (prefix === undefined) return null;
    return readFile(path.join(folders[prefix], name.slice(prefix.length))).catch(() => null);
  }

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://localhost');
    const name = path.posix.normalize(decodeURIComponent(pathname)).replace(/\/$/, '/index.html');
    requests.push(name);
    const body = await read(name);
    const type = TYPES[path.extname(name)] ?? 'application/octet-stream';
    response.writeHead(body === null ? 404 : 200, { 'content-type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());

  return {
    origin: `http://127.0.0.1:${port}`,
    files,
    requests,
    read,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
