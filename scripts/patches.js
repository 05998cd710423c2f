import {readdirSync, readFileSync, realpathSync} from 'node:fs';
import path from 'node:path';
import {applyPatch, parsePatch} from 'diff';

const root = path.join(import.meta.dirname, '..');

/** Every `patches/LIBRARY@VERSION/NAME.diff`. */
export const patches = readdirSync(path.join(root, 'patches'), {recursive: true})
	.filter(file => file.endsWith('.diff'))
	.sort()
	.map(file => {
		const [library, version] = path.dirname(file).split('@');
		const text = readFileSync(path.join(root, 'patches', file), 'utf8');
		return {name: path.basename(file, '.diff'), library, version, changes: parsePatch(text)};
	});

function patchedFiles(chosen) {
	const files = new Map();
	for (const {name, library, version, changes} of chosen) {
		// The bundler follows links, and a patch is found by the path that it loads.
		const folder = realpathSync(path.join(root, 'node_modules', library));
		const installed = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8')).version;
		if (installed !== version) throw new Error(`The patch ${name} is for ${library} ${version}, not ${installed}.`);
		for (const change of changes) {
			const file = path.join(folder, change.oldFileName.replace(/^a\//, ''));
			const patched = applyPatch(files.get(file) ?? readFileSync(file, 'utf8'), change);
			if (patched === false) throw new Error(`The patch ${name} does not apply to ${file}.`);
			files.set(file, patched);
		}
	}
	return files;
}

/** Applies patches as the bundler loads their files. `node_modules` stays as it was installed. */
export const withPatches = chosen => ({
	name: 'patches',
	setup(bundler) {
		const files = patchedFiles(chosen);
		bundler.onLoad({filter: /node_modules/}, ({path: file}) =>
			files.has(file) ? {contents: files.get(file)} : undefined,
		);
	},
});
