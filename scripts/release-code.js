// Runs a release's own config code, for the scripts that record what it accepts.
import {execFileSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {nodeOf, openclawPackage} from '../test/support/toolchain.js';

/** Runs the script again with a scratch home and no network, adding the release's code folder. Gives what it prints. */
export function runIsolated(script, release, input) {
	const HOME = mkdtempSync(path.join(tmpdir(), 'clawloupe-release-'));
	try {
		return execFileSync('unshare', ['-rn', nodeOf(24), script, release, path.join(openclawPackage(release), 'dist')], {
			env: {HOME, PATH: process.env.PATH, OPENCLAW_NO_AUTO_UPDATE: '1'},
			input,
			maxBuffer: 2 ** 28,
		});
	} finally {
		rmSync(HOME, {recursive: true});
	}
}

/** The exports of the first bundle that holds the text. Bundles have hashed names and minified exports. */
export async function exportsWith(folder, text, names = /./) {
	const file = readdirSync(folder)
		.filter(name => /\.m?js$/.test(name) && names.test(name))
		.find(name => readFileSync(path.join(folder, name), 'utf8').includes(text));
	return file ? Object.values(await import(path.join(folder, file))) : [];
}

async function functionNamed(folder, name, files) {
	return (await exportsWith(folder, `\nfunction ${name}(`, files)).find(value => value?.name === name);
}

/** Judges a config as a starting gateway does: `valid`, `migrates` (with the result) or `refused`. */
export async function startupJudge(folder) {
	const createIO = await functionNamed(folder, 'createConfigIO', /^io/);
	const plan =
		(await functionNamed(folder, 'planAutomaticConfigRepair', /repair/)) ??
		(await functionNamed(folder, 'planStartupConfigRepair', /repair/));
	const configPath = path.join(process.env.HOME, '.openclaw', 'openclaw.json');
	mkdirSync(path.dirname(configPath), {recursive: true});
	const logger = {warn() {}, error() {}};
	const judge = async config => {
		writeFileSync(configPath, JSON.stringify(config));
		const io = createIO({configPath, env: {...process.env}, logger, observe: false});
		const snapshot = await io.readConfigFileSnapshot();
		if (snapshot.valid) return {verdict: 'valid'};
		const result = plan?.(snapshot)?.config;
		return {verdict: result ? 'migrates' : 'refused', result, issues: snapshot.issues};
	};
	return {judge, hasPlanner: plan !== undefined};
}
