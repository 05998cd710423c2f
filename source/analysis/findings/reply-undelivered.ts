import {day, minute, shortDuration} from '../../util/units.js';
import {count} from '../../util/values.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

/** Someone who has blocked the bot never writes again, so the note would stay for good. */
const staysNews = 7 * day;
const longestSend = 5 * minute;

export function replyUndelivered({snapshot, now}: Facts): Diagnosis[] {
	const lost = snapshot.sessions.flatMap(({key, trouble, archivedAt}) => {
		const note = trouble?.undelivered;
		if (!note || archivedAt !== undefined || now - note.at > staysNews) return [];
		return note.state === 'owed' || (note.state === 'sending' && now - note.at > longestSend) ? {key, ...note} : [];
	});
	return ifAny(lost, first => ({
		cause: 'undelivered',
		severity: 'warning',
		title: `${count(lost.length, 'reply was', 'replies were')} not delivered`,
		basis: 'observed',
		keys: lost.map(({key}) => key),
		evidence: listed(lost, ({key, to, at}) => `${key}${to ? `, to ${to}` : ''}, ${shortDuration(now - at)} ago`),
		fix: {
			summary:
				'The gateway does not send it again, and apologises when that chat next writes. Its log has the service’s answer: a 403 means that the bot was blocked or removed.',
		},
		lead: {to: 'messages', filter: `key:${first.key}`},
	}));
}
