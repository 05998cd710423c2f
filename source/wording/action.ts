import type {Outcome} from '../actions/perform.js';
import type {Preview} from '../actions/preview.js';
import {reasonOf} from '../analysis/cleanup-reasons.js';
import type {Clock} from '../model/reset.js';
import type {Session} from '../model/session.js';
import {blank, field, type Block} from '../terminal/flow.js';
import {accent, bad, dim, good, strong, warn} from '../terminal/line.js';
import {commandLine} from '../util/quoting.js';
import {capitalised, count} from '../util/values.js';
import {actionSpans, rowsByAction, sideEffects, totalsLine, unknowable} from './cleanup.js';
import {fullTime, missing} from './time.js';

export const questionOf = ({request: {kind}}: Preview): string =>
	kind === 'enforce' ? 'Enforce cleanup' : `${capitalised(kind)} this session`;

function commandBlocks({calls, stateDir}: Preview): Block[] {
	const commands = calls.flatMap(({words}) => (words ? (commandLine(words) ?? words.join(' ')) : []));
	if (commands.length === 0) return [field('Runs', dim('no process: this changes only the demo’s own store'))];
	return [
		...commands.map((command, index) => field(index === 0 ? 'Runs' : '', accent(command))),
		field('', dim(`on ${stateDir}`)),
	];
}

export function previewBlocks(preview: Preview): Block[] {
	const {session, plan, consequences} = preview;
	const effects = [
		...consequences,
		...(plan?.stores ?? []).flatMap(store => sideEffects(store).map(effect => `${store.agentId}: ${effect}`)),
	];
	const taken = plan ? rowsByAction(plan).filter(row => row.action !== 'keep') : [];
	const atRisk = (plan?.stores ?? []).flatMap(store => store.disk.rowsAtRisk);
	return [
		...(session ? [field('Target', strong(session.key), dim(session.label ? `  ${session.label}` : ''))] : []),
		...(plan ? [field('Plan', ...totalsLine(plan))] : []),
		...effects.map((effect, index) => field(index === 0 ? 'Effect' : '', warn(effect))),
		...commandBlocks(preview),
		...(plan
			? [
					unknowable,
					blank,
					...taken.map(row => ({
						label: [actionSpans[row.action]],
						body: [row.session.key, dim(`  ${reasonOf(row, plan)}`)],
					})),
				]
			: []),
		...atRisk.map(key => ({label: [bad('at risk')], body: [key]})),
	];
}

/** The fields that an action can change. */
export const comparedFields = [
	'sessionId',
	'sessionStartedAt',
	'lastInteractionAt',
	'updatedAt',
	'lifecycleRevision',
	'pinnedAt',
	'archivedAt',
] as const;

function fieldChanges(before: Session, after: Session | undefined, clock: Clock): Block[] {
	const show = (value: string | number | undefined) =>
		typeof value === 'number' ? fullTime(value, clock) : (value ?? missing);
	if (!after) return [];
	return comparedFields
		.filter(name => before[name] !== after[name])
		.map(name => ({label: [dim(name.padEnd(17))], body: [show(before[name]), dim(' → '), show(after[name])]}));
}

export function outcomeBlocks({rows, failure, before, after}: Outcome, clock: Clock): Block[] {
	const surprises = rows.filter(row => !row.asPlanned);
	const changed = rows.filter(row => row.asPlanned && row.actual !== 'keep');
	const untouched = rows.length - surprises.length - changed.length;
	return [
		failure ? [bad(failure.message)] : [good('Done, as planned.')],
		...(rows.length > 0 ? [blank, [dim('The store, read again:')]] : []),
		...surprises.map(row => ({
			label: [bad('✗ ')],
			body: [row.key, bad(`  planned ${row.planned}, found ${row.actual}`)],
		})),
		...changed.map(row => ({label: [good('✓ ')], body: [`${row.actual}  `, row.key]})),
		...(untouched > 0 ? [[good('✓ '), `${count(untouched, 'row')} kept`]] : []),
		...(before ? fieldChanges(before, after, clock) : []),
	];
}
