import fc from 'fast-check';
import {expect, test} from 'vitest';
import {stepAt} from '../../source/analysis/stepper.js';
import {stateOf} from '../../source/model/signals/cursor.js';
import {resetSession, restart} from '../../source/model/signals/machine.js';
import {flow} from '../../source/terminal/flow.js';
import {plain} from '../../source/terminal/line.js';
import {stepBlocks} from '../../source/wording/events.js';
import {acknowledge, event, spawn, watch} from '../support/signals.js';
import {now, State} from '../support/state.js';

const [parent, other, child] = ['agent:main:main', 'agent:main:other', 'agent:main:subagent:a'];
const watchers = fc.constantFrom(parent, other);
const positionOf = cursor =>
	cursor && {lastSeen: cursor.lastSeen, notified: cursor.notified, material: cursor.material};

const events = fc
	.tuple(fc.constantFrom('human_direct_message', 'goal_changed', 'upstream_missing', 'compacted'), fc.option(watchers))
	.map(([kind, actorId]) => event(child, kind, {actorId, parents: /^(human|goal)/.test(kind) ? [parent] : []}));
const watches = watchers.map(watcher => watch(watcher, child));

/** Runs the machine, and gives every step that the stepper shows beside what really happened then. */
function play(operations) {
	const history = new Map();
	const recording = operation => (before, around) => {
		const after = operation(before, around);
		if (after.lastSequence > before.lastSequence) history.set(after.lastSequence, after.cursors);
		return after;
	};
	const state = new State({sessions: {[parent]: {}, [other]: {}, [child]: {spawnedBy: parent}}});
	const snapshot = state
		.signal(...[spawn(parent, child), ...operations].map(recording))
		.stop()
		.read();
	const [log, {cursors}] = [snapshot.live.signals, snapshot.shared];
	const cursorOf = (list, watcher) => list.find(cursor => cursor.watcher === watcher);
	return log.after(0, 999).flatMap(item =>
		stepAt(snapshot, log, item).recipients.map(recipient => {
			const then = cursorOf(history.get(item.sequence), recipient.watcher);
			return {
				...recipient,
				then,
				latest: cursorOf(cursors, recipient.watcher),
				wasMoved: then?.material === item.sequence,
			};
		}),
	);
}

test('whatever happened, a step says "notified" or "left out" only if that is so', () => {
	const operation = fc.oneof(
		{arbitrary: events, weight: 4},
		watches,
		watchers.map(acknowledge),
		watchers.map(watcher => state => resetSession(state, watcher)),
		fc.constant((state, around) => restart(state, () => true, around)),
	);
	const reaches = new Set();
	fc.assert(
		fc.property(fc.array(operation, {minLength: 4, maxLength: 16}), operations => {
			for (const {reach, position, basis, wasMoved, latest, then} of play(operations)) {
				reaches.add(reach);
				if (['settled', 'seeded'].includes(reach)) expect(wasMoved).toBe(true);
				// A parent's new cursor starts from 0, so its notice also covers events from before it.
				if (['notified', 'held'].includes(reach))
					expect([wasMoved || latest.lastSeen === 0, stateOf(latest)]).toEqual([
						true,
						expect.not.stringMatching('caught-up'),
					]);
				if (['log-only', 'self'].includes(reach)) expect(wasMoved).toBe(false);
				if (reach === 'unknown') expect(position).toBeUndefined();
				if (basis === 'stored') expect(positionOf(position)).toEqual(positionOf(latest));
				if (wasMoved && position) expect(position.material).toBe(then.material);
			}
		}),
		{numRuns: 60},
	);
	expect([...reaches]).toEqual(expect.arrayContaining(['settled', 'notified', 'held', 'unknown', 'self']));
});

test('when notices were acknowledged as the replay assumes, it gives the machine’s own positions', () => {
	const acknowledged = fc.oneof(events, watches).map(operation => [operation, acknowledge(parent), acknowledge(other)]);
	let compared = 0;
	fc.assert(
		fc.property(fc.array(acknowledged, {maxLength: 8}), fc.array(events, {maxLength: 4}), (past, pending) => {
			for (const {position, then} of play([...past.flat(), ...pending]).filter(step => step.position)) {
				expect(positionOf(position)).toEqual(positionOf(then));
				compared++;
			}
		}),
		{numRuns: 60},
	);
	expect(compared).toBeGreaterThan(200);
});

test('an event that a plain watcher has seen says that it cannot be known, and shows no pending cursor', () => {
	const snapshot = new State().signal(watch(other, child), event(child), acknowledge(other)).read();
	const log = snapshot.live.signals;
	const blocks = stepBlocks(stepAt(snapshot, log, log.after(0, 1)[0]), {now, zone: 'UTC'});
	const text = flow(blocks, Infinity).map(plain).join('\n');
	expect(text).toContain('cannot be known');
	expect(text).not.toMatch(/not owed|seen \d/);
});
