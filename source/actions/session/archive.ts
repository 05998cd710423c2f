import {isMainKey} from '../../model/keys.js';
import {archived, patch, refusesRun, type SessionAction} from './action.js';

export const archive: SessionAction = {
	summary: 'Archive sessions',
	key: {
		name: 'a',
		description: 'Archive or unarchive it',
		hint: 'archive',
		when: sessions => sessions.some(({archivedAt}) => archivedAt === undefined),
	},
	rpc: (session, rules) => patch({archived: true}, session, rules),
	obstacle(session) {
		if (isMainKey(session.key)) return 'the gateway does not archive a main session.';
		// With a worktree that is gone already, the gateway can refuse to unarchive it.
		const {branch = 'unknown', repoRoot = 'its repository'} = session.worktree ?? {};
		const loss = `archiving would remove its worktree (branch ${branch} of ${repoRoot}), and unarchiving does not bring back the files that git ignores.`;
		return archived(session) ?? (session.worktree && loss);
	},
	// Archiving is offered as something to undo, so whatever an unarchive would not mend refuses it.
	ties: () => ({
		run: refusesRun,
		child: {
			refusal: names => `a running child could not report back to it: ${names}. Wait for that to end, or abort it.`,
		},
		job: {
			refusal: names =>
				`archiving would disable a cron job, or make its every run fail: ${names}. Disable or move the job first.`,
		},
	}),
	consequences: ({pinnedAt}) => [
		'It leaves the gateway’s session list, and cannot be reset. The transcript is kept.',
		pinnedAt !== undefined && 'Its pin is dropped, and unarchiving does not put it back.',
		'Any queued messages are dropped, and any terminal of its own is closed.',
	],
	losesNewMessages: true,
	happened: (before, after) => before.archivedAt === undefined && after?.archivedAt !== undefined,
	undoneBy: 'unarchive',
};
