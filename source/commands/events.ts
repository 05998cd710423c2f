import {isAbsent, resolveSession} from '../analysis/lookup.js';
import {mergeStream, type StreamEvent} from '../analysis/stream.js';
import {wholeNumber} from '../cli/flags.js';
import {printJson, printNote} from '../cli/output.js';
import type {Clock} from '../model/reset.js';
import {LiveState} from '../store/live.js';
import type {Snapshot} from '../store/snapshot.js';
import {dim} from '../terminal/line.js';
import {printedTable} from '../terminal/table.js';
import {eventColumns, whyNoLog} from '../wording/events.js';
import type {Answer, Command, Invocation} from './command.js';
import {logOf} from './signal-log.js';

const demoPace = 1000;
const everything = Number.MAX_SAFE_INTEGER;

function eventFields(event: StreamEvent) {
	if (event.source === 'stored') return event;
	const {sessionKey, agentId, kind, actorId = null, occurredAt, summary, source} = event;
	return {sequence: null, sessionKey, agentId, kind, actorType: null, actorId, occurredAt, summary, source};
}

async function follow({setup, snapshot: start}: Invocation, key: string | undefined): Promise<undefined> {
	const live = new LiveState(setup.reader);
	let sequence = start.shared.latestSequence;
	let serial = 0;
	let reported = '';
	const print = ({shared, observed, agentId, problems}: Snapshot) => {
		const stored = shared.log?.after(sequence, everything, {key, agentId, upTo: shared.latestSequence}) ?? [];
		const seen = observed.filter(event => event.serial > serial && (key ?? event.sessionKey) === event.sessionKey);
		for (const event of mergeStream(stored, seen)) printJson(eventFields(event), 0);
		if (shared.log) sequence = shared.latestSequence;
		serial = observed.at(-1)?.serial ?? 0;
		const trouble = problems.map(problem => problem.message).join('\n');
		if (trouble && trouble !== reported) printNote(trouble);
		reported = trouble;
	};
	const {demo} = setup;
	const ticker = demo && setInterval(() => demo.step(), demoPace);
	return new Promise<undefined>((_, reject) => {
		live.start({onSnapshot: print, onError: reject});
		printNote(`following ${start.location.stateDir}. Ctrl+C stops.`);
	}).finally(() => {
		clearInterval(ticker);
		live.stop();
	});
}

function list(snapshot: Snapshot, clock: Clock, key: string | undefined, limit: number): Answer {
	const events = mergeStream(logOf(snapshot)?.before(everything, limit, {key, agentId: snapshot.agentId}) ?? [], []);
	const emptiness =
		whyNoLog(snapshot) ??
		(key && isAbsent(snapshot, key)
			? `No events, and there is no session "${key}".`
			: 'No events. Channel messages, resets and pins are not logged; --follow observes them.');
	return {
		json: () => ({events}),
		text: () => [{lines: events.length > 0 ? printedTable(eventColumns(clock), events) : [[dim(emptiness)]]}],
	};
}

export const runEvents: Command = async invocation => {
	const {snapshot, clock, flags} = invocation;
	// Every agent's `global` is one key in the log, so only a key that is not stored as typed is looked up.
	const isStored = snapshot.stores.some(store => store.get(flags.key ?? ''));
	const key = flags.key && !isStored ? (resolveSession(snapshot, flags.key)?.key ?? flags.key) : flags.key;
	if (flags.follow) return follow(invocation, key);
	return list(snapshot, clock, key, flags.limit ? wholeNumber('--limit', flags.limit, 1) : everything);
};
