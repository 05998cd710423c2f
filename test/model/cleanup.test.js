import fc from 'fast-check';
import {expect, test} from 'vitest';
import {planDisk} from '../../source/model/cleanup/disk.js';
import {capTrigger, limitsOf} from '../../source/model/cleanup/limits.js';
import {archiveReasonOf, planCleanup} from '../../source/model/cleanup/plan.js';
import {newestRules, oldestRules, releaseTable, rulesFor} from '../../source/model/releases.js';
import {toSession} from '../../source/model/session.js';
import {finish} from '../../source/util/task.js';
import {day} from '../../source/util/units.js';
import {vectors} from '../support/vectors.js';

function plan({config, rules, entries, now, agentId = 'main', options}) {
	const sessions = Object.entries(entries).map(([key, entry]) => toSession(agentId, key, entry));
	const dmScope = config.session?.dmScope ?? 'main';
	return finish(planCleanup({agentId, sessions, rules, now, dmScope, limits: limitsOf(config, rules), ...options}));
}

const byKey = (rows, pick) => Object.fromEntries(rows.map(row => [row.session.key, pick(row)]));

test.each(vectors('cleanup'))('$release $name', vector => {
	const rules = rulesFor(vector.release);
	const rows = plan({...vector, rules});
	expect(byKey(rows, row => row.action)).toEqual(vector.expect);
	if (rules.capArchives) expect(byKey(rows, row => archiveReasonOf(row, rules))).toEqual(vector.archiveReasons);
});

const now = 1000 * day;
const past = fc.integer({min: now - 60 * day, max: now});
const rests = ['main', 'direct:', 'irc:group:', 'dashboard:', 'cron:', 'subagent:', 'explicit:', 'main:thread:'];
const stores = fc.record({
	rules: fc.constantFrom(...releaseTable),
	now: fc.constant(now),
	config: fc.record({
		session: fc.record({
			maintenance: fc.record({maxEntries: fc.integer({min: 1, max: 12}), pruneAfter: fc.integer({min: 1, max: 50})}),
		}),
	}),
	entries: fc.dictionary(
		fc
			.tuple(fc.constantFrom(...rests), fc.nat(20))
			.map(([rest, id]) => `agent:main:${rest}${rest === 'main' ? '' : id}`),
		fc.record(
			{
				updatedAt: past,
				lastInteractionAt: past,
				pinnedAt: past,
				archivedAt: past,
				status: fc.constantFrom('running', 'done'),
			},
			{requiredKeys: ['updatedAt']},
		),
		{maxKeys: 25, size: 'max'},
	),
});

/** A property of some rows holds trivially if there are none, so each run says how many it checked. */
function holdsOfRows(check, options) {
	let checked = 0;
	fc.assert(
		fc.property(stores, store => {
			const rows = plan(store);
			expect(rows.map(row => row.session.key)).toEqual(Object.keys(store.entries));
			checked += check(store, rows);
		}),
		options,
	);
	expect(checked).toBeGreaterThan(0);
}

test('the age and cap passes never take a protected row', () => {
	holdsOfRows((store, rows) => {
		const taken = rows.filter(row => row.pass === 'age' || row.pass === 'cap');
		for (const {session, pass, protection} of taken) {
			expect(protection, pass).toBeUndefined();
			expect(session.key).not.toMatch(/:group:|:thread:/);
			if (store.rules.protectsPrimary) expect(session.pinnedAt && !session.key.includes('subagent')).toBeFalsy();
		}
		return taken.length;
	});
});

test('no unprotected row is kept past its age', () => {
	holdsOfRows((store, rows) => {
		const oldest = now - store.config.session.maintenance.pruneAfter * day;
		const aged = rows.filter(
			({session, protection}) => !protection && !session.archivedAt && session.updatedAt < oldest,
		);
		expect(aged.filter(row => row.action === 'keep')).toEqual([]);
		return aged.length;
	});
});

test('planning again after applying a plan changes nothing', () => {
	holdsOfRows((store, rows) => {
		const left = rows.filter(row => row.action !== 'delete');
		const entries = byKey(left, ({session, action}) => ({
			...store.entries[session.key],
			...(action === 'archive' && {archivedAt: now}),
		}));
		expect(plan({...store, entries}).map(row => row.action)).toEqual(left.map(() => 'keep'));
		return rows.filter(row => row.action !== 'keep').length;
	});
});

