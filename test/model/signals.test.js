import fc from 'fast-check';
import {expect, test} from 'vitest';
import {newestRules, rulesFor} from '../../source/model/releases.js';
import {changesSince} from '../../source/model/signals/events.js';
import * as machine from '../../source/model/signals/machine.js';
import {vectors} from '../support/vectors.js';

const subject = ({target, key, agentId}) => ({sessionKey: target ?? key, agentId});

/** Plays the operations of a vector on the machine. */
function player(rules) {
	let state = machine.emptySignals;
	let root = '/home/operator/.openclaw';
	const storeOf = watcher => `${root}/agents/${watcher.split(':')[1]}/agent/openclaw-agent.sqlite`;
	const operations = {
		watch: (args, around) =>
			machine.watch(state, args.watcher, {sessionKey: args.target, agentId: args.targetAgentId}, around),
		ambient: (args, around) => machine.watchAmbiently(state, subject(args), around),
		spawn: (args, around) => machine.spawn(state, args.watcher, subject(args), args.runId, around),
		event({repeat = 1, watchers, unknownStore, ...args}, around) {
			const event = {...args, ...subject(args), summary: '', parents: watchers, parentStoreUnknown: unknownStore};
			return Array.from({length: repeat}).reduce(next => machine.append(next, event, around), state);
		},
		message: (args, around) => machine.logTurn(state, {...args, ...subject(args)}, around),
		ack: (args, around) => machine.acknowledge(state, args.watcher, around),
		reset: args => machine.resetSession(state, args.key),
		delete: args => machine.deleteSession(state, subject(args)),
		prune: (_, around) => machine.prune(state, around.now),
		restart: (args, around) => machine.restart(state, key => args.existing.includes(key), around),
		moveStore(args) {
			root = `/home/operator/.openclaw/${args.stateSubdir}`;
			return machine.moveStores(state);
		},
	};
	return ({op, args, at}) => {
		const before = state;
		const next = operations[op](args, {rules, now: at, storeOf});
		state = next ?? state;
		const drained = before.notices.filter(notice => notice.watcher === args?.watcher).map(notice => notice.target);
		const sequences = state.events.map(event => event.sequence).filter(sequence => sequence > before.lastSequence);
		const accepted = next !== undefined;
		return {state, sequences, result: {watch: accepted, ambient: accepted, ack: drained}[op]};
	};
}

function query(state, key, agentId, since) {
	const events = state.events.filter(event => event.sessionKey === key && event.agentId === agentId);
	const after = (sequence, limit) => events.filter(event => event.sequence > sequence).slice(0, limit);
	return changesSince(since, machine.headOf(state, key, agentId), after);
}

const sortedBy = (rows, keyOf) => rows.toSorted((a, b) => Buffer.compare(Buffer.from(keyOf(a)), Buffer.from(keyOf(b))));

const cursorRows = (state, rules) =>
	sortedBy(state.cursors, cursor => `${cursor.watcher}\0${cursor.target}`).map(cursor => ({
		watcher_session_key: cursor.watcher,
		watcher_store_path: rules.cursorStorePath ? cursor.storePath : undefined,
		target_session_key: cursor.target,
		last_seen_sequence: cursor.lastSeen,
		notified_sequence: cursor.notified,
		material_sequence: cursor.material,
		provenance: cursor.provenance,
		updated_at: cursor.updatedAt,
	}));

test.each(vectors('signals'))('$release $name', ({release, steps, final, queries}) => {
	const rules = rulesFor(release);
	const play = player(rules);
	let state;
	for (const [index, step] of steps.entries()) {
		const outcome = play(step);
		state = outcome.state;
		const label = `step ${index}: ${step.op} ${JSON.stringify(step.args)}`;
		expect(outcome.result, label).toEqual(step.result);
		expect(outcome.sequences, label).toEqual(step.sequences);
		expect(cursorRows(state, rules), label).toEqual(step.cursors);
		expect(
			sortedBy(state.notices, notice => notice.watcher),
			label,
		).toEqual(step.notices);
	}
	expect(
		state.events.map(event => [event.sequence, event.sessionKey, event.kind, event.actorId, event.occurredAt]),
	).toEqual(final.events.map(row => [row.sequence, row.session_key, row.kind, row.actor_id, row.occurred_at]));
	expect(
		state.heads.map(head => [head.sessionKey, head.agentId, head.lastSequence, head.prunedMaxSequence]).sort(),
	).toEqual(final.heads.map(row => [row.session_key, row.agent_id, row.last_sequence, row.pruned_max_sequence]).sort());
	for (const {key, agentId, since, expect: answer} of queries) {
		const {events, ...rest} = query(state, key, agentId, since);
		expect({...rest, sequences: events.map(event => event.sequence)}).toEqual(answer);
	}
});

const keys = ['agent:main:main', 'agent:main:a', 'agent:main:irc:group:#b', 'global'];
const key = fc.constantFrom(...keys);
const operation = fc.record({
	op: fc.constantFrom(
		'watch',
		'ambient',
		'spawn',
		'event',
		'event',
		'message',
		'ack',
		'reset',
		'delete',
		'prune',
		'restart',
		'moveStore',
	),
	wait: fc.constantFrom(1, 1000, 12 * 86_400_000),
	args: fc.record({
		watcher: key,
		target: key,
		key,
		actorId: key,
		agentId: fc.constant('main'),
		runId: fc.string({maxLength: 2}),
		kind: fc.constantFrom('goal_changed', 'compacted', 'human_direct_message'),
		actorType: fc.constantFrom('human', 'agent'),
		repeat: fc.constantFrom(1, 1, 2, 130),
		existing: fc.subarray(keys),
		stateSubdir: fc.constantFrom('x', 'y'),
	}),
});

function* statesAfter(operations) {
	const play = player(newestRules);
	let at = 0;
	for (const step of operations) yield play({...step, at: (at += step.wait)}).state;
}

const histories = fc.array(operation, {minLength: 1, maxLength: 40, size: 'max'});

test('seen ≤ notified ≤ material after any operations', () => {
	fc.assert(
		fc.property(histories, operations => {
			for (const {cursors} of statesAfter(operations)) {
				expect(
					cursors.filter(cursor => cursor.lastSeen > cursor.notified || cursor.notified > cursor.material),
				).toEqual([]);
			}
		}),
	);
});

test('paging changesSince returns each retained event once', () => {
	fc.assert(
		fc.property(histories, key, (operations, target) => {
			const state = [...statesAfter(operations)].at(-1);
			const paged = [];
			let page;
			do {
				page = query(state, target, 'main', paged.at(-1)?.sequence ?? 0);
				paged.push(...page.events);
			} while (page.truncated);
			expect(paged).toEqual(state.events.filter(event => event.sessionKey === target));
		}),
	);
});

test('pruning keeps the newest 50,000 events and marks the loss', () => {
	const events = Array.from({length: 50_003}, (_, index) => ({
		sequence: index + 1,
		sessionKey: 'k',
		agentId: 'main',
		occurredAt: 5,
	}));
	const heads = [{sessionKey: 'k', agentId: 'main', lastSequence: 50_003, prunedMaxSequence: 0}];
	const state = machine.prune({...machine.emptySignals, events, heads}, 5);
	expect(query(state, 'k', 'main', 2)).toMatchObject({historyGap: true, earliestAvailableSequence: 4});
});
