import {shortDuration} from '../../util/units.js';
import {count} from '../../util/values.js';
import {openRequests, pairingCommand} from '../messages/waiting.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

export function pairingWaiting({snapshot, now}: Facts): Diagnosis[] {
	const waiting = openRequests(snapshot, now);
	return ifAny(waiting, first => ({
		cause: 'waiting',
		severity: 'info',
		title: `${count(waiting.length, 'person is', 'people are')} waiting to be paired`,
		basis: 'observed',
		keys: [],
		evidence: listed(
			waiting,
			request =>
				`${request.channel}/${request.accountId} ${request.senderId}${request.name ? ` (${request.name})` : ''}, for ${shortDuration(now - request.createdAt)}`,
		),
		fix: {
			summary:
				'List the requests with their codes, and approve those that you know. A request lasts an hour, and an account holds three.',
			command: pairingCommand(snapshot, first),
		},
		lead: {to: 'messages', filter: 'fate:pairing'},
	}));
}
