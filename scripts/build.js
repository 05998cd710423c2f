import {rmSync} from 'node:fs';
import {build} from 'esbuild';

/** Ink loads React's devtools only in development, and they are not installed. */
const withoutDevtools = {
	name: 'without-devtools',
	setup(bundler) {
		bundler.onLoad({filter: /ink[/\\]build[/\\]devtools\.js$/}, () => ({contents: ''}));
	},
};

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
	define: {'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"'},
	banner: {
		js: 'import {createRequire as requireFrom} from "node:module"; const require = requireFrom(import.meta.url);',
	},
	plugins: [withoutDevtools],
	logLevel: 'warning',
});
