import type {Landing, UnknownFact} from '../analysis/landing.js';
import type {Effect} from '../analysis/simulation.js';
import {blank, paragraphs, type Block} from '../terminal/flow.js';
import {accent, bad, dim, good, warn, type Line, type Span} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {compactKey} from '../terminal/width.js';

export type Place = Pick<Landing, 'key' | 'unknown'>;

/** One conversation under one proposal. */
export type MoveLine = {
	readonly name: string;
	readonly current: Place;
	readonly proposed: Place;
	readonly effect: Effect;
};

export type ScopeFigures = Readonly<Record<'sessions' | 'shared' | 'mostPeople' | 'moved' | 'stranded', number>>;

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

export function landingLine({key, unknown}: Place, width: number): Line {
	if (key) return [compactKey(key, width)];
	return [unknown.length > 0 ? dim(`unknown: ${unknownInWords(unknown)}`) : bad('no owner')];
}

export const moveColumns: Array<Column<MoveLine>> = [
	{title: 'CONVERSATION', share: 4, cell: move => [move.name]},
	{title: 'TODAY', share: 5, from: 110, cell: (move, width) => landingLine(move.current, width)},
	{title: 'WOULD LAND IN', share: 5, cell: (move, width) => landingLine(move.proposed, width)},
	{title: 'EFFECT', width: 12, cell: move => [effects[move.effect]]},
];

export const fragmentBlocks = (fragment: string | undefined): Block[] =>
	fragment
		? [
				blank,
				[dim('Merge this into openclaw.json. clawloupe never writes the config.')],
				...paragraphs(fragment, accent),
			]
		: [];

const figure = (title: string, name: keyof ScopeFigures): Column<ScopeFigures | undefined> => ({
	title,
	width: title.length + Number(title.length < 6),
	align: 'right',
	cell: figures => (figures ? [String(figures[name])] : []),
});

export const figureColumns: Array<Column<ScopeFigures | undefined>> = [
	{...figure('SESSIONS', 'sessions'), cell: figures => [figures ? String(figures.sessions) : dim('…')]},
	{
		...figure('SHARED', 'shared'),
		cell: figures => (figures ? [(figures.shared > 0 ? warn : good)(String(figures.shared))] : []),
	},
	{...figure('MOST PEOPLE', 'mostPeople'), from: 70},
	figure('MOVED', 'moved'),
	figure('STRANDED', 'stranded'),
];
