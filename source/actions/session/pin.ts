import {classifyKey, pinHolds} from '../../model/cleanup/protections.js';
import type {Rules} from '../../model/releases.js';
import type {Session} from '../../model/session.js';
import {archived, patch, type SessionAction} from './action.js';

const wouldHold = (session: Session, rules: Rules) => pinHolds(session, classifyKey(session.key, rules), rules);

export const pin: SessionAction = {
	summary: 'Protect sessions from cleanup',
	key: {
		name: 'p',
		description: 'Pin or unpin it',
		when: sessions => sessions.some(({pinnedAt}) => pinnedAt === undefined),
	},
	rpc: (session, rules) => patch({pinned: true}, session, rules),
	obstacle(session, rules) {
		if (session.pinnedAt !== undefined) return archived(session) ?? 'the session is pinned already.';
		const isPinnable = rules.pinsSubagents || wouldHold(session, rules);
		return archived(session) ?? (isPinnable ? undefined : 'the gateway does not pin a child session.');
	},
	consequences: (session, rules) => [
		wouldHold(session, rules) ? 'Cleanup will skip it.' : 'On this release the pin does not protect it from cleanup.',
	],
	happened: (before, after) => before.pinnedAt === undefined && after?.pinnedAt !== undefined,
	undoneBy: 'unpin',
};
