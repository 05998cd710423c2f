import {pinsInWords} from '../../model/pins.js';
import {wasReset} from '../../model/session.js';
import {count} from '../../util/values.js';
import {archived, closesTheRest, releasesBinding, type SessionAction} from './action.js';

export const reset: SessionAction = {
	summary: 'Start sessions afresh',
	key: {name: 'r', description: 'Reset it', hint: 'reset'},
	rpc: ({sessionId}, rules) => ({
		method: 'sessions.reset',
		params: {reason: 'reset', ...(rules.resetTakesSessionId && {expectedSessionId: sessionId})},
	}),
	obstacle: (session, rules) =>
		archived(session) ??
		(rules.resetMarkers && session.modelSelectionLocked
			? 'the gateway does not reset a model-locked session.'
			: undefined),
	consequences: ({goalStatus, ...session}, _rules, watches) => [
		'The agent loses this context. The transcript is kept.',
		goalStatus ? `Its goal (${goalStatus}) is dropped.` : 'A goal would be dropped; it has none.',
		watches() > 0
			? `Its ${count(watches(), 'watch', 'watches')} on other sessions ${watches() > 1 ? 'are' : 'is'} dropped, with any notices owed.`
			: 'Its own watches would be dropped; it has none.',
		pinsInWords(session) !== '' &&
			`It stays pinned to ${pinsInWords(session)}, so a reset does not mend a failure of that.`,
		closesTheRest,
	],
	ties: () => ({
		run: {effect: () => 'Its run is interrupted.'},
		child: {effect: name => `Its running child ${name} is stopped, and gives no result.`, ends: true},
		binding: releasesBinding,
	}),
	losesNewMessages: true,
	happened: (before, after) =>
		after !== undefined && (wasReset(before, after) || before.lifecycleRevision !== after.lifecycleRevision),
};
