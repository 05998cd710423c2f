import {expect, test} from 'vitest';
import {stepAt} from '../../source/analysis/stepper.js';
import {EventStream, filterWords, placeOf} from '../../source/analysis/stream.js';
import {owedEvents, watchesOf} from '../../source/analysis/watchers.js';
import {copyOf} from '../support/folders.js';
import {ask} from '../support/program.js';
import {acknowledge, event, spawn, watch} from '../support/signals.js';
import {now, openReader, read, reread, State} from '../support/state.js';

const [main, child] = ['agent:main:main', 'agent:main:subagent:a'];

function family() {
	const state = new State({sessions: {[main]: {}, [child]: {spawnedBy: main}}});
	const own = event(child, 'goal_changed', {actorType: 'agent', actorId: main});
	return state.signal(
		event(child, 'created'),
		spawn(main, child),
		event(child),
		acknowledge(main),
		own,
		event(child),
		event(child, 'compacted'),
		event(child),
	);
}

test('each step says who heard, and marks a reconstructed cursor as replayed', () => {
	const snapshot = family().read();
	const log = snapshot.live.signals;
	const steps = log.after(0, 99).map(item => stepAt(snapshot, log, item).recipients[0]);
	expect(
		steps.map(({reach, basis, position}) => [
			reach,
			basis,
			position && [position.lastSeen, position.notified, position.material],
		]),
	).toEqual([
		['log-only', undefined, undefined],
		['seeded', 'replayed', [2, 2, 2]],
		['settled', 'replayed', [2, 3, 3]],
		['self', 'replayed', [3, 3, 3]],
		['notified', 'replayed', [3, 5, 5]],
		['log-only', 'replayed', [3, 5, 5]],
		['held', 'stored', [3, 5, 7]],
	]);
});

test('a watcher is owed the material events of others, with the exact notice', () => {
	const state = family();
	const snapshot = state.read();
	expect(owedEvents(snapshot, snapshot.shared.cursors[0]).map(item => item.sequence)).toEqual([5, 7]);
	expect(ask(state.dir, ['watchers']).json.cursors).toMatchObject([
		{
			state: 'frozen',
			stranded: false,
			origin: 'spawn',
			notice: `Session "${child}" changed (other actor). Reconcile before acting: session_status sessionKey "${child}" changesSince 3.`,
		},
	]);
});

test('copying strands nothing, but a cursor from another store is stranded in the copy too', () => {
	const state = family().signal(watch(main, 'agent:main:b'));
	const stranded = dir => watchesOf(read(dir)).map(item => item.stranded);
	expect(stranded(copyOf(state.dir))).toEqual([false, false]);
	state.sql(
		`UPDATE session_watch_cursors SET watcher_store_path = '${state.dir}/moved/agents/main/agent/openclaw-agent.sqlite' WHERE target_session_key LIKE '%:b'`,
		state.sharedPath,
	);
	expect([stranded(state.dir), stranded(copyOf(state.dir))]).toEqual([
		[true, false],
		[true, false],
	]);
});

test('the stream puts observations where the log stood, and steps through both', () => {
	const state = new State({sessions: {[main]: {}}}).signal(event(child));
	const reader = openReader(state.dir);
	reread(reader, state.message(main, 'irc', 'direct:ann', {at: now + 1}));
	const snapshot = reread(reader, state.signal(event(child, 'compacted')));
	const stream = new EventStream(snapshot, {});
	const all = stream.after(0, 9);
	expect(all.map(item => `${item.source} ${item.kind}`)).toEqual([
		'stored human_direct_message',
		'observed message',
		'stored compacted',
	]);
	expect(all.map(item => stream.nearest(placeOf(item)))).toEqual(all);
	expect(stream.before(placeOf(all[2]), 1)).toEqual([all[1]]);
	const kinds = query =>
		stream
			.narrowed({words: filterWords(query)})
			.after(0, 9)
			.map(item => item.kind);
	expect([kinds('kind:message'), kinds('actor:ann'), kinds('session:subagent compact')]).toEqual([
		['human_direct_message', 'message'],
		['message'],
		['compacted'],
	]);
});

test('changes pages at 200, needs no row, and tells the agents’ globals apart', () => {
	const events = Array.from({length: 201}, () => event('global'));
	const {dir} = new State({sessions: {'agent:ops:main': {}}}).signal(
		...events,
		event('global', 'compacted', {agentId: 'ops'}),
	);
	expect(ask(dir, ['changes', 'global', '--since', '0', '--agent', 'main']).json).toMatchObject({
		stateVersion: 201,
		truncated: true,
		events: {length: 200},
	});
	expect(ask(dir, ['changes', 'global', '--since', '0', '--agent', 'ops']).json).toMatchObject({
		stateVersion: 202,
		earliestAvailableSequence: 202,
	});
	expect(ask(dir, ['changes', 'global', '--since', '0']).json.error.message).toContain('--agent');
});
