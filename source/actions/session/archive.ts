import {isMainKey} from '../../model/keys.js';
import {archived, patch, type SessionAction} from './action.js';

export const archive: SessionAction = {
	summary: 'Archive sessions',
	key: {
		name: 'a',
		description: 'Archive or unarchive it',
		hint: 'archive',
		when: sessions => sessions.some(({archivedAt}) => archivedAt === undefined),
	},
	rpc: (session, rules) => patch({archived: true}, session, rules),
	obstacle: session =>
		archived(session) ?? (isMainKey(session.key) ? 'the gateway does not archive a main session.' : undefined),
	consequences: ({pinnedAt}) => [
		'It leaves the gateway’s session list, and cannot be reset. The transcript is kept.',
		pinnedAt !== undefined && 'Its pin is dropped.',
	],
	losesNewMessages: true,
	happened: (before, after) => before.archivedAt === undefined && after?.archivedAt !== undefined,
	undoneBy: 'unarchive',
};
