import {isDeepStrictEqual} from 'node:util';
import {diagnose} from '../analysis/findings/index.js';
import {summaryOf, type ProfileSummary} from '../analysis/profile-summary.js';
import {requireLocalSessions} from '../analysis/remote.js';
import {locate} from '../config/files/locate.js';
import {unasked, type Connection} from '../model/connection.js';
import {realPath} from '../store/files/file-system.js';
import {configuredPort} from '../store/install/gateway.js';
import {StateReader} from '../store/reader.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import type {Task} from '../util/task.js';
import {second} from '../util/units.js';
import {restPerCost, type Host} from './background.js';
import {profilesAround, type Launch, type Profile} from './profiles.js';
import {runSliced} from '../util/slices.js';

const patience = 200;
const timeLimit = 10 * second;
const rereadInterval = 10 * second;

/** A directory without a gateway of its own may be a copy, and then its lock or its config names the original's port. */
const portsOfOriginal = ({gateway, config, location}: Snapshot) =>
	gateway.state === 'up' ? [] : [gateway.port, configuredPort(config, location)];

/** The profiles beside the open one. Each is read whole and let go of, and a paired gateway is asked once. */
export class Neighbours {
	readonly #summaries = new Map<string, ProfileSummary>();
	/** When each profile is to be read again. */
	readonly #dueAt = new Map<string, number>();
	readonly #said = new Map<string, Connection>();
	readonly #asking = new Set<string>();

	constructor(
		private readonly launch: Launch,
		private readonly host: Host,
	) {}

	around(open: Snapshot): Array<ProfileSummary & {readonly isCurrent: boolean}> {
		const all = profilesAround(this.launch).map(profile => {
			const {name, stateDir} = profile;
			const isCurrent = realPath(stateDir) === open.realStateDir;
			const isHeld = open.moment.isPaused && this.#summaries.has(stateDir);
			if (!isCurrent && !isHeld && performance.now() >= (this.#dueAt.get(stateDir) ?? 0))
				this.#read(profile, open).catch(this.host.onError);
			return {name, stateDir, ...this.#summaries.get(stateDir), isCurrent};
		});
		return all.some(({isCurrent}) => isCurrent) ? all : [{stateDir: open.location.stateDir, isCurrent: true}, ...all];
	}

	async #read(profile: Profile, open: Snapshot): Promise<void> {
		const {stateDir} = profile;
		const said = this.#said.get(stateDir);
		this.#dueAt.set(stateDir, Infinity);
		const read = await runSliced(
			this.#summarise(profile, open.now, portsOfOriginal(open)),
			() => this.host.signal.aborted,
		);
		if (!read) return;
		const rest = said === this.#said.get(stateDir) ? Math.max(rereadInterval, restPerCost * read.cost) : 0;
		this.#dueAt.set(stateDir, performance.now() + rest);
		this.#summaries.set(stateDir, read.value);
		this.host.onChange();
	}

	*#summarise(profile: Profile, now: number, barredPorts: readonly unknown[]): Task<ProfileSummary> {
		const {name, stateDir, flags, env} = profile;
		let reader: StateReader | undefined;
		try {
			reader = new StateReader({location: locate(flags, env), env, outsideStores: flags.outsideStores}, patience);
			yield* reader.rescan();
			const {state, port} = reader.snapshot().gateway;
			if (state === 'up' && !barredPorts.includes(port)) {
				this.#ask(profile, reader.snapshot()).catch(this.host.onError);
				reader.setConnection(this.#said.get(stateDir) ?? unasked);
			}
			const snapshot = reader.snapshot();
			requireLocalSessions(snapshot);
			return summaryOf({name, stateDir}, snapshot, yield* diagnose(snapshot, now));
		} catch (error) {
			if (!(error instanceof Failure)) throw error;
			return {name, stateDir, error: error.message};
		} finally {
			reader?.close();
		}
	}

	/** The answer goes into the next reading, which a new one brings on. */
	async #ask({stateDir, env}: Profile, snapshot: Snapshot): Promise<void> {
		const last = this.#said.get(stateDir);
		if (this.#asking.has(stateDir) || last?.state === 'other-gateway') return;
		this.#asking.add(stateDir);
		const {askOnce} = await import('../connection/ask-once.js');
		const said = await askOnce({
			env,
			snapshot: () => snapshot,
			topics: ['channels', 'config'],
			isRequired: false,
			timeLimit,
		});
		this.#asking.delete(stateDir);
		if (last ? isDeepStrictEqual(said, last) : said.state === 'not-paired') return;
		this.#said.set(stateDir, said);
		if (this.#dueAt.get(stateDir) !== Infinity) this.#dueAt.delete(stateDir);
		this.host.onChange();
	}
}
