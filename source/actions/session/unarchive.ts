import {patch, type SessionAction} from './action.js';

export const unarchive: SessionAction = {
	summary: 'Bring sessions back from the archive',
	key: {
		name: 'a',
		description: 'Archive or unarchive it',
		when: sessions => sessions.every(({archivedAt}) => archivedAt !== undefined),
	},
	rpc: (session, rules) => patch({archived: false}, session, rules),
	obstacle: ({archivedAt}) => (archivedAt === undefined ? 'the session is not archived.' : undefined),
	consequences: ({worktree}) => [
		'It returns to the gateway’s session list, without any pin that it had before.',
		worktree !== undefined && 'Its worktree is restored from a snapshot, which lacks the files that git ignores.',
	],
	happened: (before, after) => before.archivedAt !== undefined && after !== undefined && after.archivedAt === undefined,
	undoneBy: 'archive',
};
