import {existsSync} from 'node:fs';
import path from 'node:path';
import type {ActionContext} from '../actions/context.js';
import type {ConfigSource} from '../config/config.js';
import {parseAssignment} from '../config/edits.js';
import {expandHome, locate, type Environment, type Location, type LocationFlags} from '../config/files/locate.js';
import {readConfigSource} from '../config/files/read.js';
import type {Demo} from '../demo/demo.js';
import {agentSlug} from '../model/keys.js';
import {isVersion} from '../model/releases.js';
import type {Mode} from '../questions/context.js';
import {profilesIn, requireStateDirectory} from '../store/install/state-directory.js';
import {checkedZone} from '../store/install/time-zone.js';
import {withFreshSnapshot} from '../store/read-once.js';
import type {ReaderOptions} from '../store/reader.js';
import {Failure, usageError} from '../util/failure.js';
import {parseMoment} from '../util/moment.js';
import {second} from '../util/units.js';
import {wholeNumber} from '../util/whole-number.js';

/** The flags that say what to read and how, as they were typed. */
export type SourceFlags = LocationFlags &
	Readonly<Partial<Record<'agent' | 'release' | 'tz' | 'now' | 'openclawBin' | 'timeout' | 'withConfig', string>>> &
	Readonly<Partial<Record<'outsideStores' | 'readOnly' | 'demo', boolean>>> & {readonly set?: readonly string[]};

/** What those flags come to, for the UI's source and for every command. */
export type Setup = {
	readonly reader: ReaderOptions;
	/** The time to judge at. */
	readonly now: (zone: string) => number;
	readonly actionContext: () => Promise<ActionContext>;
	/** How long to wait for a gateway that is needed. */
	readonly timeLimit: number;
	readonly mode: Mode;
	/** The file given with `--with-config`. */
	readonly proposedSource?: ConfigSource;
	readonly demo?: Demo;
};

function requireLocation(location: Location, flags: SourceFlags): void {
	if (flags.config && !existsSync(location.configPath))
		throw new Failure('no-config', `There is no config file at ${location.configPath}. Check --config.`);
	requireStateDirectory(location, flags.stateDir !== undefined);
}

function readProposal(configPath: string, {location, env}: ReaderOptions): ConfigSource {
	if (!existsSync(configPath)) throw usageError(`There is no config file at ${configPath}. Check --with-config.`);
	return readConfigSource({...location, configPath}, env);
}

export async function setUp(flags: SourceFlags, env: Environment, mayFallBack: boolean): Promise<Setup> {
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
		zone: tz && checkedZone(tz),
	};

	const found = locate(flags, env);
	// A shell leaves the tilde alone in `--flag=~/file`.
	const typedPath = (text: string) => path.resolve(expandHome(text, found.home));
	const isFallback =
		mayFallBack && !flags.demo && !found.given && !existsSync(found.stateDir) && profilesIn(found.home).length === 0;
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
	const whatIfs = (['set', 'now', 'release'] as const).filter(name => flags[name]?.length).map(name => `--${name}`);
	const program =
		openclawBin.includes(path.sep) || (flags.openclawBin && existsSync(openclawBin))
			? typedPath(openclawBin)
			: openclawBin;
	async function actionContext(): Promise<ActionContext> {
		const executor =
			demo?.executor ?? new (await import('../actions/openclaw-executor.js')).OpenclawExecutor(program, env, timeLimit);
		return {withFreshSnapshot: use => withFreshSnapshot(reader, use), executor, clock, readOnly, whatIfs};
	}
	const proposedSource = flags.withConfig ? readProposal(typedPath(flags.withConfig), reader) : undefined;
	const mode = {readOnly, whatIfs, isDemo: demo !== undefined, isFallback};
	return {reader, proposedSource, now: zone => moment(clock(), zone), actionContext, timeLimit, mode, demo};
}
