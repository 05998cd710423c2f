import {isMainKey} from '../../model/keys.js';
import {each, type Task} from '../../model/task.js';
import {day, shortDuration} from '../../model/units.js';
import {count, unique} from '../../model/values.js';
import {leadsTo, nameOf, type Stay} from '../conversations.js';
import {dmScopeOf, type Placement} from '../simulation.js';
import {commandFor, ifAny, listed, type Diagnosis, type Predictions} from './finding.js';

type Astray = Placement & {readonly stay: Stay};

const liveWithin = 7 * day;
const noCarry = 'No command carries history to the new key.';

export function* routeDrift({snapshot, now, config, router, baseline}: Predictions): Task<Diagnosis[]> {
	const drifted: Astray[] = [];
	const doubled: Astray[] = [];
	const leftovers: Astray[] = [];
	yield* each(baseline.placements, placement => {
		const {conversation, current} = placement;
		if (current.unknown.length > 0) return;
		for (const [index, stay] of conversation.stays.entries()) {
			const {session} = stay;
			if (session.archivedAt !== undefined || leadsTo(router, current, session)) continue;
			const isOldScope = conversation.message.peer.kind === 'direct' && session.agentId === current.route.agentId;
			// A main session that a chat has left is still in use, so it is no leftover.
			if (index === 0) drifted.push({...placement, stay});
			else if (!isMainKey(session.key))
				(!isOldScope && now - stay.lastAt < liveWithin ? doubled : leftovers).push({...placement, stay});
		}
	});

	// The flag deletes every peer row, also one that a binding still routes to.
	const noPeerRowInUse =
		dmScopeOf(config) === 'main' && !baseline.placements.some(({current}) => current.key?.includes(':direct:'));
	const describe = (group: readonly Astray[], {conversation, stay: {session}}: Astray, advice: string) => {
		const canRetire = noPeerRowInUse && session.key.includes(':direct:');
		const words = canRetire ? ['cleanup', '--fix-dm-scope'] : ['archive', '--', session.key];
		return {
			basis: 'observed' as const,
			keys: unique(group.map(item => item.stay.session.key)),
			evidence: listed(
				group,
				item =>
					`${nameOf(item.conversation)} wrote into ${item.stay.session.key} ${shortDuration(now - item.stay.lastAt)} ago; the config leads to ${item.current.key ?? 'no agent'}`,
			),
			fix: {
				summary: `${advice} ${noCarry}`,
				command: isMainKey(session.key) ? undefined : commandFor(snapshot, 'clawloupe', ...words),
			},
			lead: {to: 'trace', message: conversation.message} as const,
		};
	};
	return [
		...ifAny(drifted, first => ({
			...describe(drifted, first, 'If the change was not meant, revert it. If it was, retire the old rows.'),
			cause: 'latest',
			severity: 'warning',
			title: `${count(drifted.length, 'conversation')} last wrote into a session that the config does not lead to`,
		})),
		...ifAny(doubled, first => ({
			...describe(doubled, first, 'Archive the row that the config does not lead to.'),
			cause: 'two-rows',
			severity: 'warning',
			title: `Two live sessions deliver to one chat, in ${count(doubled.length, 'case')}`,
		})),
		...ifAny(leftovers, first => ({
			...describe(leftovers, first, 'They are harmless, and can be retired.'),
			cause: 'leftovers',
			severity: 'info',
			title: `${count(leftovers.length, 'old row')} left by earlier routing`,
		})),
	];
}
