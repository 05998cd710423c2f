import {mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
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
