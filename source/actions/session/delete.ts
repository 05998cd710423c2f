import {isMainKey} from '../../model/keys.js';
import {stillRunning, type SessionAction} from './action.js';

export const deletion: SessionAction = {
	summary: 'Delete sessions for good',
	key: {name: 'D', description: 'Delete it'},
	// The gateway would delete a running session. A run that begins meanwhile moves the time, which then stops it.
	rpc: ({sessionId, lifecycleRevision, updatedAt}) => ({
		method: 'sessions.delete',
		params: {
			expectedSessionId: sessionId,
			expectedLifecycleRevision: lifecycleRevision,
			expectedSessionUpdatedAt: updatedAt,
		},
	}),
	obstacle({key}, _rules, isRunning) {
		if (isMainKey(key)) return 'the gateway does not delete a main session.';
		return isRunning ? stillRunning : undefined;
	},
	consequences: ({pinnedAt}, _rules, watches) => [
		'Its row and context are gone for good. Its transcript is left as an archive file, until cleanup removes that.',
		pinnedAt !== undefined && 'It is pinned, which does not protect it from this.',
		watches > 0 && 'Its watches on other sessions are dropped.',
	],
	losesNewMessages: true,
	happened: (_before, after) => after === undefined,
	declined: ({deleted}) => (deleted === false ? 'it has no such session.' : undefined),
};
