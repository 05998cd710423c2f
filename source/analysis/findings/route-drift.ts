import {commandFor} from '../../config/command-for.js';
import {isMainKey} from '../../model/keys.js';
import type {Session} from '../../model/session.js';
import {each, type Task} from '../../util/task.js';
import {day, shortDuration} from '../../util/units.js';
import {count, unique} from '../../util/values.js';
import {nameOf, type Stay} from '../conversations.js';
import {eachSessionOf, leadsTo, type Landing} from '../landing.js';
import {isRunning} from '../run-status.js';
import {dmScopeOf, type Placement} from '../simulation.js';
import {ifAny, listed, type Diagnosis, type Fix, type Predictions} from './finding.js';
import {mainStillDelivers} from './main-still-delivers.js';
import {noOwner} from './no-owner.js';
import {isUnchangedSince, suspectsInWords} from './route-suspects.js';

type Astray = Placement & {readonly stay: Stay};

const liveWithin = 7 * day;
const noCarry = 'No command carries history to the new key.';

const keysOf = (landing: Landing) =>
	eachSessionOf(landing)
		.map(({route}) => route.sessionKey)
		.join(' and ');

const isPeerRow = ({key}: Session) => key.includes(':direct:');

/** Offers to retire a row only once every chat in it has been seen to write elsewhere, and it has been quiet for a day. */
function retirement({snapshot, now, config, baseline}: Predictions, group: readonly Astray[], advice: string): Fix {
	const inUse = new Set(
		baseline.placements.flatMap(({conversation, current}) => [
			conversation.stays[0]?.session.id,
			...eachSessionOf(current).map(({id}) => id),
		]),
	);
	const isUnused = (session: Session) =>
		!inUse.has(session.id) && !isRunning(snapshot, session) && now - (session.lastInteractionAt ?? 0) >= day;
	const rows = group.map(({stay}) => stay.session);
	// The flag deletes every peer row, also one that a binding still routes to.
	const fitsFlag =
		dmScopeOf(config) === 'main' &&
		rows.some(isPeerRow) &&
		!baseline.placements.some(({current}) => current.key?.includes(':direct:'));
	const unlessIsolating =
		dmScopeOf(config) === 'main' ? ' Keep a person’s row if you mean to isolate DMs, which may use it again.' : '';
	if (fitsFlag && snapshot.sessions.filter(isPeerRow).every(isUnused))
		return {
			summary: `${advice}${unlessIsolating} ${noCarry}`,
			command: commandFor(snapshot, 'clawloupe', 'cleanup', '--fix-dm-scope'),
		};
	const row = rows.find(session => isUnused(session) && session.pinnedAt === undefined);
	if (row)
		return {
			summary: `${advice}${isPeerRow(row) ? unlessIsolating : ''} ${noCarry}`,
			command: commandFor(snapshot, 'clawloupe', 'archive', '--', row.key),
		};
	const flag = fitsFlag ? ' Then cleanup --fix-dm-scope retires the rows of single people.' : '';
	return {summary: `Nothing to do until the old rows have had no message for a day.${flag} ${noCarry}`};
}

export function* routeDrift(predictions: Predictions): Task<Diagnosis[]> {
	const {now, router, baseline, config} = predictions;
	const drifted: Astray[] = [];
	const contradicting: Astray[] = [];
	const doubled: Astray[] = [];
	const leftovers: Astray[] = [];
	const leftMain: Astray[] = [];
	const unexplained: Astray[] = [];
	const unowned: Placement[] = [];
	yield* each(baseline.placements, placement => {
		const {conversation, current} = placement;
		const {unknown, route} = current;
		if (unknown.includes('variable')) return;
		if (!route.agentId && unknown.length === 0) return void unowned.push(placement);
		if (!route.agentId && !unknown.includes('not-modelled')) return;
		for (const [index, stay] of conversation.stays.entries()) {
			const {session, lastAt, isExplained} = stay;
			if (session.archivedAt !== undefined || leadsTo(router, current, session)) continue;
			// With no prediction to trust, an older row cannot be called astray either.
			if (!isExplained) unexplained.push({...placement, stay});
			if (!isExplained || unknown.includes('not-modelled')) continue;
			const isOldScope = conversation.message.peer.kind === 'direct' && session.agentId === route.agentId;
			const isLive = !isOldScope && now - lastAt < liveWithin;
			// A main session that a chat has left is still in use, so it is no leftover.
			const earlier = isMainKey(session.key) ? leftMain : isLive ? doubled : leftovers;
			const latest = isUnchangedSince(config, lastAt) ? contradicting : drifted;
			(index === 0 ? latest : earlier).push({...placement, stay});
		}
	});

	const describe = (group: readonly Astray[], {conversation}: Astray) => ({
		basis: 'observed' as const,
		keys: unique(group.map(item => item.stay.session.key)),
		evidence: listed(
			group,
			item =>
				`${nameOf(item.conversation)} wrote into ${item.stay.session.key} ${shortDuration(now - item.stay.lastAt)} ago; the config leads to ${keysOf(item.current)}`,
		),
		lead: {to: 'trace', message: conversation.message} as const,
	});
	return [
		...noOwner(predictions, unowned),
		...ifAny(contradicting, first => ({
			...describe(contradicting, first),
			cause: 'not-followed',
			severity: 'warning',
			title: `The gateway did not follow the config for ${count(contradicting.length, 'conversation')}`,
			fix: {summary: suspectsInWords(predictions, contradicting)},
		})),
		...ifAny(drifted, first => ({
			...describe(drifted, first),
			cause: 'latest',
			severity: 'warning',
			title: `${count(drifted.length, 'conversation')} last wrote into a session that the config does not lead to`,
			fix: {
				summary: `If the config changed after that message and you did not mean it, revert it. ${noCarry} If it changed before, the gateway is not following it: suspect a config reload that did not happen, and restart the gateway; then suspect the channel’s plugin. Leave the session alone, since it may still be the live one.`,
			},
		})),
		...ifAny(doubled, first => ({
			...describe(doubled, first),
			cause: 'two-rows',
			severity: 'warning',
			title: `Two live sessions deliver to one chat, in ${count(doubled.length, 'case')}`,
			fix: retirement(predictions, doubled, 'Archive the row that the config does not lead to.'),
		})),
		...mainStillDelivers(predictions, leftMain),
		...ifAny(leftovers, first => ({
			...describe(leftovers, first),
			cause: 'leftovers',
			severity: 'info',
			title: `${count(leftovers.length, 'old row')} left by earlier routing`,
			fix: retirement(predictions, leftovers, 'They are harmless, and can be retired.'),
		})),
		...ifAny(unexplained, first => ({
			...describe(unexplained, first),
			evidence: listed(
				unexplained,
				({conversation, stay}) =>
					`${nameOf(conversation)} wrote into ${stay.session.key}, which no agent, scope, link or binding would give it`,
			),
			cause: 'not-modelled',
			severity: 'info',
			title: `The routing of ${count(unique(unexplained.map(item => item.conversation)).length, 'conversation')} is not modelled`,
			fix: {summary: 'Nothing to do. The stored key is what the gateway did, by a rule that clawloupe does not know.'},
		})),
	];
}
