import {commandFor} from '../../config/command-for.js';
import {downChannels} from '../../model/connection.js';
import {count} from '../../util/values.js';
import {ifAny, listed, requireAnswer, type Diagnosis, type Facts} from './finding.js';

export function channelDown(facts: Facts): Diagnosis[] {
	requireAnswer(facts, 'channels');
	const {snapshot} = facts;
	const down = downChannels(snapshot.connection);
	return ifAny(down, () => ({
		cause: 'down',
		severity: 'warning',
		title: `${count(down.length, 'channel account is', 'channel accounts are')} down, so no message arrives there`,
		basis: 'gateway',
		keys: [],
		evidence: listed(
			down,
			({channel, accountId, lastError}) => `${channel}, account ${accountId}: ${lastError ?? 'it gives no error'}`,
		),
		fix: {
			summary: 'Check the account’s token or login, and that this host can reach the service. This command tries each.',
			command: commandFor(snapshot, 'openclaw', 'channels', 'status', '--probe'),
		},
		lead: {to: 'gateway'},
	}));
}
