import {second} from '../../util/units.js';
import {count} from '../../util/values.js';
import type {Admission} from '../admission/admission.js';
import {isOpen, type Arrival} from './arrival.js';
import {stored, unknown, type Evidence, type Fate, type Verdict} from './fate.js';
import {longestWait} from './turn.js';

/** The turn of an admitted message, or the answer to a command, is written within this time. */
const startingTime = 10 * second;

const byConfig = (fate: Fate, {reason, source, advice}: Admission): Verdict => ({
	fate,
	basis: 'inferred',
	stage: 'admitted',
	reason,
	source,
	advice,
});

const triesOf = ({attempts, error}: Arrival) =>
	attempts > 0 && error ? ` after ${count(attempts, 'failed attempt')}: ${error}` : '';

function blockedInWords(arrival: Arrival, {id, eventId, attempts, error}: Arrival): string {
	const failing = `has failed ${attempts} times${error ? `: ${error}` : ''}`;
	return id === arrival.id
		? `it holds up its chat’s queue, and ${failing}`
		: `it waits behind event ${eventId}, which ${failing}`;
}

/** A row that is still in the queue, or was given up there. */
export function queueVerdict({arrival, isAlive, cached, blocker}: Evidence): Verdict | undefined {
	const {status, error} = arrival;
	const tries = triesOf(arrival);
	if (status === 'failed')
		return stored(
			'unknown',
			'admitted',
			`the gateway gave it up${tries || (error ? `: ${error}` : '')}`,
			'Mend the cause, then resubmit it.',
		);
	if (status === 'completed') return undefined;
	if (!isOpen(arrival))
		return stored(
			'unknown',
			'admitted',
			`the queue marks it "${status}"${tries}, and clawloupe does not know that status`,
		);
	const stage = cached ? 'queued' : 'admitted';
	if (blocker)
		return stored(
			'in-progress',
			stage,
			blockedInWords(arrival, blocker),
			`Mend the cause, and ${isAlive ? 'restart' : 'start'} the gateway.`,
		);
	if (!isAlive)
		return stored('in-progress', stage, 'it is in the queue, and the gateway is down', 'Start the gateway.');
	return stored(
		'in-progress',
		stage,
		status === 'claimed' && !tries ? 'the gateway is handling it' : `it is waiting in its chat’s queue${tries}`,
	);
}

/** What is left to do depends on what has happened since. */
function pairingVerdict(verdict: Verdict, {pairingNow}: Evidence): Verdict {
	const standing = pairingNow();
	if (standing === 'approved')
		return {...verdict, reason: 'the sender had not been approved then, and is now', advice: undefined};
	const advice =
		standing === 'requested'
			? 'Approve the request.'
			: 'No request of theirs is open now. Have them write again and approve that one, or add their id to allowFrom.';
	return {...verdict, advice};
}

function droppedVerdict(admission: Admission | undefined): Verdict | undefined {
	if (admission?.verdict !== 'dropped') return undefined;
	const {check} = admission;
	return byConfig(
		check === 'direct' ? 'dm-blocked' : check === 'sender' ? 'group-sender-blocked' : 'group-blocked',
		admission,
	);
}

function waitingVerdict({arrival, session, isSessionRunning, isAlive, now}: Evidence): Verdict | undefined {
	const age = now - (arrival.endedAt ?? arrival.at);
	if (!isAlive || age < -startingTime) return undefined;
	if (age < longestWait && (session?.runStartedAt ?? 0) <= arrival.at + startingTime && isSessionRunning())
		return stored('in-progress', 'queued', 'it is waiting for its session’s run to end');
	return age < startingTime ? stored('in-progress', 'routed', 'it has only just arrived') : undefined;
}

const noTurn = 'no turn is stored for it';

function cachedVerdict(evidence: Evidence, addressesBot: boolean): Verdict {
	const {admission, session} = evidence;
	if (admission?.verdict === 'needs-mention' && !addressesBot) return byConfig('no-mention', admission);
	const refusal = session?.trouble?.recoveryGaveUp && '; its session refuses new work, since recovery gave up';
	return (
		(admission?.check === 'sender' ? droppedVerdict(admission) : undefined) ??
		waitingVerdict(evidence) ??
		unknown(
			'routed',
			`it was admitted, but ${noTurn}${refusal ?? '; its session may have been deleted, or the config changed'}`,
		)
	);
}

function uncachedVerdict(evidence: Evidence): Verdict {
	const {admission, arrival, later, isCacheWhole, rules} = evidence;
	const gotAnswer = later[0]?.isOwn && later[0].sentAt <= (arrival.endedAt ?? arrival.at) + second;
	if (gotAnswer && !rules.cachesCommands)
		return unknown('admitted', 'the bot answered with no turn, so it was probably a command');
	const dropped = droppedVerdict(admission);
	if (dropped) return dropped;
	if (isCacheWhole && admission?.verdict === 'pairing') return pairingVerdict(byConfig('pairing', admission), evidence);
	if (isCacheWhole && admission?.verdict === 'unchecked' && admission.check === 'sender') {
		const reason =
			'probably its sender is not in the room’s list; who wrote is not stored, and a reaction looks the same';
		return byConfig('group-sender-blocked', {...admission, reason, advice: 'Add the sender’s id to it.'});
	}
	const wouldAdmit = admission?.verdict === 'admitted' || admission?.verdict === 'needs-mention';
	if (isCacheWhole && wouldAdmit)
		return unknown('admitted', 'today’s config would let it in, so it may be a reaction, or the config has changed');
	const hint = admission && admission.verdict !== 'admitted' && admission.check ? `; ${admission.reason}` : '';
	return (
		(wouldAdmit || !admission ? waitingVerdict(evidence) : undefined) ??
		unknown('admitted', `${noTurn}, and nothing says why${hint}`)
	);
}

/** The fate of an arrival that left no turn. */
export function verdictWithoutTurn(evidence: Evidence): Verdict {
	const {cached, lane, request, admission, isEdit} = evidence;
	if (cached?.text.startsWith('/') || lane.isControl)
		return stored('command', 'routed', 'a command, which the gateway handles or refuses without the model');
	if (cached) return cachedVerdict(evidence, cached.addressesBot);
	if (isEdit) return {...unknown('admitted', 'an edit of an earlier message'), basis: 'stored'};
	if (!request) return uncachedVerdict(evidence);
	const source = admission?.verdict === 'pairing' ? admission.source : undefined;
	const verdict = stored('pairing', 'admitted', 'the sender was asked to pair, and had not been approved');
	return pairingVerdict({...verdict, source}, evidence);
}
