import {cpSync} from 'node:fs';
import {cpus} from 'node:os';
import path from 'node:path';
import {parseArgs} from 'node:util';
import {makeArrivals, measureArrivals} from './arrivals.js';
import {measureKeys, sizes} from './keys.js';
import {makeAgents, makeBound, makeCronHistory, makeCrowdedMain, makeJsonStore} from './large-installs.js';
import {median, peakMegabytes, repeat, timeFirstFrame, timeProcess} from './measure.js';
import {measureScreen, soak, timeTimeline} from './screen.js';
import {makeTurns, measureSearch} from './search.js';
import {env, folder, installBuild, node, timeOpenclaw} from './setup.js';
import {addTranscript, makeStores} from './stores.js';
import {
	measureCronWrite,
	measureCrowdedMain,
	measureIdle,
	measureRewrittenJson,
	measureUnreadCommits,
	measureWrittenTimeline,
} from './strain.js';

const {
	values: {quick},
	positionals: chosen,
} = parseArgs({options: {quick: {type: 'boolean'}}, allowPositionals: true});

const command = await installBuild();
const stores = makeStores(path.join(folder, 'stores'));
const idleSeconds = quick ? 10 : 60;
const place = name => path.join(folder, name);

/** A measure that writes gets a copy. */
function copyOf(stateDir, name, transcriptMegabytes = 0) {
	cpSync(stateDir, place(name), {recursive: true});
	addTranscript(place(name), transcriptMegabytes);
	return place(name);
}

const ms = value => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
const mb = value => `${value.toFixed(0)} MB`;
const ratio = (a, b) => `${(a / b).toFixed(1)}x`;
const idling = ({idleCpu, idleBytes}) => `${idleCpu.toFixed(2)}%, ${idleBytes} bytes`;
const inTurn = (items, measure) => repeat(items.length, index => measure(items[index], index));

function printTable(columns, rows) {
	const header = ['Measure', 'Target', ...columns, 'Result'];
	const lines = rows.map(row => [...row.slice(0, -1), {true: 'met', false: '**missed**'}[row.at(-1)] ?? '']);
	for (const cells of [header, header.map(() => '---'), ...lines]) console.log(`| ${cells.join(' | ')} |`);
	console.log();
}

async function measureStart(stateDir) {
	const args = ['--state-dir', stateDir];
	// Taking turns keeps a slow moment of the machine from falling on one side of a ratio.
	const rounds = await repeat(quick ? 7 : 15, async () => ({
		bare: timeProcess([node, '-e', '0'], env),
		firstFrame: await timeFirstFrame(args, command),
		sessions: timeProcess([...command, 'sessions', '--json', ...args], env),
		cleanup: timeProcess([...command, 'cleanup', '--json', ...args], env),
	}));
	return Object.fromEntries(Object.keys(rounds[0]).map(name => [name, median(rounds.map(round => round[name]))]));
}

async function start() {
	const runs = quick ? 3 : 5;
	const official = {
		sessions: await timeOpenclaw(stores.large, ['sessions', '--all-agents', '--json', '--limit', 'all'], runs),
		cleanup: await timeOpenclaw(stores.large, ['sessions', 'cleanup', '--all-agents', '--dry-run', '--json'], runs),
	};
	const [large, tenfold] = await inTurn([stores.large, stores.tenfold], measureStart);
	const faster = (name, factor) => [
		`\`${name} --json\``,
		`${factor}x faster than openclaw`,
		`${ms(large[name])}; openclaw ${ms(official[name])}, ${ratio(official[name], large[name])}`,
		`${ms(tenfold[name])}, ${ratio(tenfold[name], large[name])} the time`,
		official[name] / large[name] >= factor && tenfold[name] <= 10 * large[name],
	];
	const frames = [large, tenfold].map(({firstFrame, bare}) => `${ms(firstFrame)}, ${ratio(firstFrame, bare)}`);
	const isPrompt = [large, tenfold].every(({firstFrame, bare}) => firstFrame <= 5 * bare);
	console.log(`\`node -e 0\` took ${ms(large.bare)}.\n`);
	printTable(
		['5,000 sessions', '50,000 sessions'],
		[faster('sessions', 10), faster('cleanup', 15), ['First frame', 'within 5x `node -e 0`', ...frames, isPrompt]],
	);
}

async function keys() {
	const installs = await inTurn(Object.entries(stores), ([name, stateDir]) => copyOf(stateDir, `keys ${name}`, 2));
	const runs = installs.flatMap(stateDir => sizes.map(size => [stateDir, command, size]));
	const results = await inTurn(runs, run => measureKeys(...run));
	printTable(
		['5,000, 120x36', '5,000, 200x50', '50,000, 120x36', '50,000, 200x50'],
		Object.keys(results[0]).map(name => {
			const figures = results.map(result => result[name]);
			return [name, '16 ms', ...figures.map(ms), Math.max(...figures) <= 16];
		}),
	);
}

async function live() {
	const both = await inTurn(Object.entries(stores), ([name, stateDir]) =>
		measureScreen(copyOf(stateDir, `live ${name}`), command, idleSeconds),
	);
	const [large, tenfold] = both;
	const row = (name, target, format, isMet) => [name, target, ...both.map(format), isMet && both.every(isMet)];
	const growth = Math.max(tenfold.loaded / large.loaded, tenfold.memory / large.memory);
	printTable(
		['5,000 sessions', '50,000 sessions'],
		[
			row(
				'Filter keystroke to its rows',
				'30 ms; 60 ms',
				({filter}) => ms(filter),
				result => result.filter <= (result === large ? 30 : 60),
			),
			row(
				'Commit to screen',
				'100 ms',
				({commit}) => ms(commit),
				({commit}) => commit <= 100,
			),
			row('Idle', 'under 1%, no output', idling, ({idleCpu, idleBytes}) => idleCpu < 1 && idleBytes === 0),
			row(
				'Loaded, with findings',
				'at most 10x for 10x',
				({loaded, memory}) => `${ms(loaded)}, ${mb(memory)}`,
				() => growth <= 10,
			),
		],
	);
}

