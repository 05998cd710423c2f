import {isDeepStrictEqual} from 'node:util';
import {diagnose} from '../analysis/findings/index.js';
import {summaryOf, type ProfileSummary} from '../analysis/profile-summary.js';
import {requireLocalSessions} from '../analysis/remote.js';
import {locate} from '../config/files/locate.js';
import {unasked, type Connection} from '../model/connection.js';
import type {Neighbour} from '../questions/profiles.js';
import {realPath} from '../store/files/file-system.js';
import {configuredPort} from '../store/install/gateway.js';
import {StateReader} from '../store/reader.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import type {Task} from '../util/task.js';
import {second} from '../util/units.js';
import type {Host} from './background.js';
import {profilesAround, type Launch, type Profile} from './profiles.js';

const patience = 200;
const timeLimit = 10 * second;

/** A directory without a gateway of its own may be a copy, and then its lock or its config names the original's port. */
const portsOfOriginal = ({gateway, config, location}: Snapshot) =>
	gateway.state === 'up' ? [] : [gateway.port, configuredPort(config, location)];

/** The profiles beside the open one. Each is read whole and let go of, and a paired gateway is asked once. */
export class Neighbours {
	readonly #said = new Map<string, Connection>();
	readonly #asking = new Set<string>();

	constructor(
		private readonly launch: Launch,
		private readonly host: Pick<Host, 'onChange' | 'onError'>,
	) {}

	around(open: Snapshot, now: number): Neighbour[] {
		const {realStateDir, location} = open;
		const barredPorts = portsOfOriginal(open);
		const all = profilesAround(this.launch).map((profile): Neighbour => {
			const {name, stateDir} = profile;
			if (realPath(stateDir) === realStateDir) return {name, stateDir};
			return {name, stateDir, said: this.#said.get(stateDir), read: () => this.#summarise(profile, now, barredPorts)};
		});
		return all.every(({read}) => read) ? [{stateDir: location.stateDir}, ...all] : all;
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
		this.host.onChange();
	}
}
