import {contextShareOf, type SortOrder} from '../analysis/sort.js';
import type {Usage} from '../model/digest.js';
import type {Clock, ResetVerdict} from '../model/reset.js';
import {roleOf, type Session} from '../model/session.js';
import {nameOf} from '../model/session-name.js';
import {thousands} from '../terminal/gauge.js';
import {accent, bad, dim, good, strong, warn, type Line, type Span} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {shortKey} from '../terminal/width.js';
import {unique} from '../util/values.js';
import {gatewayMark} from './connection.js';
import {policyInWords} from './reset.js';
import {age, missing, relative, shortTime} from './time.js';
import {costLine} from './usage.js';
import {isActive} from '../analysis/run-status.js';

/** `status` is that of its last run, which for a cron job is not on the row. */
export type JudgedSession = {
	readonly session: Session;
	readonly status?: string;
	readonly isFromGateway?: boolean;
	readonly freshness?: ResetVerdict;
	readonly usage?: Usage;
};

export function statusSpan(status: string, isFromGateway?: boolean): Span {
	const style = isActive(status) ? good : status === 'done' || status === 'skipped' ? dim : bad;
	return style(isFromGateway ? gatewayMark + status : status);
}

/** The one thing most worth knowing about a row's state. */
function stateOf({session, status = 'done', isFromGateway, freshness}: JudgedSession): Span {
	if (session.malformed) return bad('damaged');
	if (session.archivedAt !== undefined) return dim('archived');
	if (session.trouble?.recoveryGaveUp) return bad('refusing');
	if (status !== 'done') return statusSpan(status, isFromGateway);
	if (freshness?.fresh === false) return warn('stale');
	return session.pinnedAt === undefined ? '' : accent('pinned');
}

function nextReset({freshness}: JudgedSession, clock: Clock): Line {
	if (!freshness || (freshness.lacksZone && freshness.fresh !== false)) return [dim('unknown')];
	if (freshness.nextResetAt !== undefined) return [relative(freshness.nextResetAt, clock)];
	return [freshness.fresh ? dim('never') : warn('next msg')];
}

function contextLine({session}: JudgedSession): Line {
	const share = contextShareOf(session);
	return share === undefined ? [] : [(share > 0.8 ? warn : dim)(`${Math.round(100 * share)}%`)];
}

type Options = {readonly sort: SortOrder; readonly absoluteTime?: boolean; readonly hasUsage?: boolean};

/** The room that the name and the key have at 80 columns, and the room after which they are seldom cut. */
const [leastForNames, plentyForNames] = [63, 85];

/** The column that is sorted on always shows. The others come as room allows, the most telling first. */
export function sessionColumns(
	clock: Clock,
	{sort, absoluteTime, hasUsage = true}: Options,
): Array<Column<JudgedSession>> {
	const time = (
		title: string,
		name: 'sessionStartedAt' | 'lastInteractionAt' | 'updatedAt',
	): Column<JudgedSession> => ({
		title,
		width: absoluteTime ? 11 : title.length,
		align: 'right',
		cell: ({session: {[name]: at}}) => [at === undefined ? dim(missing) : (absoluteTime ? shortTime : age)(at, clock)],
	});
	const figure = (title: string, width: number, cell: (row: JudgedSession) => Line): Column<JudgedSession> => ({
		title,
		width,
		align: 'right',
		cell,
	});
	const columns = {
		kind: {title: 'KIND', width: 9, cell: ({session}) => [dim(roleOf(session))]},
		started: time('STARTED', 'sessionStartedAt'),
		interaction: time('INTERACT', 'lastInteractionAt'),
		updated: time('UPDATED', 'updatedAt'),
		ctx: figure('CTX', 4, contextLine),
		tokens: figure('TOKENS', 6, ({usage}) => [
			usage?.tokens ? thousands(usage.tokens) : '',
			usage?.isPartial ? warn(usage.tokens ? '+' : '?') : '',
		]),
		cost: figure('COST', 8, ({usage}) => (usage ? costLine(usage) : [])),
		resets: figure('RESETS', 8, row => nextReset(row, clock)),
		policy: {
			title: 'POLICY',
			width: 30,
			cell: ({freshness}) => [dim(freshness ? policyInWords(freshness.policy) : '')],
		},
	} satisfies Record<string, Column<JudgedSession>>;

	const first = sort === 'name' || sort === 'key' ? 'updated' : sort;
	const byWorth = unique([
		first,
		'updated',
		'interaction',
		'started',
		'ctx',
		'cost',
		'kind',
		'tokens',
		'resets',
		'policy',
	] as const);
	const widthsUpTo = (rank: number) =>
		byWorth.slice(0, rank + 1).reduce((sum, name) => sum + (columns[name].width ?? 0) + 1, 0);
	const optional = byWorth.map((name, rank) => ({
		name,
		from: rank && (rank < 5 ? leastForNames : plentyForNames) + 3 + widthsUpTo(rank),
	}));
	return [
		{
			title: 'NAME',
			share: 1,
			cell: ({session}) => [(session.archivedAt === undefined ? strong : dim)(nameOf(session))],
		},
		{title: 'KEY', share: 2, cell: ({session}, width) => [shortKey(session.key, width)]},
		{title: 'STATE', width: 8, cell: row => [stateOf(row)]},
		...Object.entries(columns)
			.filter(([name]) => hasUsage || (name !== 'tokens' && name !== 'cost'))
			.map(([name, column]) => ({...column, from: optional.find(other => other.name === name)?.from})),
	];
}
