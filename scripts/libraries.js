import {readFileSync} from 'node:fs';
import {createRequire, isBuiltin} from 'node:module';
import {fileURLToPath} from 'node:url';

const require = createRequire(import.meta.url);
const shims = fileURLToPath(new URL('fast-paths.cjs', import.meta.url));
const shim = name => `require(${JSON.stringify(shims)}).${name}`;

/**
 * Changes to the bundled libraries, for speed alone: the program is right without them. The libraries are pinned,
 * and the build fails if a change no longer applies.
 */
const patches = [
	// Ink's devtools are for development, and are not installed.
	[/ink.build.devtools\.js$/, [[/[^]*/, '']]],
	[
		/ink.build.output\.js$/,
		[['get() {', `get() { const joined = ${shim('joinRows')}(this); if (joined) return joined;`]],
	],
	[
		/ink.build.sanitize-ansi\.js$/,
		[['sanitizeAnsi = (text) => {', `sanitizeAnsi = (text) => { if (${shim('isOnlyStyled')}(text)) return text;`]],
	],
	[/(ansi-tokenize.build.tokenize|ink.build.line-update)\.js$/, [[/new Intl\.Segmenter\(.*\)/, shim('segmenter')]]],
	// Yoga holds its own WebAssembly as a data URL, and would load Node's whole HTTP client to fetch it.
	[/yoga-wasm-base64-esm\.js$/, [[/typeof fetch/g, '"undefined"']]],
	// As it loads, meow prepares to read a package.json: to validate licences, start processes and highlight errors.
	[
		/meow.build.dependencies\.js$/,
		[
			['normalizeExports = requireNormalize();', 'normalizeExports = () => {};'],
			["import { execFile } from 'node:child_process';", ''],
			['promisify(execFile);', ''],
			['libExports = requireLib$1();', 'libExports = {};'],
		],
	],
	// Only dotenv's parser is used, and its vault code would load all of `crypto`.
	[/dotenv.lib.main\.js$/, [["require('crypto')", '{}']]],
];

function patched(file, changes) {
	return changes.reduce(
		(source, [before, after]) => {
			const changed = source.replace(before, () => after);
			if (changed === source) throw new Error(`${file} no longer holds ${before}`);
			return changed;
		},
		readFileSync(file, 'utf8'),
	);
}

/** Importing a built-in module loads everything it can export. This form lets the bundler keep only what is used. */
function builtinShim(name) {
	const names = Object.keys(require(name)).filter(key => /^[a-z]\w*$/i.test(key) && key !== 'default');
	return [
		`const module = /* @__PURE__ */ require(${JSON.stringify(name)});`,
		'export default module;',
		...names.map(key => `const _${key} = /* @__PURE__ */ Reflect.get(module, '${key}'); export {_${key} as ${key}};`),
	].join('\n');
}

export const tunedLibraries = {
	name: 'tuned-libraries',
	setup(bundler) {
		for (const [filter, changes] of patches) bundler.onLoad({filter}, ({path}) => ({contents: patched(path, changes)}));

		// Large data loads faster as JSON than as code.
		bundler.onLoad({filter: /outlines.*\.json$/}, ({path}) => ({
			contents: `export default JSON.parse(${JSON.stringify(readFileSync(path, 'utf8'))});`,
		}));

		bundler.onResolve({filter: /^string-width$/}, ({importer}) =>
			importer === shims ? undefined : {path: 'string-width', namespace: 'shim'},
		);
		bundler.onLoad({filter: /./, namespace: 'shim'}, () => ({
			contents: `export default ${shim('stringWidth')};`,
			resolveDir: '.',
		}));

		bundler.onResolve({filter: /^[\w:/]+$/}, ({path, kind}) =>
			kind === 'import-statement' && isBuiltin(path) ? {path, namespace: 'builtin', sideEffects: false} : undefined,
		);
		bundler.onLoad({filter: /./, namespace: 'builtin'}, ({path}) => ({contents: builtinShim(path)}));
	},
};
