import {cpSync, existsSync, mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {bundle} from '../../scripts/bundle.js';
import {cacheDir, emptyProject, nodeOf, npm, openclawPackage} from '../support/toolchain.js';
import {median, repeat, timeProcess} from './measure.js';

export const node = nodeOf(24);

export const folder = mkdtempSync(path.join(tmpdir(), 'clawloupe-bench-'));
process.on('exit', () => rmSync(folder, {recursive: true, force: true}));

export const env = {PATH: `${path.dirname(node)}:/usr/bin:/bin`, HOME: path.join(folder, 'home')};

/** Builds beside the SQLite binding that Node 24 gets, since the checkout's may be for another Node. */
export async function installBuild(name = 'dist', speedUps = undefined) {
	const home = path.join(cacheDir, 'bench');
	if (!existsSync(path.join(home, 'node_modules/better-sqlite3')))
		npm(node, emptyProject(home), 'install', 'better-sqlite3@13');
	const dist = path.join(home, name);
	await bundle(dist, speedUps);
	return [node, path.join(dist, 'cli.js')];
}

/** OpenClaw gets a copy of its own, a scratch home and no network. */
export async function timeOpenclaw(stateDir, words, runs) {
	const copy = path.join(env.HOME, '.openclaw');
	cpSync(stateDir, copy, {recursive: true});
	const command = ['unshare', '-rn', node, path.join(openclawPackage('2026.9.6'), 'openclaw.mjs'), ...words];
	const samples = await repeat(runs + 1, () =>
		timeProcess(command, {...env, OPENCLAW_NO_AUTO_UPDATE: '1', OPENCLAW_DISABLE_BONJOUR: '1'}),
	);
	rmSync(copy, {recursive: true});
	// The first run fills its caches.
	return median(samples.slice(1));
}
