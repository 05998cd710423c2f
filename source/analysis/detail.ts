import type {ResetVerdict} from '../model/reset.js';
import {sendVerdict, type SendVerdict} from '../model/send-policy.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {freshnessOf, stateVersionOf} from './freshness.js';
import {sendersOf, type SenderReport} from './senders.js';
import {watchesBy, type Watch} from './watchers.js';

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
	return {
		session,
		freshness: freshnessOf(snapshot, session, now),
		stateVersion: stateVersionOf(snapshot, session),
		senders: sendersOf(snapshot, session),
		watchedBy: watchesBy(snapshot, 'target', session.key),
		watching: watchesBy(snapshot, 'watcher', session.key),
		send: settings && sendVerdict(settings.session ?? {}, session),
	};
}
