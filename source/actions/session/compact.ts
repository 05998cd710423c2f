import {asText} from '../../util/values.js';
import {archived, refusesRun, type SessionAction} from './action.js';

export const compact: SessionAction = {
	summary: 'Have the model summarise the context of sessions',
	key: {name: 'C', description: 'Compact its context'},
	rpc: () => ({method: 'sessions.compact', params: {}}),
	obstacle: archived,
	ties: () => ({run: refusesRun}),
	consequences: () => [
		'The model is called, and paid, to summarise the older turns. The agent keeps only that summary of them.',
	],
	losesNewMessages: true,
	happened: (before, after) => (after?.compactionCount ?? 0) > (before.compactionCount ?? 0),
	declined: ({compacted, reason}) =>
		compacted === false ? (asText(reason) ?? 'there is nothing to compact.') : undefined,
};
