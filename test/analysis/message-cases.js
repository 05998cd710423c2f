import {day, hour, minute} from '../../source/util/units.js';
import {now} from '../support/state.js';
import {ada, keyOf, Traffic} from '../support/traffic.js';

/** An install, after `play` has written its traffic. */
const after = play => () => {
	const traffic = new Traffic({allowFrom: [ada.id]});
	play(traffic);
	return traffic;
};

const queued = attempts =>
	after(traffic => {
		traffic.arrive(ada.id, {status: 'pending', attempts, last_error: 'dispatch failed'});
		traffic.arrive(ada.id, {status: 'pending'});
	});
const givenUp = at => after(traffic => traffic.arrive(ada.id, {status: 'failed', failed_at: at, attempts: 8}));
const recovery = fields => after(traffic => traffic.put({[keyOf(ada.id)]: {mainRestartRecovery: fields}}));

/** Each is the error of a turn, or nothing for one that was answered. */
const turns = (...errors) =>
	after(traffic => {
		for (const error of errors) {
			if (error) traffic.end(traffic.turn(ada.id, ada), {error});
			else traffic.answered(ada.id, ada);
		}
	});
/** The same failures, in a session that someone or the gateway has pinned to a login. */
const pinnedBy = authProfileOverrideSource => () => {
	const traffic = turns('401', '401', '401')();
	return traffic.put({[keyOf(ada.id)]: {authProfileOverride: 'big:old', authProfileOverrideSource}});
};
const [tooLong, claimed, denied] = ['prompt is too long', 'Session already has an active turn claim', '401 bad key'];

export const replyCases = {
	'queue-blocked': {
		blocked: ['warning', queued(40), queued(1)],
		'dead-letter': ['warning', givenUp(now - hour), givenUp(now - 8 * day)],
	},
	'recovery-gave-up': {
		tombstone: ['warning', recovery({tombstone: {reason: 'retry budget spent'}}), recovery({chargedAttempts: 2})],
	},
	'turns-failing': {
		pinned: ['warning', pinnedBy('user'), pinnedBy('auto')],
		overflow: ['warning', turns(tooLong, tooLong, tooLong), turns(tooLong, tooLong, tooLong, undefined)],
		'turn-claim': ['warning', turns(claimed), turns(claimed, undefined)],
		error: ['warning', turns(denied, denied, denied), turns(denied, undefined, denied, denied)],
	},
	'reply-undelivered': {
		undelivered: [
			'warning',
			after(traffic => traffic.refused(ada.id, ada)),
			after(traffic => traffic.refused(ada.id, ada, 'hello', 'acknowledged')),
		],
	},
};

const job = (consecutiveErrors, enabled = 1) =>
	after(traffic => {
		const state = JSON.stringify({consecutiveErrors, lastRunAtMs: now - minute, lastError: 'timeout'});
		traffic.row('cron_jobs', {job_id: 'digest', name: 'Digest', enabled, state_json: state});
	});

export const cronCases = {'cron-failing': {failing: ['warning', job(3), job(2)]}};

const askedAgo = time => after(traffic => traffic.askedToPair({id: 43}, {after: now - time - traffic.at}));

export const pairingCases = {'pairing-waiting': {waiting: ['info', askedAgo(10 * minute), askedAgo(2 * hour)]}};
