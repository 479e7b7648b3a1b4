// A teacher's own files, put on the site beside the page.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { GALLERY } from './paths.js';
import { BASE } from './site.js';

const SAXPY = `format = 1
title = "Our saxpy"
ptx = "./kernel.ptx"
buffers.x = { type = "f32", file = "data/x #1.csv" }
buffers.y = { type = "f32", values = [10, 20, 30] }
launches = [{ kernel = "saxpy", grid = [1], block = [32], args = [3, 2.0, "x", "y"] }]
sliders = [{ label = "scale", args = [[0, 1]], min = 0.0, max = 10.0 }]
`;

/** @param {{ files: Map<string, string | Buffer | null> }} server */
export function publishCourse({ files }) {
  const folder = `${BASE}week 1/`;
  files.set(`${folder}list.txt`, '# Week 1\r\nsaxpy.toml\r\n\r\nhello\r\ntripled.toml\r\n');
  files.set(`${folder}saxpy.toml`, SAXPY);
  files.set(`${folder}tripled.toml`, SAXPY.replace('Our saxpy', 'Tripled').replace('2.0', '3.0'));
  files.set(`${folder}elsewhere.toml`, SAXPY.replace('./kernel.ptx', 'http://localhost/kernel.ptx'));
  files.set(`${folder}kernel.ptx`, readFileSync(path.join(GALLERY, 'saxpy/kernel.ptx')));
  files.set(`${folder}data/x #1.csv`, '1\n2\n3\n');
}
