import {cite} from '../config/config.js';
import type {ResetVerdict} from '../model/reset.js';
import {sendVerdict, type SendVerdict} from '../model/send-policy.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {freshnessOf, policySource, stateVersionOf} from './freshness.js';
import {sendersOf, type Senders} from './senders.js';
import {watchesBy, type Watch} from './watchers.js';

/** `listed` may be only the first few. */
export type WatchSummary = {readonly listed: readonly Watch[]; readonly total: number; readonly pending: number};

export type SessionDetail = {
	readonly session: Session;
	readonly freshness?: ResetVerdict;
	readonly policySource?: string;
	readonly stateVersion?: number;
	readonly senders: Senders;
	readonly watchedBy: WatchSummary;
	readonly watching: WatchSummary;
	readonly send?: SendVerdict;
	readonly sendSource?: string;
};

const summarise = (watches: readonly Watch[], most: number): WatchSummary => ({
	listed: watches.slice(0, most),
	total: watches.length,
	pending: watches.filter(watch => watch.state !== 'caught-up').length,
});

/** `most` bounds each list, since one session can have thousands of senders or watches. */
export function detailOf(snapshot: Snapshot, session: Session, now: number, most = Infinity): SessionDetail {
	const {config} = snapshot;
	const freshness = freshnessOf(snapshot, session, now);
	const send = config.settings && sendVerdict(config.settings.session ?? {}, session);
	return {
		session,
		freshness,
		policySource: freshness && policySource(freshness.policy, config),
		stateVersion: stateVersionOf(snapshot, session),
		senders: sendersOf(snapshot, session, most),
		watchedBy: summarise(watchesBy(snapshot, 'target', session.key), most),
		watching: summarise(watchesBy(snapshot, 'watcher', session.key), most),
		send,
		sendSource: send?.source && cite(config, send.source),
	};
}
