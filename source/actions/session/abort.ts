import type {SessionAction} from './action.js';

export const abort: SessionAction = {
	summary: 'Stop the runs of sessions',
	key: {name: 'K', description: 'Abort its run'},
	rpc: () => ({method: 'sessions.abort', params: {}}),
	obstacle: (_session, _rules, isRunning) => (isRunning() ? undefined : 'the session is not running.'),
	consequences: () => [
		'Its run stops with no reply. What its tools have done stays done, and queued messages still run.',
	],
	ties: ({abortCascades}) => ({
		child: {
			effect: name =>
				abortCascades ? `Its running child ${name} is stopped too.` : `Its child ${name} keeps running.`,
			ends: abortCascades || undefined,
		},
	}),
	// The call takes no guard, so a run that began after the preview calls for a new one.
	losesNewMessages: true,
	happened: (before, after) =>
		after !== undefined &&
		before.status === 'running' &&
		(after.status === 'killed' || after.runStartedAt !== before.runStartedAt),
	declined: ({status}) => (status === 'no-active-run' ? 'it has no run there that it can stop.' : undefined),
	showsLate: true,
};
