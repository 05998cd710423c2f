import {isActive} from '../analysis/run-status.js';
import type {RunNode, TreeRow} from '../analysis/run-tree.js';
import type {Clock} from '../model/reset.js';
import {field, type Block} from '../terminal/flow.js';
import {bad, dim, strong, warn, type Line} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {compactKey} from '../terminal/width.js';
import {minute, second} from '../util/units.js';
import {markLegend, pairingHint, type Standing} from './connection.js';
import {statusSpan} from './session-columns.js';
import {age, fullTime, relative, span} from './time.js';

const kinds = {session: 'session', child: 'child', cron: 'cron run', job: 'cron job'};

/** While it runs nothing finer than minutes shows, so that the screen stays still. */
function elapsed({status, startedAt, endedAt, runtimeMs}: RunNode, {now}: Clock): string {
	if (startedAt === undefined) return '';
	if (endedAt === undefined) return isActive(status) ? span(now - startedAt) : '';
	const took = runtimeMs ?? endedAt - startedAt;
	return took < minute ? `${Math.max(0, Math.round(took / second))}s` : span(took);
}

function stateLine({status, isFromGateway, job}: RunNode): Line {
	if (job && !job.enabled && !isActive(status)) return [dim('off')];
	return [status ? statusSpan(status, isFromGateway) : dim(job ? 'not run' : '')];
}

const deliveryLine = ({delivery = ''}: RunNode): Line => [
	(delivery === 'delivered' ? dim : warn)(delivery.replaceAll('_', ' ')),
];

export const runColumns = (clock: Clock): Array<Column<TreeRow>> => [
	{
		title: 'NAME',
		share: 3,
		cell: ({label, depth}) => (depth > 0 ? [dim(`${'  '.repeat(depth - 1)}└ `), label] : [strong(label)]),
	},
	{title: 'KEY', share: 3, from: 130, cell: ({key = ''}, width) => [dim(compactKey(key, width))]},
	{title: 'KIND', width: 8, from: 84, cell: ({kind}) => [dim(kinds[kind])]},
	{title: 'STATE', width: 8, cell: stateLine},
	{
		title: 'BEGAN',
		width: 5,
		align: 'right',
		cell: ({startedAt}) => [startedAt === undefined ? '' : age(startedAt, clock)],
	},
	{title: 'TOOK', width: 4, align: 'right', cell: row => [elapsed(row, clock)]},
	{title: 'NEXT', width: 7, align: 'right', cell: ({job}) => [job?.nextRunAt ? relative(job.nextRunAt, clock) : '']},
	{title: 'DELIVERY', width: 13, from: 100, cell: deliveryLine},
	{title: 'ERROR', share: 3, cell: ({error = ''}) => [bad(error.replaceAll(/\s+/g, ' '))]},
];

export function runBlocks(run: RunNode, clock: Clock): Block[] {
	const {label, kind, key, parent, error, startedAt, delivery, job, hasSession} = run;
	const when = (name: string, at: number | undefined, after = '') =>
		at === undefined ? [] : [field(name, fullTime(at, clock), dim(` ${relative(at, clock)}${after}`))];
	const took = elapsed(run, clock);
	return [
		[strong(label), dim(`  ${kinds[kind]}, `), ...stateLine(run), dim(run.isFromGateway ? ', says the gateway' : '')],
		...(run.status === 'stuck' ? [[bad('Its row says that it is running, and nothing is working on it.')]] : []),
		...(error
			? [field('Error', bad(error), dim(job && job.failures > 1 ? `  ${job.failures} runs in a row` : ''))]
			: []),
		...when(
			job ? 'Last run' : 'Began',
			startedAt,
			took && `, ${isActive(run.status) ? 'running for' : 'took'} ${took}`,
		),
		...when('Next run', job?.nextRunAt),
		...(delivery ? [field('Delivery', ...deliveryLine(run))] : []),
		...(key ? [field('Session', key, dim(hasSession ? '' : '  not stored'))] : []),
		...(parent && kind === 'child' ? [field('Parent', parent)] : []),
		...(job ? [field('Job id', job.id)] : []),
	];
}

export const noRuns = 'Nothing is running, nothing has failed, and there is no child or cron job on record.';

/** Under a list of runs: where the marked states came from, or how to get them. */
export const runsFootnote = (standing: Standing): Line[] =>
	standing.connection.runs?.length ? [[dim(markLegend)]] : pairingHint(standing, 'which runs are really alive');