test('a kept row goes just after the time it is due', () => {
	const check = store => {
		const config = {session: {maintenance: {...store.config.session.maintenance, maxEntries: 99}}};
		const dues = [...plan({...store, config}).entries()].filter(([, row]) => row.due);
		for (const [index, {due}] of dues) {
			expect(plan({...store, config, now: due.at})[index].action).toBe('keep');
			expect(plan({...store, config, now: due.at + 1})[index].action).toBe(due.action);
		}
		return dues.length;
	};
	holdsOfRows(check, {numRuns: 40});
});

test.each([
	['2026.9.1', 'delete', 'delete'],
	['2026.9.2', 'delete', 'archive'],
	['2026.9.3', 'archive', 'archive'],
])('%s: a durable row past its age gets %s, and one over the cap gets %s', (release, byAge, byCap) => {
	const entries = {
		'agent:main:a': {updatedAt: now - 31 * day},
		'agent:main:b': {updatedAt: now - 1},
		'agent:main:c': {updatedAt: now},
	};
	const rows = plan({config: {session: {maintenance: {maxEntries: 1}}}, rules: rulesFor(release), entries, now});
	expect(rows.map(row => row.action)).toEqual([byAge, byCap, 'keep']);
});

test('automatic maintenance waits for its trigger', () => {
	expect([10, 50, 500, 5000].map(capTrigger)).toEqual([11, 75, 550, 5500]);
	const taken = size => {
		const entries = Object.fromEntries(
			Array.from({length: size}, (_, id) => [`agent:main:hook:${id}`, {updatedAt: now}]),
		);
		const config = {session: {maintenance: {maxEntries: 50}}};
		return plan({config, rules: newestRules, entries, now, options: {automatic: true}}).filter(row => row.pass).length;
	};
	expect([taken(74), taken(75)]).toEqual([0, 25]);
});

test('--fix-missing takes even the main row, but spares archived rows and rows with no session id', () => {
	const entries = {
		'agent:main:main': {sessionId: 'a', updatedAt: now},
		'agent:main:old': {sessionId: 'b', updatedAt: now, archivedAt: now},
		'agent:main:bare': {updatedAt: now},
	};
	const rows = plan({config: {}, rules: newestRules, entries, now, options: {lacksMessages: () => true}});
	expect(rows.map(row => row.action)).toEqual(['delete', 'keep', 'keep']);
});

test('over the budget, a JSON store loses its oldest unprotected rows down to the high-water mark', () => {
	const config = {session: {maintenance: {maxDiskBytes: 350, highWaterBytes: 250}}};
	const keys = ['agent:main:irc:group:#a', 'agent:main:b', 'agent:main:c', 'agent:main:d'];
	const entries = Object.fromEntries(keys.map((key, age) => [key, {updatedAt: now - 9 + age}]));
	const rows = plan({config, rules: oldestRules, entries, now});
	const use = {totalBytes: 400, files: [], pastTranscripts: [], entryBytes: () => 100};
	planDisk(rows, {use, limits: limitsOf(config, oldestRules), rules: oldestRules, now});
	expect(rows.map(row => row.pass)).toEqual([undefined, 'disk', 'disk', undefined]);
});

test('over the budget, SQLite puts only cap-archived rows at risk, those of this very run included', () => {
	const config = {session: {maintenance: {maxDiskBytes: 1, maxEntries: 1}}};
	const entries = {
		'agent:main:aged': {updatedAt: 1, archivedAt: 2, archiveReason: 'age-retention'},
		'agent:main:capped': {updatedAt: 1, archivedAt: 2, archiveReason: 'active-session-cap'},
		'agent:main:next': {updatedAt: now - 1},
		'agent:main:newest': {updatedAt: now},
	};
	const input = {
		use: {totalBytes: 2, files: [], pastTranscripts: []},
		limits: limitsOf(config, newestRules),
		rules: newestRules,
		now,
	};
	expect(planDisk(plan({config, rules: newestRules, entries, now}), input).rowsAtRisk).toEqual([
		'agent:main:capped',
		'agent:main:next',
	]);
});
