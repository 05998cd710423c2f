import {patch, type SessionAction} from './action.js';

export const unpin: SessionAction = {
	summary: 'Let cleanup take pinned sessions again',
	key: {
		name: 'p',
		description: 'Pin or unpin it',
		when: sessions => sessions.every(({pinnedAt}) => pinnedAt !== undefined),
	},
	rpc: (session, rules) => patch({pinned: false}, session, rules),
	obstacle: ({pinnedAt}) => (pinnedAt === undefined ? 'the session is not pinned.' : undefined),
	consequences: () => ['Cleanup may take it once nothing else protects it. Its age counts from now.'],
	happened: (before, after) => before.pinnedAt !== undefined && after !== undefined && after.pinnedAt === undefined,
	undoneBy: 'pin',
};
