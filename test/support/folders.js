import {createHash} from 'node:crypto';
import {
	chmodSync,
	cpSync,
	lstatSync,
	mkdirSync,
	mkdtempSync,
	readdirSync,
	readFileSync,
	realpathSync,
	rmSync,
	writeFileSync,
} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {onTestFinished} from 'vitest';

export function writeFiles(folder, files) {
	for (const [name, content] of Object.entries(files)) {
		const file = path.join(folder, name);
		mkdirSync(path.dirname(file), {recursive: true});
		writeFileSync(
			file,
			typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
		);
	}
}

/** A temporary folder holding the given files, removed when the test ends. */
export function scratch(files = {}) {
	const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'clawloupe-test-')));
	onTestFinished(() => rmSync(folder, {recursive: true, force: true}));
	writeFiles(folder, files);
	return folder;
}

/** A copy of a folder, in a temporary one. */
export function copyOf(folder) {
	const copy = scratch();
	cpSync(folder, copy, {recursive: true, verbatimSymlinks: true});
	// Reference material is kept read-only, and a copy keeps its modes.
	for (const name of ['.', ...readdirSync(copy, {recursive: true})]) {
		if (!lstatSync(path.join(copy, name)).isSymbolicLink()) chmodSync(path.join(copy, name), 0o700);
	}
	return copy;
}

/** Every file under a folder, with a hash of its bytes. */
export function hashes(folder) {
	const files = readdirSync(folder, {recursive: true}).filter(name => lstatSync(path.join(folder, name)).isFile());
	return Object.fromEntries(
		files.map(name => [
			name,
			createHash('sha256')
				.update(readFileSync(path.join(folder, name)))
				.digest('hex'),
		]),
	);
}
