import {existsSync, statSync} from 'node:fs';
import path from 'node:path';
import type {Desk} from '../actions/desk.js';
import {parseAssignment} from '../config/edits.js';
import {readConfigSource, type ConfigSource} from '../config/load.js';
import {locate, type Environment, type Location} from '../config/locate.js';
import type {Demo} from '../demo/demo.js';
import {Failure, usageError} from '../model/failure.js';
import {agentSlug} from '../model/keys.js';
import {parseMoment} from '../model/moment.js';
import {isVersion} from '../model/releases.js';
import {second} from '../model/units.js';
import {namesIn, quietly} from '../store/files.js';
import type {ReaderOptions} from '../store/reader.js';
import {checkedZone} from '../store/time-zone.js';
import {spelling, wholeNumber, type Flags} from './flags.js';

/** What the flags come to, for the UI and for every command. */
export type Setup = {
	readonly reader: ReaderOptions;
	/** The time to judge at. */
	readonly now: (zone: string) => number;
	readonly desk: () => Promise<Desk>;
	readonly readOnly: boolean;
	readonly whatIfs: readonly string[];
	/** The file given with `--with-config`. */
	readonly proposedSource?: ConfigSource;
	readonly demo?: Demo;
	/** The demo is showing because no OpenClaw was found. */
	readonly isFallback: boolean;
};

/** An empty folder passes, since a gateway may be about to start in it. */
function holdsSomethingElse({stateDir, configPath, isDefault}: Location): boolean {
	const marks = [configPath, 'agents', 'sessions', 'state/openclaw.sqlite'];
	if (isDefault || marks.some(mark => existsSync(path.resolve(stateDir, mark)))) return false;
	return quietly(() => namesIn(stateDir))?.some(name => !name.startsWith('.')) ?? false;
}

function requireLocation(location: Location, flags: Flags): void {
	const {stateDir, configPath} = location;
	if (flags.config && !existsSync(configPath))
		throw new Failure('no-config', `There is no config file at ${configPath}. Check --config.`);
	// A config alone can answer routing questions, unless a directory was asked for too.
	if (!existsSync(stateDir) && (flags.stateDir || !existsSync(configPath))) {
		throw new Failure(
			'no-state-dir',
			`There is no OpenClaw state directory at ${stateDir}, or it is closed to this user. Pass --state-dir DIR, or try --demo.`,
		);
	}
	if (existsSync(stateDir) && !statSync(stateDir).isDirectory()) {
		throw new Failure(
			'no-state-dir',
			`${stateDir} is a file. --state-dir takes the folder that holds openclaw.json and agents/.`,
		);
	}
	if (holdsSomethingElse(location)) {
		throw new Failure(
			'no-state-dir',
			`${stateDir} is not an OpenClaw state directory. --state-dir takes the folder that holds openclaw.json and agents/.`,
		);
	}
}

function readProposal(file: string, {location, env}: ReaderOptions): ConfigSource {
	const configPath = path.resolve(file);
	if (!existsSync(configPath)) throw usageError(`There is no config file at ${configPath}. Check --with-config.`);
	return readConfigSource({...location, configPath}, env);
}

export async function setUp(flags: Flags, env: Environment, mayFallBack: boolean): Promise<Setup> {
	const {release, tz, openclawBin = 'openclaw'} = flags;
	if (release && !isVersion(release)) throw usageError(`--release takes a version such as 2026.9.6. Got "${release}".`);
	if (flags.demo && (flags.stateDir ?? flags.config ?? flags.profile ?? flags.dev))
		throw usageError('--demo has a state directory of its own. Leave out the location.');
	const moment = flags.now ? parseMoment(flags.now) : (now: number) => now;
	const timeLimit = Math.min(3600, wholeNumber('--timeout', flags.timeout ?? '60', 1)) * second;
	const common = {
		release,
		agentId: flags.agent && agentSlug(flags.agent),
		edits: (flags.set ?? []).map(parseAssignment),
		zone: tz && checkedZone(tz, '--tz'),
	};

	const found = locate(flags, env);
	const isFallback = mayFallBack && !flags.demo && !found.given && !existsSync(found.stateDir);
	const demo = flags.demo || isFallback ? new (await import('../demo/demo.js')).Demo() : undefined;
	if (!demo) requireLocation(found, flags);
	const clock = () => demo?.now ?? Date.now();
	const reader: ReaderOptions = demo
		? {
				...common,
				clock,
				env: {},
				zone: common.zone ?? 'UTC',
				location: locate({stateDir: demo.stateDir}, {HOME: demo.stateDir}),
			}
		: {...common, clock, env, location: found, outsideStores: flags.outsideStores};

	const readOnly = flags.readOnly === true || !['', '0', 'false'].includes(env.CLAWLOUPE_READ_ONLY ?? '');
	const whatIfs = (['set', 'now', 'release'] as const).filter(name => flags[name]?.length).map(spelling);
	const program =
		openclawBin.includes(path.sep) || (flags.openclawBin && existsSync(openclawBin))
			? path.resolve(openclawBin)
			: openclawBin;
	async function desk(): Promise<Desk> {
		const operator =
			demo?.operator ?? new (await import('../actions/openclaw.js')).OpenclawOperator(program, env, timeLimit);
		return {reader, operator, clock, readOnly, whatIfs};
	}
	const proposedSource = flags.withConfig ? readProposal(flags.withConfig, reader) : undefined;
	return {reader, proposedSource, now: zone => moment(clock(), zone), desk, readOnly, whatIfs, demo, isFallback};
}
