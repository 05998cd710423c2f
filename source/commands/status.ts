import type {Connection} from '../model/connection.js';
import {printJson, printNote} from '../terminal/output.js';
import {usageError} from '../util/failure.js';
import {statusBlocks} from '../wording/connection.js';
import type {Command, Invocation} from './command.js';
import {withNulls} from './json-fields.js';

const isConnected = {connected: true, running: true, connecting: false, down: false, off: false};
const isApplied = {applied: true, waiting: false, rejected: false, unused: false, unknown: null};

/** A list is empty with no connection, and null where a connected gateway has not answered. */
function statusFields({state, message, channels, runs, config, incognito, utcOffset}: Connection) {
	const connected = state === 'connected';
	const unanswered = connected ? null : [];
	return withNulls({
		connected,
		reason: connected ? null : state,
		message,
		channels:
			channels?.map(({channel, accountId, state: health, lastError, quietSince}) =>
				withNulls({channel, accountId, connected: isConnected[health], state: health, lastError, quietSince}),
			) ?? unanswered,
		active: runs ?? unanswered,
		config: withNulls({applied: config && isApplied[config.state], state: config?.state, issues: config?.issues ?? []}),
		incognito:
			incognito?.basis === 'none' ? [] : incognito && 'keys' in incognito ? incognito.keys.map(key => ({key})) : null,
		incognitoBasis: incognito?.basis,
		utcOffset,
	});
}

async function printChanges({follow, flags, overview}: Invocation): Promise<never> {
	let printed: string | undefined;
	const following = follow(
		ask => {
			const {connection} = ask('overview', {});
			const line = JSON.stringify(statusFields(connection));
			if (connection.state !== 'unasked' && line !== printed) printJson(statusFields(connection), 0);
			printed = line;
		},
		{watchesIncognito: flags.incognito === true},
	);
	printNote(`following ${overview.stateDir}. Ctrl+C stops.`);
	return following;
}

export const runStatus: Command = async invocation => {
	const {flags, overview} = invocation;
	if (flags.follow) return printChanges(invocation);
	if (flags.incognito) throw usageError('--incognito goes with --follow, since it watches for them from then on.');
	return {
		json: () => statusFields(overview.connection),
		text: () => [{prose: statusBlocks(overview, overview.clock, 'To watch for them, add --follow --incognito.')}],
	};
};
