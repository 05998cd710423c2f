import {readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {expect, onTestFinished, test} from 'vitest';
import {planStores} from '../../source/analysis/cleanup.js';
import {diagnose} from '../../source/analysis/findings/index.js';
import {walk} from '../../source/analysis/messages/journeys.js';
import {timelineBackwards} from '../../source/analysis/timeline.js';
import {traceMessage} from '../../source/analysis/trace.js';
import {watchesOf} from '../../source/analysis/watchers.js';
import {Demo} from '../../source/demo/demo.js';
import {roleOf} from '../../source/model/session.js';
import {dmScopes} from '../../source/model/settings.js';
import {finish} from '../../source/util/task.js';
import {scratch} from '../support/folders.js';
import {run} from '../support/program.js';
import {openReader, read, reread} from '../support/state.js';

const main = 'agent:main:main';

function start(seed) {
	const demo = new Demo(seed);
	onTestFinished(demo.close);
	return demo;
}

test('every view has something to show from the first moment', () => {
	const demo = start();
	const snapshot = read(demo.stateDir);
	expect(snapshot).toMatchObject({problems: [], gateway: {state: 'up'}, config: {issues: []}});
	expect(new Set(snapshot.sessions.map(roleOf))).toEqual(
		new Set(['main', 'group', 'child', 'cron', 'hook', 'dashboard']),
	);
	expect(new Set(watchesOf(snapshot).map(watch => watch.state))).toEqual(new Set(['caught-up', 'pending', 'frozen']));
	expect(snapshot.live.signals.prunedUpTo()).toBeGreaterThan(0);
	const {totals} = finish(planStores(snapshot, demo.now, {}));
	expect(Math.min(totals.archive, totals.delete)).toBeGreaterThan(0);
	expect(finish(diagnose(snapshot, demo.now)).findings.map(finding => finding.id)).toEqual(
		expect.arrayContaining(['dm-shared', 'binding-dead']),
	);
});

test('its messages meet several fates, and none is a riddle', () => {
	const demo = start();
	for (let step = 0; step < 60; step++) demo.step();
	const journeys = [...walk(read(demo.stateDir).with({now: demo.now}), '', 1)].flat();
	const fates = new Set(journeys.map(({fate}) => fate));
	fates.delete('in-progress');
	expect(fates).toEqual(new Set(['answered', 'no-mention', 'pairing', 'group-blocked', 'run-failed', 'send-failed']));
});

test('the store always agrees with route', () => {
	const message = fc.record({
		channel: fc.constantFrom('telegram', 'slack', 'discord', 'whatsapp', 'irc'),
		accountId: fc.constantFrom('default', 'support'),
		peer: fc.record({
			kind: fc.constantFrom('direct', 'group', 'channel'),
			id: fc.constantFrom('510000101', 'C04HELP', 'c04help', '+15550100101'),
		}),
		threadId: fc.constantFrom(undefined, '7'),
	});
	const moves = fc.array(
		fc.record({message, scope: fc.constantFrom(...dmScopes), before: fc.constantFrom('step', 'jumpDay')}),
		{minLength: 1, maxLength: 6},
	);
	fc.assert(
		fc.property(fc.nat(), moves, (seed, sends) => {
			const demo = new Demo(seed);
			const reader = openReader(demo.stateDir);
			for (const {message: sent, scope, before} of sends) {
				demo.adoptScope(scope);
				demo[before]();
				const at = demo.now;
				const writer = {senderId: 'visitor', mentioned: true};
				const {destinations, admission} = traceMessage(reread(reader), sent, at, writer);
				demo.send(sent, 'hello');
				expect(
					reread(reader)
						.sessions.filter(session => session.lastInteractionAt === at)
						.map(session => session.key),
				).toEqual(['admitted', 'unchecked'].includes(admission.verdict) ? [destinations[0].key] : []);
			}
			demo.close();
		}),
		{numRuns: 20},
	);
});

test('over time sessions compact and reset, heartbeats are no interaction, and incognito stays off disk', () => {
	const demo = start();
	const reader = openReader(demo.stateDir);
	const mainRow = () => reread(reader).stores[0].get(main);
	const owed = () => watchesOf(reader.snapshot()).filter(watch => watch.cursor.watcher === main && watch.notice).length;
	let drainedQuietly = false;
	for (let step = 0; step < 150; step++) {
		const [before, owedBefore] = [mainRow(), owed()];
		demo[step % 50 === 49 ? 'jumpDay' : 'step']();
		const after = mainRow();
		drainedQuietly ||=
			owed() < owedBefore && after.updatedAt > before.updatedAt && after.lastInteractionAt === before.lastInteractionAt;
	}
	const snapshot = reread(reader);
	const happened = snapshot.sessions.flatMap(({agentId, key}) =>
		[...timelineBackwards(snapshot, agentId, key)].map(entry => entry.reason ?? entry.kind),
	);
	expect(happened).toEqual(
		expect.arrayContaining(['daily', 'idle', 'compaction', 'tool_call', 'run_completed', 'run_failed', 'child-report']),
	);
	expect(drainedQuietly).toBe(true);
	const files = readdirSync(demo.stateDir, {recursive: true}).filter(name => name.includes('.sqlite'));
	expect(
		files.filter(name => /incognito|off the record/.test(readFileSync(path.join(demo.stateDir, name), 'latin1'))),
	).toEqual([]);
});

test('it plays the same way every time, acts with no openclaw, and leaves nothing behind', () => {
	const env = {TMPDIR: scratch(), PATH: scratch()};
	const sessions = () => run(['--demo', 'sessions', '--json'], {env}).json.sessions;
	expect(sessions()).toEqual(sessions());
	for (const args of [
		['reset', main],
		['cleanup', '--enforce'],
		['delete', 'agent:main:cron:digest'],
	]) {
		expect(run(['--demo', ...args, '--yes', '--json'], {env})).toMatchObject({
			status: 0,
			json: {ok: true, commands: []},
		});
	}
	expect(readdirSync(env.TMPDIR)).toEqual([]);
});
