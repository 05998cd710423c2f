import type {Outcome} from '../actions/perform.js';
import type {Preview} from '../actions/preview.js';
import {reasonOf} from '../analysis/cleanup-reasons.js';
import type {Clock} from '../model/reset.js';
import type {Session} from '../model/session.js';
import {nameOf} from '../model/session-name.js';
import {blank, field, type Block} from '../terminal/flow.js';
import {accent, bad, dim, good, strong, warn} from '../terminal/line.js';
import {commandLine} from '../util/quoting.js';
import {capitalised, count} from '../util/values.js';
import {actionSpans, rowsByAction, sideEffects, totalsLine, unknowable} from './cleanup.js';
import {fullTime, missing} from './time.js';
import type {TieOutcome} from '../actions/outcome.js';
import type {TieKind} from '../analysis/ties.js';

export function questionOf({request: {kind}, sessions = []}: Preview): string {
	if (kind === 'enforce') return 'Enforce cleanup';
	return `${capitalised(kind)} ${sessions.length === 1 ? 'this session' : `${sessions.length} sessions`}`;
}

const longestCommand = 400;
const mostCommands = 3;

/** A call for many sessions names each, as the list under it does. */
function shortened(commands: readonly string[]): string[] {
	const rest = commands.length - mostCommands;
	const shown = commands
		.slice(0, mostCommands)
		.map(line => (line.length > longestCommand ? `${line.slice(0, longestCommand)}…` : line));
	return rest > 0 ? [...shown, `and ${rest} more like it, one after another`] : shown;
}

function commandBlocks({calls, stateDir, sessions = []}: Preview): Block[] {
	const commands = calls.flatMap(({words}) => (words ? (commandLine(words) ?? words.join(' ')) : []));
	if (commands.length === 0) return [field('Runs', dim('no process: this changes only the demo’s own store'))];
	return [
		...(sessions.length > 1 ? shortened(commands) : commands).map((command, index) =>
			field(index === 0 ? 'Runs' : '', accent(command)),
		),
		field('', dim(`on ${stateDir}`)),
	];
}

export function previewBlocks(preview: Preview): Block[] {
	const {sessions = [], leftOut = [], plan, consequences} = preview;
	const session = sessions.length === 1 ? sessions[0] : undefined;
	const effects = [
		...consequences,
		...(plan?.stores ?? []).flatMap(store => sideEffects(store).map(effect => `${store.agentId}: ${effect}`)),
	];
	const taken = plan ? rowsByAction(plan).filter(row => row.action !== 'keep') : [];
	const atRisk = (plan?.stores ?? []).flatMap(store => store.disk.rowsAtRisk);
	return [
		...(session ? [field('Target', strong(session.key), dim(`  ${nameOf(session)}`))] : []),
		...(plan ? [field('Plan', ...totalsLine(plan))] : []),
		...effects.map((effect, index) => field(index === 0 ? 'Effect' : '', warn(effect))),
		...(leftOut.length > 0 ? [field('Left out', `${count(leftOut.length, 'session')}, listed below`)] : []),
		...commandBlocks(preview),
		...(sessions.length > 1 || leftOut.length > 0 ? [blank] : []),
		...leftOut.map(({key, reason}) => field('left out', key, dim(`  ${reason}`))),
		...(session ? [] : sessions).map(row => ({
			label: [warn(preview.request.kind)],
			body: [strong(nameOf(row)), `  ${row.key}`],
		})),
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

const tieNames: Record<TieKind, string> = {
	run: 'the run of',
	child: 'the child',
	job: 'the cron job',
	worktree: 'the worktree',
	binding: 'the binding of',
	cache: 'the text in',
};
const endings: Partial<Record<TieKind, string>> = {
	job: 'is disabled or gone',
	worktree: 'is removed',
	binding: 'is released',
};

function tieBlock({kind, name, planned, actual, asPlanned}: TieOutcome): Block {
	const isRun = kind === 'run' || kind === 'child';
	const state =
		actual === 'ended'
			? (endings[kind] ?? 'has stopped')
			: actual === 'tied'
				? 'is tied to it'
				: isRun
					? 'is still running'
					: 'remains';
	const surprise = planned === 'none' ? ', and was not there at the preview' : ', which the preview did not say';
	return {
		label: [asPlanned ? good('✓ ') : bad('✗ ')],
		body: [`${tieNames[kind]} ${name} ${state}`, bad(asPlanned ? '' : surprise)],
	};
}

export function outcomeBlocks({rows, ties, failure, before, after}: Outcome, clock: Clock): Block[] {
	const surprises = rows.filter(row => !row.asPlanned && row.attempted);
	const notRun = rows.filter(row => !row.asPlanned && !row.attempted);
	const changed = rows.filter(row => row.asPlanned && row.actual !== 'keep');
	const untouched = rows.length - surprises.length - notRun.length - changed.length;
	const tally = notRun.length > 0 ? ` ${changed.length} done, ${notRun.length} not run.` : '';
	return [
		failure ? [bad(failure.message)] : [good('Done, as planned.')],
		...(rows.length > 0 ? [blank, [dim('The store, read again:'), tally]] : []),
		...surprises.map(row => ({
			label: [bad('✗ ')],
			body: [row.key, bad(`  planned ${row.planned}, found ${row.actual}`)],
		})),
		...ties.filter(tie => !tie.asPlanned).map(tieBlock),
		...changed.map(row => ({label: [good('✓ ')], body: [`${row.actual}  `, row.key]})),
		...ties.filter(tie => tie.asPlanned).map(tieBlock),
		...(untouched > 0 ? [[good('✓ '), `${count(untouched, 'row')} kept`]] : []),
		...notRun.map(row => ({label: [dim('- ')], body: [dim('not run  '), row.key]})),
		...(before ? fieldChanges(before, after, clock) : []),
	];
}
