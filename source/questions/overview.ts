import {dmScopeOf} from '../analysis/simulation.js';
import {commandFor} from '../config/command-for.js';
import type {Clock} from '../model/reset.js';
import type {DmScope} from '../model/settings.js';
import type {Snapshot} from '../store/snapshot.js';
import {count} from '../util/values.js';
import {caveatsOf, configFaultOf, whyNoLog} from '../wording/caveats.js';
import type {Context, Mode} from './context.js';

/** What every screen and command says about the directory. */
export type Overview = Mode &
	Pick<Snapshot, 'agentId' | 'complete' | 'connection' | 'problems' | 'zoneSource'> & {
		readonly stateDir: string;
		readonly home: string;
		readonly release: Pick<Snapshot['release'], 'version' | 'source'>;
		readonly gateway: Snapshot['gateway']['state'];
		/** Set while the gateway is up and not paired. */
		readonly connectCommand?: string;
		readonly clock: Clock;
		/** Unset while nothing can be predicted. */
		readonly dmScope?: DmScope;
		readonly hasSessions: boolean;
		readonly hasReadableStore: boolean;
		readonly caveats: readonly string[];
		readonly invalidConfig?: {readonly fault: string; readonly basis: string; readonly willMigrate: boolean};
		readonly whyNoLog?: string;
	};

export function overview({snapshot, mode}: Context): Overview {
	const {location, release, config, agentId, complete, connection, problems, zoneSource} = snapshot;
	const canPair = connection.state === 'not-paired' && snapshot.gateway.state === 'up' && !mode.isDemo;
	const fault = configFaultOf(snapshot);
	return {
		...mode,
		agentId,
		complete,
		connection,
		connectCommand: canPair ? commandFor(snapshot, 'clawloupe', 'connect') : undefined,
		problems,
		zoneSource,
		stateDir: location.stateDir,
		home: location.home,
		release: {version: release.version, source: release.source},
		gateway: snapshot.gateway.state,
		clock: {now: snapshot.now, zone: snapshot.zone},
		dmScope: config.settings && dmScopeOf(config),
		hasSessions: snapshot.sessions.length > 0,
		hasReadableStore: snapshot.stores.some(store => store.live),
		caveats: caveatsOf(snapshot),
		invalidConfig: fault && {...fault, willMigrate: config.startup === 'migrates'},
		whyNoLog: whyNoLog(snapshot),
	};
}

export function damagedRows({snapshot}: Context): string | undefined {
	const damaged = snapshot.sessions.filter(session => session.malformed);
	return (
		damaged[0] &&
		`${count(damaged.length, 'row')} with fields of the wrong type, read as missing, such as ${damaged[0].malformed?.join(', ') ?? ''} in ${damaged[0].key}.`
	);
}
