import type {StreamEvent} from '../analysis/stream.js';
import {dim} from '../terminal/line.js';
import {printJson, printNote} from '../terminal/output.js';
import {printedTable} from '../terminal/table.js';
import {wholeNumber} from '../util/whole-number.js';
import {eventColumns} from '../wording/events.js';
import type {Command, Invocation} from './command.js';
import {keyMeant} from './named-session.js';

function eventFields(event: StreamEvent) {
	if (event.source === 'stored') return event;
	const {sessionKey, agentId, kind, actorId = null, occurredAt, summary, source} = event;
	return {
		sequence: null,
		sessionKey: sessionKey || null,
		agentId: agentId || null,
		kind,
		actorType: null,
		actorId,
		occurredAt,
		summary,
		source,
	};
}

async function printNewEvents({ask, follow, overview}: Invocation, key: string | undefined): Promise<never> {
	let mark = {...ask('eventsSince', {key}).mark, serial: 0};
	let reported = '';
	const following = follow(askNow => {
		const news = askNow('eventsSince', {key, mark});
		for (const event of news.events) printJson(eventFields(event), 0);
		mark = news.mark;
		const trouble = askNow('overview', {})
			.problems.map(problem => problem.message)
			.join('\n');
		if (trouble && trouble !== reported) printNote(trouble);
		reported = trouble;
	});
	printNote(`following ${overview.stateDir}. Ctrl+C stops.`);
	return following;
}

export const runEvents: Command = async invocation => {
	const {
		ask,
		flags,
		overview: {clock, whyNoLog},
	} = invocation;
	const {key, isAbsent} = flags.key
		? ask('loggedKey', {key: keyMeant(invocation, flags.key)})
		: {key: undefined, isAbsent: false};
	if (flags.follow) return printNewEvents(invocation, key);
	const events = ask('storedEvents', {key, limit: flags.limit ? wholeNumber('--limit', flags.limit, 1) : undefined});
	const emptiness =
		whyNoLog ??
		(isAbsent
			? `No events, and there is no session "${key ?? ''}".`
			: 'No events. Channel messages, resets and pins are not logged; --follow observes them.');
	return {
		json: () => ({events}),
		text: () => [
			{lines: events.length > 0 ? printedTable(eventColumns(clock), ask('namesOf', {events})) : [[dim(emptiness)]]},
		],
	};
};
