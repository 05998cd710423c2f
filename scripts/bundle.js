import {readFileSync, rmSync} from 'node:fs';
import {createRequire, isBuiltin} from 'node:module';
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

/** An `import` of a built-in module loads everything that it can export. Through `require`, only what is used loads. */
const leanBuiltins = {
	name: 'built-ins',
	setup(bundler) {
		bundler.onResolve({filter: /^[\w:/]+$/}, ({path: name, kind}) =>
			kind === 'import-statement' && isBuiltin(name)
				? {path: name, namespace: 'builtin', sideEffects: false}
				: undefined,
		);
		bundler.onLoad({filter: /./, namespace: 'builtin'}, ({path: name}) => {
			const keys = Object.keys(createRequire(import.meta.url)(name)).filter(key => /^(?!default$)[a-z]\w*$/i.test(key));
			const contents = [
				`const module = /* @__PURE__ */ require('${name}');`,
				'export default module;',
				...keys.map(
					key => `const _${key} = /* @__PURE__ */ Reflect.get(module, '${key}'); export {_${key} as ${key}};`,
				),
			];
			return {contents: contents.join('\n')};
		});
	},
};

/** Everything that is done to the libraries for speed. The program is right without any of it. */
export const speedUps = [...patches.map(({name}) => name), 'built-ins', 'no-fetch'];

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
		define: {
			'process.env.NODE_ENV': '"production"',
			'process.env.DEV': '"false"',
			// Yoga holds its WebAssembly as a data URL, and would load Node's whole HTTP client to fetch it.
			...(chosen.includes('no-fetch') && {fetch: 'undefined'}),
		},
		banner: {
			js: 'import {createRequire as requireFrom} from "node:module"; const require = requireFrom(import.meta.url);',
		},
		plugins: [
			withPatches(patches.filter(({name}) => chosen.includes(name))),
			outlinesAsJson,
			...(chosen.includes('built-ins') ? [leanBuiltins] : []),
		],
		logLevel: 'warning',
	});
	return Object.keys(metafile.inputs);
}
