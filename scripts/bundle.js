import {readFileSync, rmSync} from 'node:fs';
import path from 'node:path';
import {build} from 'esbuild';
import {patches, withPatches} from './patches.js';

/** Large data loads faster as JSON than as code. */
const outlinesAsJson = {
	name: 'outlines',
	setup: bundler =>
		bundler.onLoad({filter: /outlines.*\.json$/}, ({path: file}) => ({
			contents: `export default JSON.parse(${JSON.stringify(readFileSync(file, 'utf8'))});`,
		})),
};

/** Everything that is done to the libraries for speed. The program is right without any of it. */
export const speedUps = patches.map(({name}) => name);

/** Bundles the program into a folder, and gives the files that went into it. */
export async function bundle(outdir, chosen = speedUps) {
	rmSync(outdir, {recursive: true, force: true});
	const {metafile} = await build({
		absWorkingDir: path.join(import.meta.dirname, '..'),
		metafile: true,
		entryPoints: {cli: 'source/cli.ts', worker: 'source/sources/worker.ts'},
		outdir,
		bundle: true,
		splitting: true,
		minify: !process.env.READABLE,
		format: 'esm',
		platform: 'node',
		target: 'node20.12',
		// Ink loads its devtools only in development.
		external: ['./devtools.js'],
		// A literal is compiled when its file is parsed. As a constructor call it waits until it is reached.
		supported: {'regexp-set-notation': false},
		define: {'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"'},
		banner: {
			js: 'import {createRequire as requireFrom} from "node:module"; const require = requireFrom(import.meta.url);',
		},
		plugins: [withPatches(patches.filter(({name}) => chosen.includes(name))), outlinesAsJson],
		logLevel: 'warning',
	});
	return Object.keys(metafile.inputs);
}
