import {commandFor} from '../../config/command-for.js';
import {hour, shortDuration} from '../../util/units.js';
import {count} from '../../util/values.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

/** An expired request stays in the table until the gateway next looks at it. */
const lifetime = hour;

export function pairingWaiting({snapshot, now}: Facts): Diagnosis[] {
	const waiting = (snapshot.shared.pairing?.requests() ?? []).filter(({createdAt}) => now - createdAt <= lifetime);
	return ifAny(waiting, ({channel, accountId}) => ({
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
			command: commandFor(snapshot, 'openclaw', 'pairing', 'list', `--channel=${channel}`, `--account=${accountId}`),
		},
		lead: {to: 'messages', filter: 'fate:pairing'},
	}));
}