const atBothSizes = results => results.map(({key}) => ms(key)).join('; ');
const areInstant = results => results.every(({key}) => key <= 16);

async function json() {
	const stateDir = makeJsonStore(place('json'), 100);
	const results = await inTurn(sizes, size => measureRewrittenJson(stateDir, command, size));
	const memory = Math.max(...results.map(result => result.memory));
	const figures = `${atBothSizes(results)}; ${mb(memory)}`;
	return [
		[
			'Keys while a 2026.7 store of 100 MB is rewritten',
			'16 ms, 500 MB',
			figures,
			areInstant(results) && memory <= 500,
		],
	];
}

async function keysThenIdle(name, measure, stateDir) {
	const results = await inTurn(sizes, (size, index) => measure(stateDir, command, size, index && idleSeconds));
	const {idleCpu} = results.at(-1);
	return [
		[
			name,
			'16 ms, idle under 1%',
			`${atBothSizes(results)}; ${idleCpu.toFixed(2)}%`,
			areInstant(results) && idleCpu < 1,
		],
	];
}

const senders = () =>
	keysThenIdle(
		'Keys on a session of 20,000 senders',
		measureCrowdedMain,
		makeCrowdedMain(stores.large, place('crowd'), 20_000),
	);

async function timeline() {
	const stateDir = copyOf(stores.large, 'timeline', 100);
	return [
		['A 100 MB timeline opens', '', ms(await timeTimeline(stateDir, command)), undefined],
		...(await keysThenIdle('Keys far back in a timeline that is being written', measureWrittenTimeline, stateDir)),
	];
}

async function messages() {
	const few = await measureArrivals(makeArrivals(place('few arrivals'), 10_000), command, sizes[1]);
	const stateDir = makeArrivals(place('arrivals'), 100_000);
	const results = await inTurn(sizes, size => measureArrivals(stateDir, command, size));
	const {memory} = results[1];
	const opens = results.map(result => result.opens);
	return [
		['Messages opens on 100,000 arrivals', '100 ms', opens.map(ms).join('; '), Math.max(...opens) <= 100],
		['Keys among 100,000 arrivals', '16 ms', atBothSizes(results), areInstant(results)],
		[
			'Memory, from 10,000 to 100,000 arrivals',
			'flat',
			`${mb(few.memory)} to ${mb(memory)}`,
			memory < 1.1 * few.memory,
		],
	];
}

async function search() {
	const results = await measureSearch(makeTurns(place('turns'), 200_000), command, sizes[0]);
	const {key, ...times} = results;
	return [
		...Object.entries(times).map(([what, time]) => [
			`First hits among 200,000 turns, ${what}`,
			'300 ms',
			ms(time),
			time <= 300,
		]),
		['Keys while it searches', '16 ms', ms(key), key <= 16],
	];
}

async function commits() {
	const share = await measureUnreadCommits(copyOf(stores.large, 'commits'), command, idleSeconds);
	return [['Ten commits a second to tables that are not read', '3% of a core', `${share.toFixed(1)}%`, share <= 3]];
}

async function cron() {
	const stateDir = makeCronHistory(stores.large, place('cron'), 100_000);
	const cost = await measureCronWrite(stateDir, command, Math.max(30, idleSeconds));
	return [['One write to a row with 100,000 cron windows', '', ms(cost), undefined]];
}

async function agents() {
	const share = await measureIdle(makeAgents(place('agents'), 200), command, idleSeconds);
	return [['Idle with 200 agents', 'under 1%', `${share.toFixed(2)}%`, share < 1]];
}

async function simulate() {
	const words = (name, shape) => [
		...command,
		'simulate',
		'--json',
		'--state-dir',
		makeBound(stores.large, place(name), shape),
	];
	const pair = [20, 200].map(bindings => words(`bound ${bindings}`, {channels: 300, bindings}));
	const rounds = await repeat(7, () => pair.map(line => timeProcess(line, env)));
	const [few, many] = [0, 1].map(side => median(rounds.map(round => round[side])));
	const memory = peakMegabytes(
		words('bound large', {channels: 10_000, people: 10_000, bindings: 200, links: 500}),
		env,
	);
	return [
		[
			'`simulate` over 300 channels, from 20 to 200 `guildId` bindings',
			'3x the time',
			`${ms(few)} to ${ms(many)}, ${ratio(many, few)}`,
			many <= 3 * few,
		],
		['`simulate --json`, 20,000 conversations, 200 bindings, 500 links', '400 MB', mb(memory), memory <= 400],
	];
}

async function memory() {
	const minutes = quick ? 1 : 10;
	const {early, late, peak} = await soak(copyOf(stores.large, 'soak'), command, minutes);
	const figures = `${mb(early)} to ${mb(late)}, peak ${mb(peak)}`;
	return [[`Memory over ${minutes} min of traffic`, 'flat, under 300 MB', figures, peak < 300 && late < 1.1 * early]];
}

const isChosen = part => chosen.length === 0 || chosen.includes(part.name);

console.log(`${cpus().length} cores of ${cpus()[0].model.trim()}.\n`);
await inTurn([start, keys, live].filter(isChosen), table => table());
const strained = await inTurn(
	[json, senders, timeline, messages, search, commits, cron, agents, simulate, memory].filter(isChosen),
	rows => rows(),
);
if (strained.length > 0) printTable(['Measured'], strained.flat());
