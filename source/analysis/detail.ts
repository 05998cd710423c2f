import type {ResetVerdict} from '../model/reset.js';
import {sendVerdict, type SendVerdict} from '../model/send-policy.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {freshnessOf, stateVersionOf} from './freshness.js';
import {sendersOf, type SenderReport} from './senders.js';
import {watchesOf, type Watch} from './watchers.js';

export type SessionDetail = {
	readonly session: Session;
	readonly freshness?: ResetVerdict;
	readonly stateVersion?: number;
	readonly senders: readonly SenderReport[];
	readonly watchedBy: readonly Watch[];
	readonly watching: readonly Watch[];
	readonly send?: SendVerdict;
};

export function detailOf(snapshot: Snapshot, session: Session, now: number): SessionDetail {
	const {settings} = snapshot.config;
	const watches = watchesOf(snapshot);
	return {
		session,
		freshness: freshnessOf(snapshot, session, now),
		stateVersion: stateVersionOf(snapshot, session),
		senders: sendersOf(snapshot, session),
		watchedBy: watches.filter(({cursor}) => cursor.target === session.key),
		watching: watches.filter(({cursor}) => cursor.watcher === session.key),
		send: settings && sendVerdict(settings.session ?? {}, session),
	};
}
