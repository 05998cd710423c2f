import {isMainKey} from '../../model/keys.js';
import {asRecord, asText} from '../../util/values.js';
import {closesTheRest, refusesRun, releasesBinding, type SessionAction} from './action.js';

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
	obstacle({key, modelSelectionLocked, isPluginOwned}, rules) {
		if (isMainKey(key)) return 'the gateway does not delete a main session.';
		const isLocked = rules.resetMarkers && modelSelectionLocked && !isPluginOwned;
		return isLocked ? 'the gateway does not delete a model-locked session.' : undefined;
	},
	consequences: ({pinnedAt}, _rules, watches) => [
		'Its row and context are gone for good. Its transcript is left as an archive file, until cleanup removes that.',
		pinnedAt !== undefined && 'It is pinned, which does not protect it from this.',
		watches() > 0 && 'Its watches on other sessions are dropped.',
		closesTheRest,
	],
	ties: ({deleteForcesWorktree}) => ({
		run: refusesRun,
		child: {refusal: names => `deleting it would stop a running child: ${names}. Wait for that to end, or abort it.`},
		worktree: {
			effect: name =>
				`Its worktree ${name} is removed${deleteForcesWorktree ? '' : ', unless it has changes or commits that are nowhere else'}. Files in it that git ignores are lost.`,
			ends: deleteForcesWorktree || undefined,
		},
		job: {
			effect: name =>
				`The cron job ${name} is tied to it and stays enabled. Its next run there starts an empty session.`,
			ends: false,
		},
		binding: releasesBinding,
		cache: {effect: name => `The chat’s recent text remains in ${name}, in state/openclaw.sqlite, and at Telegram.`},
	}),
	losesNewMessages: true,
	happened: (_before, after) => after === undefined,
	declined({deleted, worktreePreserved}) {
		const reason = asText(asRecord(worktreePreserved).reason);
		return deleted === false ? 'it has no such session.' : reason && `it kept the worktree (${reason}).`;
	},
};
