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
export const speedUps = [...patches.map(({name}) => name), 'no-fetch'];

const program = {
	entryPoints: {cli: 'source/cli.ts'},
	format: 'esm',
	splitting: true,
	banner: {
		js: 'import {createRequire as requireFrom} from "node:module"; const require = requireFrom(import.meta.url);',
	},
};

/** The first frame waits for the worker, which loads soonest as one CommonJS file. */
const worker = {
	entryPoints: {worker: 'source/sources/worker.ts'},
	format: 'cjs',
	outExtension: {'.js': '.cjs'},
	define: {'import.meta.url': '__filename'},
};

/** Bundles the program into a folder, and gives the files that went into it. */
export async function bundle(outdir, chosen = speedUps) {
	rmSync(outdir, {recursive: true, force: true});
	const results = await Promise.all(
		[program, worker].map(part =>
			build({
				...part,
				absWorkingDir: path.join(import.meta.dirname, '..'),
				metafile: true,
				outdir,
				bundle: true,
				minify: !process.env.READABLE,
				platform: 'node',
				target: 'node20.12',
				// Ink loads its devtools only in development.
				external: ['./devtools.js'],
				// A literal is compiled when its file is parsed. As a constructor call it waits until it is reached.
				supported: {'regexp-set-notation': false},
				define: {
					'process.env.NODE_ENV': '"production"',
					'process.env.DEV': '"false"',
					// Yoga holds its WebAssembly as a data URL, and would load Node's whole HTTP client to fetch it.
					...(chosen.includes('no-fetch') && {fetch: 'undefined'}),
					...part.define,
				},
				plugins: [withPatches(patches.filter(({name}) => chosen.includes(name))), outlinesAsJson],
				logLevel: 'warning',
			}),
		),
	);
	return results.flatMap(({metafile}) => Object.keys(metafile.inputs));
}
