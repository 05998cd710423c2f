import type {Destination} from '../analysis/trace.js';
import type {Clock} from '../model/reset.js';
import {field, type Block} from '../terminal/flow.js';
import {bad, dim, good, strong, title, warn, type Line, type Span} from '../terminal/line.js';
import {capitalised} from '../util/values.js';
import {resetBlocks} from './reset.js';
import {refusalInWords, senderBlocks} from './session.js';
import {relative} from './time.js';
import type {TraceReport, TraceStep} from './trace-steps.js';

function stepBlock({step, outcome, reason, source}: TraceStep): Block {
	if (step !== 'binding') return field(capitalised(step), reason, dim(source ? `  ${source}` : ''));
	const body: Line = outcome === 'won' ? [strong(`${source ?? ''} ${reason}`)] : [dim(source ?? ''), ` ${reason}`];
	return {label: [outcome === 'won' ? good('✓ ') : dim('✗ ')], body};
}

const admissions = {
	admitted: good('admitted'),
	pairing: warn('held for pairing'),
	'needs-mention': warn('ignored without a mention'),
	dropped: bad('dropped before routing'),
	unchecked: dim('unchecked'),
};

const isStopped = (admission: TraceReport['admission']) =>
	admission !== undefined && admission.verdict !== 'admitted' && admission.verdict !== 'unchecked';

function admissionBlocks({admission}: TraceReport): Block[] {
	if (!admission) return [];
	const {verdict, reason, source, advice} = admission;
	return [
		field('Admission', admissions[verdict], `: ${reason}`, dim(source ? `  ${source}` : '')),
		...(advice ? [field('', advice)] : []),
	];
}

const withheldBecause = {
	sendPolicy: 'the model runs, but sendPolicy denies this session',
	visibleReplies: 'under visibleReplies message_tool the final text is not posted, only what the message tool sends',
};

function stateOf({session, exists}: Destination, {missing, override, admission}: TraceReport, clock: Clock): Span {
	if (session?.trouble?.recoveryGaveUp) return bad(refusalInWords(session.trouble.recoveryGaveUp));
	if (session) {
		const written = session.updatedAt === undefined ? '' : `, last written ${relative(session.updatedAt, clock)}`;
		return `exists${session.archivedAt ? ', archived' : ''}${written}`;
	}
	if (missing) return `unknown: it depends on the ${missing}`;
	if (exists === undefined) return 'unknown: its store has not been read';
	if (override === 'runtime') return warn('does not exist, although the chat is bound to it');
	return isStopped(admission)
		? 'does not exist, and this message would not start it'
		: 'does not exist yet, so it starts empty';
}

function destinationBlocks(destination: Destination, trace: TraceReport, clock: Clock): Block[] {
	const {session, agentId, senders, policy, policySource, freshness, withheld} = destination;
	return [
		field('Session', trace.destinations.length > 1 ? strong(`${agentId}: `) : '', stateOf(destination, trace, clock)),
		...(session ? senderBlocks('Writers', session, senders, clock) : []),
		// Its freshness would suggest that it carries on.
		...resetBlocks(policy, session?.trouble?.recoveryGaveUp ? undefined : freshness, policySource, clock),
		...(withheld
			? [
					field(
						'Reply',
						warn('withheld'),
						`: ${withheldBecause[withheld.by]}`,
						dim(`  ${withheld.source ?? 'set on the row'}`),
					),
				]
			: []),
	];
}

export function traceBlocks(trace: TraceReport, clock: Clock): Block[] {
	const {destinations, watcher, steps} = trace;
	const bindings = steps.filter(({step}) => step === 'binding');
	return [
		...admissionBlocks(trace),
		...(destinations.length === 0 ? [field('Key', bad('none: no agent owns this message'))] : []),
		...destinations.map(({key}) =>
			field('Key', title(key), dim(isStopped(trace.admission) ? '  if it were let in' : '')),
		),
		...steps.filter(({step}) => step !== 'binding').map(stepBlock),
		...destinations.flatMap(destination => destinationBlocks(destination, trace, clock)),
		...(watcher ? [field('Watcher', `${watcher} watches it from the first human message`)] : []),
		...(trace.isMessage
			? [field('Bindings', bindings.length > 0 ? '' : dim('none are configured')), ...bindings.map(stepBlock)]
			: []),
	];
}
