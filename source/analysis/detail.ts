import {cite} from '../config/config.js';
import {toolOnlySetting} from '../model/admission/index.js';
import type {Usage} from '../model/digest.js';
import {errorIn, turnsBackwards} from '../model/messages/turn.js';
import type {Problem} from '../model/problem.js';
import type {ResetVerdict} from '../model/reset.js';
import {sendVerdict, type SendVerdict} from '../model/send-policy.js';
import {isRoom, type Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';
import {attempt, optional} from '../util/failure.js';
import type {History} from './cleanup.js';
import type {Finding} from './findings/finding.js';
import {freshnessOf, policySource, stateVersionOf} from './freshness.js';
import {storeOf} from './lookup.js';
import type {Relative} from './related.js';
import {isFailure, runStatusOf, storedStatusOf} from './run-status.js';
import type {Senders} from './senders.js';
import {watchesBy, type Watch} from './watchers.js';

/** `listed` may be only the first few. */
export type WatchSummary = {readonly listed: readonly Watch[]; readonly total: number; readonly pending: number};

export type SessionDetail = {
	readonly session: Session;
	readonly status?: string;
	readonly isFromGateway?: boolean;
	readonly freshness?: ResetVerdict;
	readonly policySource?: string;
	readonly stateVersion?: number;
	readonly senders: Senders;
	/** Why no senders are listed, if they could not be read. */
	readonly sendersFault?: string;
	readonly watchedBy: WatchSummary;
	readonly watching: WatchSummary;
	readonly send?: SendVerdict;
	readonly sendSource?: string;
	/** Set if only the `message` tool reaches its chat. `lastTurnSent` is unset with no finished turn to judge by. */
	readonly toolOnly?: {readonly source: string; readonly lastTurnSent?: boolean};
	/** Of the latest run, if that failed. */
	readonly error?: string;
	/** These come from work over every session, and are unset until that is done. */
	readonly usage?: Usage;
	/** What `usage` lacks. */
	readonly gaps?: readonly Problem[];
	readonly findings?: ReadonlyArray<Pick<Finding, 'id' | 'severity' | 'title'>>;
	readonly relatives?: ReadonlyArray<
		Pick<Session, 'id' | 'key'> & {readonly relation: Relative['relation']; readonly who: string}
	>;
	readonly history?: History;
};

const summarise = (watches: readonly Watch[], most: number): WatchSummary => ({
	listed: watches.slice(0, most),
	total: watches.length,
	pending: watches.filter(watch => watch.state !== 'caught-up').length,
});

/** `most` bounds each list, since one session can have thousands of watches. */
export const detailOf = derived(
	(snapshot: Snapshot, session: Session, most: number = Infinity): Omit<SessionDetail, 'senders'> => {
		const {config, now} = snapshot;
		const freshness = freshnessOf(snapshot, session, now);
		const send = config.settings && sendVerdict(config.settings.session ?? {}, session);
		const outcome = optional(attempt(() => runStatusOf(snapshot, session))) ?? storedStatusOf(session);
		const hasFailed = isFailure(outcome.status);
		const toolOnly = config.settings && session.delivery && toolOnlySetting(config.router(), isRoom(session));
		const [lastTurn] =
			hasFailed || toolOnly
				? turnsBackwards(storeOf(snapshot, session.agentId)?.live?.transcript(session.key) ?? [])
				: [];
		const [ofRow, ofTurn] = hasFailed ? [outcome.error, lastTurn && errorIn(lastTurn)] : [];
		// The row's error is often the turn's, with its middle left out.
		const errors = [
			ofRow && !ofTurn?.startsWith(ofRow.slice(0, 20)) && (ofTurn ? ofRow.replace(/\.$/, '') : ofRow),
			ofTurn,
		].filter(Boolean);
		return {
			error: errors.join(': ') || undefined,
			toolOnly: toolOnly && {
				source: cite(config, toolOnly),
				lastTurnSent: lastTurn?.reply && lastTurn.sentByToolAt !== undefined,
			},
			session,
			status: outcome.status,
			isFromGateway: outcome.isFromGateway,
			freshness,
			policySource: freshness && policySource(freshness.policy, config),
			stateVersion: stateVersionOf(snapshot, session),
			watchedBy: summarise(watchesBy(snapshot, 'target', session.key), most),
			watching: summarise(watchesBy(snapshot, 'watcher', session.key), most),
			send,
			sendSource: send?.source && cite(config, send.source),
		};
	},
);
