import {execFileSync} from 'node:child_process';
import {existsSync} from 'node:fs';
import path from 'node:path';
import {projectDir} from './toolchain.js';

/** State directories left by real gateways. They are too large for the repository. */
export function recordingsDir() {
	const folder = process.env.CLAWLOUPE_RECORDINGS ?? path.join(projectDir, '..', 'shared', 'recordings');
	if (!existsSync(folder)) throw new Error(`There are no recordings at ${folder}. Set CLAWLOUPE_RECORDINGS.`);
	return folder;
}

/** Unpacks the recording of 5,000 sessions, and gives its state directory. */
export function unpackLarge(folder) {
	execFileSync('tar', ['-xf', path.join(recordingsDir(), 'large-2026.9.6.tar.xz'), '-C', folder, '--no-same-owner']);
	return path.join(folder, 'state');
}

/** Unpacks one real upgrade, and gives the folder that holds its `before` and `after`. */
export function unpackUpgrade(folder, pair) {
	execFileSync('tar', [
		'-xf',
		path.join(recordingsDir(), 'upgrades.tar.xz'),
		'-C',
		folder,
		'--no-same-owner',
		'--wildcards',
		`*pairs/${pair}/*`,
	]);
	return path.join(folder, 'pairs', pair);
}
