import {rmSync} from 'node:fs';
import {build} from 'esbuild';
import {tunedLibraries} from './libraries.js';

rmSync('dist', {recursive: true, force: true});

await build({
	entryPoints: ['source/cli.tsx'],
	outdir: 'dist',
	bundle: true,
	splitting: true,
	minify: !process.env.READABLE,
	format: 'esm',
	platform: 'node',
	target: 'node20.12',
	// A literal is compiled when its file is parsed. As a constructor call it waits until it is reached.
	supported: {'regexp-set-notation': false},
	define: {'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"'},
	banner: {
		js: 'import {createRequire as requireFrom} from "node:module"; const require = requireFrom(import.meta.url);',
	},
	plugins: [tunedLibraries],
	logLevel: 'warning',
});
