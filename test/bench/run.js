import {cpSync, existsSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {cpus, tmpdir} from 'node:os';
import path from 'node:path';
import {parseArgs} from 'node:util';
import {cacheDir, emptyProject, nodeOf, npm, openclawPackage, projectDir} from '../support/toolchain.js';
import {median, repeat, timeFirstFrame, timeProcess} from './measure.js';
import {measureScreen, soak, timeTimeline} from './screen.js';
import {addTranscript, makeStores} from './stores.js';

const {
	values: {quick},
} = parseArgs({options: {quick: {type: 'boolean'}}});
const node = nodeOf(24);
const folder = mkdtempSync(path.join(tmpdir(), 'clawloupe-bench-'));
process.on('exit', () => rmSync(folder, {recursive: true, force: true}));

/** The build beside the SQLite binding that Node 24 gets, since the checkout's may be for another Node. */
function installBuild() {
	const home = path.join(cacheDir, 'bench');
	if (!existsSync(path.join(home, 'node_modules/better-sqlite3')))
		npm(node, emptyProject(home), 'install', 'better-sqlite3@13');
	const dist = path.join(home, 'dist');
	rmSync(dist, {recursive: true, force: true});
	cpSync(path.join(projectDir, 'dist'), dist, {recursive: true});
	writeFileSync(path.join(dist, 'package.json'), '{"type": "module"}');
	return [node, path.join(dist, 'cli.js')];
}

const env = {PATH: `${path.dirname(node)}:/usr/bin:/bin`, HOME: path.join(folder, 'home')};

/** OpenClaw gets a copy of its own, a scratch home and no network. */
async function timeOpenclaw(stateDir, words) {
	const copy = path.join(env.HOME, '.openclaw');
	cpSync(stateDir, copy, {recursive: true});
	const command = ['unshare', '-rn', node, path.join(openclawPackage('2026.9.6'), 'openclaw.mjs'), ...words];
	const samples = await repeat(quick ? 2 : 6, () =>
		timeProcess(command, {...env, OPENCLAW_NO_AUTO_UPDATE: '1', OPENCLAW_DISABLE_BONJOUR: '1'}),
	);
	rmSync(copy, {recursive: true});
	// The first run fills its caches.
	return median(samples.slice(1));
}

const command = installBuild();
const stores = makeStores(path.join(folder, 'stores'));
const official = {
	sessions: await timeOpenclaw(stores.large, ['sessions', '--all-agents', '--json', '--limit', 'all']),
	cleanup: await timeOpenclaw(stores.large, ['sessions', 'cleanup', '--all-agents', '--dry-run']),
};

async function measureStore(stateDir) {
	const args = ['--state-dir', stateDir];
	// Taking turns keeps a slow moment of the machine from falling on one side of a ratio.
	const rounds = await repeat(quick ? 5 : 15, async () => ({
		bare: timeProcess([node, '-e', '0'], env),
		firstFrame: await timeFirstFrame(args, command),
		sessions: timeProcess([...command, 'sessions', '--json', ...args], env),
		cleanup: timeProcess([...command, 'cleanup', '--json', ...args], env),
	}));
	const medians = Object.keys(rounds[0]).map(name => [name, median(rounds.map(round => round[name]))]);
	return {...Object.fromEntries(medians), ...(await measureScreen(stateDir, command, quick ? 10 : 60))};
}

const large = await measureStore(stores.large);
const tenfold = await measureStore(stores.tenfold);
const memory = await soak(stores.large, command, quick ? 1 : 10);
addTranscript(stores.large, 100);
const timeline = await timeTimeline(stores.large, command);

const ms = value => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
const mb = value => `${value.toFixed(0)} MB`;
const ratio = (a, b) => `${(a / b).toFixed(1)}x`;
const both = (format, isMet) => [format(large), format(tenfold), isMet && isMet(large) && isMet(tenfold)];
const within = (name, limit) => both(result => ms(result[name]), limit && (result => result[name] <= limit));
const faster = (name, factor) => [
	`${ms(large[name])}; openclaw ${ms(official[name])}, ${ratio(official[name], large[name])}`,
	ms(tenfold[name]),
	official[name] / large[name] >= factor,
];
const scaling = ['sessions', 'cleanup', 'loaded', 'memory'].map(name => tenfold[name] / large[name]);

const rows = [
	['`sessions --json`', '10x faster than openclaw', ...faster('sessions', 10)],
	['`cleanup --json`', '15x faster than openclaw', ...faster('cleanup', 15)],
	[
		'First frame',
		'within 5x `node -e 0`',
		...both(
			({firstFrame, bare}) => `${ms(firstFrame)}, ${ratio(firstFrame, bare)}`,
			({firstFrame, bare}) => firstFrame <= 5 * bare,
		),
	],
	['Key to paint, scrolling', '16 ms', ...within('key', 16)],
	['Key to paint, stepping and jumping in events', '16 ms', ...within('step', 16)],
	['Key to paint, switching scope', '16 ms', ...within('scope', 16)],
	['Key to paint, while still loading', '16 ms', ...within('keyWhileLoading', 16)],
	[
		'Filter keystroke to paint',
		'30 ms; 60 ms',
		ms(large.filter),
		ms(tenfold.filter),
		large.filter <= 30 && tenfold.filter <= 60,
	],
	['Commit to screen', '100 ms', ...within('commit', 100)],
	[
		'Idle',
		'under 1%, no output',
		...both(
			({idleCpu, idleBytes}) => `${idleCpu.toFixed(2)}%, ${idleBytes} bytes`,
			({idleCpu, idleBytes}) => idleCpu < 1 && idleBytes === 0,
		),
	],
	[
		`Memory over ${quick ? 1 : 10} min of traffic`,
		'flat, under 300 MB',
		`${mb(memory.early)} to ${mb(memory.late)}, peak ${mb(memory.peak)}`,
		'',
		memory.peak < 300 && memory.late < 1.1 * memory.early,
	],
	['Loaded, with findings', '', ...both(({loaded, memory: peak}) => `${ms(loaded)}, ${mb(peak)}`)],
	['Ten times the data', 'at most 10x', '', `at worst ${ratio(Math.max(...scaling), 1)}`, Math.max(...scaling) <= 10],
	['A 100 MB timeline opens', '', ms(timeline), '', undefined],
];

console.log(`${cpus().length} cores of ${cpus()[0].model.trim()}; \`node -e 0\` took ${ms(large.bare)}.\n`);
console.log('| Measure | Target | 5,000 sessions | 50,000 sessions | Result |\n| --- | --- | --- | --- | --- |');
for (const row of rows)
	console.log(`| ${[...row.slice(0, -1), {true: 'met', false: '**missed**'}[row.at(-1)] ?? ''].join(' | ')} |`);
