import {readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {build} from 'esbuild';
import {tunedLibraries} from './libraries.js';

rmSync('dist', {recursive: true, force: true});

const {metafile} = await build({
	metafile: true,
	entryPoints: {cli: 'source/cli.ts', worker: 'source/sources/worker.ts'},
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

/** The bundle is a copy of each library in it, so their licences travel with it. */
function licenceOf(folder) {
	const {name, license} = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
	const file = readdirSync(folder).find(entry => /^licen[cs]e/i.test(entry));
	return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8').trim() : ''}\n`;
}

const libraries = Object.keys(metafile.inputs).flatMap(
	file => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
writeFileSync('dist/licenses.txt', [...new Set(libraries)].sort().map(licenceOf).join('\n\n'));
