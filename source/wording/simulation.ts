import {nameOf} from '../analysis/conversations.js';
import type {Landing, UnknownFact} from '../analysis/landing.js';
import type {Effect, Gathering, Move, Simulation} from '../analysis/simulation.js';
import {recallInWords} from '../model/memory-recall.js';
import {blank, field, paragraphs, type Block} from '../terminal/flow.js';
import {accent, bad, dim, good, warn, type Line, type Span} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {compactKey} from '../terminal/width.js';
import {count, unique} from '../util/values.js';

const mostNames = 6;

export const effects: Record<Effect, Span> = {
	stays: dim('stays'),
	'starts-empty': warn('starts empty'),
	returns: accent('returns'),
	joins: warn('joins'),
	'no-owner': bad('no owner'),
	unknown: dim('unknown'),
	'depends-on-zone': dim('needs --tz'),
};

function unknownInWords(facts: readonly UnknownFact[]): string {
	if (facts.includes('not-modelled')) return 'not modelled';
	return facts.includes('variable') ? 'a variable is not set' : `${facts.join(', ')} not stored`;
}

export function landingLine({key, unknown}: Landing, width: number): Line {
	if (key) return [compactKey(key, width)];
	return [unknown.length > 0 ? dim(`unknown: ${unknownInWords(unknown)}`) : bad('no owner')];
}

export const moveColumns: Array<Column<Move>> = [
	{title: 'CONVERSATION', share: 4, cell: move => [nameOf(move.conversation)]},
	{title: 'TODAY', share: 5, from: 110, cell: (move, width) => landingLine(move.current, width)},
	{title: 'WOULD LAND IN', share: 5, cell: (move, width) => landingLine(move.proposed, width)},
	{title: 'EFFECT', width: 12, cell: move => [effects[move.effect]]},
];

const someOf = <T>(items: readonly T[], describe: (item: T) => string) =>
	items.slice(0, mostNames).map(describe).join(', ') +
	(items.length > mostNames ? ` and ${items.length - mostNames} more` : '');

const conversationsIn = (moves: readonly Move[]) => unique(moves.map(move => move.conversation));

const who = (moves: readonly Move[]) => someOf(conversationsIn(moves), nameOf);

const parties = ({people, rooms}: Gathering) =>
	[people > 0 && count(people, 'person', 'people'), rooms > 0 && count(rooms, 'room')].filter(Boolean).join(' and ');

function gatheringBlocks(
	label: string,
	gatherings: readonly Gathering[],
	describe: (gathering: Gathering) => Span[],
): Block[] {
	const rest = gatherings.length - mostNames;
	return [
		...gatherings
			.slice(0, mostNames)
			.map((gathering, index) => field(index === 0 ? label : '', ...describe(gathering))),
		...(rest > 0 ? [field('', dim(`and ${count(rest, 'more session')}`))] : []),
	];
}

export const recallBlocks = ({memoryRecall}: Simulation): Block[] =>
	memoryRecall ? [field('Memory', warn(recallInWords(memoryRecall)))] : [];

/** What a proposal would do, in plain words. */
export function consequenceBlocks(simulation: Simulation): Block[] {
	const {moves, moved, shared, separated, merged, leftBehind} = simulation;
	const having = (label: string, effect: Effect, what: string) => {
		const group = (effect === 'unknown' ? moves : moved).filter(move => move.effect === effect);
		return group.length > 0 ? [field(label, `${what}: `, dim(who(group)))] : [];
	};
	return [
		field(
			'Moves',
			moved.length === 0
				? 'nothing'
				: `${conversationsIn(moved).length} of ${count(simulation.conversationCount, 'conversation')}`,
		),
		...recallBlocks(simulation),
		...(shared.length === 0 ? [field('Shared', good('no session holds more than one person’s DMs'))] : []),
		...gatheringBlocks('Shared', shared, item => [
			warn(`${parties(item)} would share ${item.key}`),
			dim(merged.includes(item) ? '' : `: ${who(item.moves)}`),
		]),
		...gatheringBlocks('Separated', separated, item => [
			`the ${count(item.moves.length, 'chat')} in ${item.key}: `,
			dim(who(item.moves)),
		]),
		...gatheringBlocks('Merged', merged, item => [
			`${count(item.moves.length, 'chat')} into ${item.key}: `,
			dim(who(item.moves)),
		]),
		...having('Empty', 'starts-empty', 'start with an empty context'),
		...having('Return', 'returns', 'return to an older session of their own'),
		...having('Join', 'joins', 'join a session that has history of others'),
		...having('Unknown', 'depends-on-zone', 'land in an old session, which is stale or not by the gateway’s time zone'),
		...having('No owner', 'no-owner', 'get no reply, since no agent owns them'),
		...having(
			'Unknown',
			'unknown',
			'depend on a fact that was not stored, an unset variable or a rule that is not modelled',
		),
		...(leftBehind.length > 0
			? [
					field(
						'Left',
						`${count(leftBehind.length, 'session')} left behind with history that nothing carries over: `,
						dim(someOf(leftBehind, session => session.key)),
					),
				]
			: []),
	];
}

export const fragmentBlocks = (fragment: string | undefined): Block[] =>
	fragment
		? [
				blank,
				[dim('Merge this into openclaw.json. clawloupe never writes the config.')],
				...paragraphs(fragment, accent),
			]
		: [];

export const scopeFigures: Array<Column<Simulation | undefined>> = [
	{title: 'SESSIONS', width: 8, align: 'right', cell: result => [result ? String(result.sessionCount) : dim('…')]},
	{
		title: 'SHARED',
		width: 6,
		align: 'right',
		cell: result => (result ? [(result.shared.length > 0 ? warn : good)(String(result.shared.length))] : []),
	},
	{
		title: 'MOST PEOPLE',
		width: 11,
		align: 'right',
		from: 70,
		cell: result => (result ? [String(result.shared[0]?.people ?? Math.min(1, result.sessionCount))] : []),
	},
	{title: 'MOVED', width: 6, align: 'right', cell: result => (result ? [String(result.moved.length)] : [])},
	{title: 'STRANDED', width: 8, align: 'right', cell: result => (result ? [String(result.stranded.length)] : [])},
];
