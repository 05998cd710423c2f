import {day, shortDuration} from '../../util/units.js';
import {count} from '../../util/values.js';
import {blockedLanes, deadLettersCommand, queueOf} from '../messages/waiting.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

const staysNews = 7 * day;

function blocked({snapshot, now}: Facts): Diagnosis[] {
	const lanes = blockedLanes(snapshot, now);
	const waiting = lanes.reduce((sum, {size}) => sum + size, 0);
	return ifAny(lanes, ({head: oldest}) => ({
		cause: 'blocked',
		severity: 'warning',
		title: `${count(waiting, 'inbound message has', 'inbound messages have')} waited up to ${shortDuration(now - oldest.at)} behind one that keeps failing`,
		basis: 'observed',
		keys: [],
		evidence: listed(
			lanes,
			({head, size}) =>
				`${queueOf(head)}: ${size} waiting for ${shortDuration(now - head.at)}; event ${head.eventId} failed ${head.attempts} times${head.error ? ` (${head.error})` : ''}`,
		),
		fix: {
			summary:
				'A chat’s messages are handled in order, so the rest wait for the first. Mend the cause of its error, and restart the gateway.',
		},
		lead: {to: 'messages', filter: 'fate:in-progress'},
	}));
}

function deadLetters({snapshot, now}: Facts): Diagnosis[] {
	const failed = snapshot.shared.unfinishedArrivals.filter(({status}) => status === 'failed');
	const recent = failed.filter(({at, endedAt = at}) => now - endedAt <= staysNews).reverse();
	return ifAny(recent, first => ({
		cause: 'dead-letter',
		severity: 'warning',
		title: `${count(recent.length, 'inbound message was', 'inbound messages were')} given up and never handled`,
		basis: 'observed',
		keys: [],
		evidence: listed(
			recent,
			row =>
				`${queueOf(row)}: event ${row.eventId}, ${shortDuration(now - row.at)} ago${row.error ? ` (${row.error})` : ''}`,
		),
		fix: snapshot.release.rules.listsDeadLetters
			? {
					summary: 'Mend the cause. Then list them, and hand each back with "dead-letters resubmit".',
					command: deadLettersCommand(snapshot, first),
				}
			: {summary: 'Mend the cause, and ask the senders to write again.'},
		lead: {to: 'messages', filter: 'is:failed fate:unknown'},
	}));
}

export const queueBlocked = (facts: Facts): Diagnosis[] => [...blocked(facts), ...deadLetters(facts)];
