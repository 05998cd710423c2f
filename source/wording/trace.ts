import type {Destination} from '../analysis/trace.js';
import type {Clock} from '../model/reset.js';
import {field, type Block} from '../terminal/flow.js';
import {bad, dim, good, strong, title, warn, type Line, type Span} from '../terminal/line.js';
import {resetBlocks} from './reset.js';
import {senderBlocks} from './session.js';
import {relative} from './time.js';
import type {TraceReport, TraceStep} from './trace-steps.js';

function stepBlock({step, outcome, reason, source}: TraceStep): Block {
	if (step !== 'binding')
		return field(
			step.replace(/^./, letter => letter.toUpperCase()),
			reason,
			dim(source ? `  ${source}` : ''),
		);
	const body: Line = outcome === 'won' ? [strong(`${source ?? ''} ${reason}`)] : [dim(source ?? ''), ` ${reason}`];
	return {label: [outcome === 'won' ? good('✓ ') : dim('✗ ')], body};
}

function stateOf({session, exists}: Destination, {missing, override}: TraceReport, clock: Clock): Span {
	if (session) {
		const written = session.updatedAt === undefined ? '' : `, last written ${relative(session.updatedAt, clock)}`;
		return `exists${session.archivedAt ? ', archived' : ''}${written}`;
	}
	if (missing) return `unknown: it depends on the ${missing}`;
	if (exists === undefined) return 'unknown: its store has not been read';
	return override === 'runtime'
		? warn('does not exist, although the chat is bound to it')
		: 'does not exist yet, so it starts empty';
}

function destinationBlocks(destination: Destination, trace: TraceReport, clock: Clock): Block[] {
	const {session, agentId, senders, policy, policySource, freshness} = destination;
	return [
		field('Session', trace.destinations.length > 1 ? strong(`${agentId}: `) : '', stateOf(destination, trace, clock)),
		...(session ? senderBlocks('Writers', session, senders, clock) : []),
		...resetBlocks(policy, freshness, policySource, clock),
	];
}

export function traceBlocks(trace: TraceReport, clock: Clock): Block[] {
	const {destinations, watcher, steps} = trace;
	const bindings = steps.filter(({step}) => step === 'binding');
	return [
		...(destinations.length === 0 ? [field('Key', bad('none: no agent owns this message'))] : []),
		...destinations.map(({key}) => field('Key', title(key))),
		...steps.filter(({step}) => step !== 'binding').map(stepBlock),
		...destinations.flatMap(destination => destinationBlocks(destination, trace, clock)),
		...(watcher ? [field('Watcher', `${watcher} watches it from the first human message`)] : []),
		...(trace.isMessage
			? [field('Bindings', bindings.length > 0 ? '' : dim('none are configured')), ...bindings.map(stepBlock)]
			: []),
	];
}
