import {cpSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {build} from 'esbuild';
import {patches, withPatches} from './patches.js';

/** Everything that is done to the libraries for speed. The program is right without any of it. */
export const speedUps = [...patches.map(({name}) => name), 'no-fetch'];

const commonJs = {
	format: 'cjs',
	define: {'import.meta': 'importMeta'},
	banner: {js: '"use strict"; const importMeta = {url: require("node:url").pathToFileURL(__filename).href};'},
};

const esModule = {
	format: 'esm',
	banner: {
		js: 'import {createRequire as requireFrom} from "node:module"; const require = requireFrom(import.meta.url);',
	},
};

/**
 * The files of the program, by the source that each starts from. Node loads one CommonJS file soonest, so only Ink,
 * which awaits as it loads, is an ES module.
 */
const parts = {
	'source/cli.ts': {outfile: 'cli.js', ...commonJs},
	'source/cli/dispatch.ts': {outfile: 'commands.js', ...commonJs},
	'source/sources/worker.ts': {outfile: 'worker.js', ...commonJs},
	'source/connection/socket.ts': {outfile: 'socket.js', ...commonJs},
	'source/ui/run.tsx': {outfile: 'ui.mjs', ...esModule},
};

const root = path.join(import.meta.dirname, '..');

/** Leads an `import()` of another part to that part's file. */
const partsApart = {
	name: 'parts',
	setup(bundler) {
		bundler.onResolve({filter: /^\./}, ({kind, path: name, resolveDir, namespace}) => {
			if (namespace === 'part') return {external: true};
			const source = path.relative(root, path.join(resolveDir, name)).replace(/\.js$/, '');
			const part = kind === 'dynamic-import' ? (parts[`${source}.ts`] ?? parts[`${source}.tsx`]) : undefined;
			return part && {path: `./${part.outfile}`, ...(part.format === 'esm' ? {external: true} : {namespace: 'part'})};
		});
		// Left as an `import()`, it would start the loader of ES modules.
		bundler.onLoad({filter: /./, namespace: 'part'}, ({path: file}) => ({
			contents: `module.exports = require('${file}');`,
		}));
	},
};

/** Bundles the program into a folder, and gives the files that went into it. */
export async function bundle(outdir, chosen = speedUps) {
	rmSync(outdir, {recursive: true, force: true});
	const results = await Promise.all(
		Object.entries(parts).map(([source, part]) =>
			build({
				...part,
				entryPoints: [source],
				outfile: path.join(outdir, part.outfile),
				absWorkingDir: root,
				metafile: true,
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
				plugins: [withPatches(patches.filter(({name}) => chosen.includes(name))), partsApart],
				logLevel: 'warning',
			}),
		),
	);
	cpSync(path.join(root, 'source/config/outlines'), path.join(outdir, 'outlines'), {recursive: true});
	writeFileSync(path.join(outdir, 'package.json'), '{"type": "commonjs"}\n');
	return results.flatMap(({metafile}) => Object.keys(metafile.inputs));
}
