import {setImmediate as nextTurn} from 'node:timers/promises';
import {expect, vi} from 'vitest';
import {scopeEdit} from '../../source/analysis/simulation.js';
import {endOfArrivals} from '../../source/model/messages/arrival.js';
import * as questions from '../../source/questions/list.js';
import {Answerer} from '../../source/sources/answerer.js';
import {minute} from '../../source/util/units.js';

const window = {index: 0, reach: 500};
const message = {channel: 'telegram', peer: {kind: 'direct', id: '41'}};
const edits = [scopeEdit('per-peer')];

/** The parameters with which to ask each question, about these session keys. The first has the messages of Ada. */
function parametersFor(keys) {
	const [key] = keys;
	const forEachKey = params => keys.map(other => ({agentId: 'main', key: other, ...params}));
	const withFilters = (filters, params) => filters.map(filter => ({filter, ...params}));
	return {
		bindingFor: {message, agentId: 'ops', edits: []},
		changes: forEachKey({since: 0}),
		cleanupLimits: {},
		cleanupPlan: {options: {fixMissing: true}},
		cleanupRows: [false, true].map(bySize => ({options: {fixMissing: true}, filter: 'main', bySize, window})),
		configVerdict: {},
		conversations: {edits, filter: '', scope: 'main', window},
		coverage: {},
		damagedRows: {},
		eventAt: {text: '#2'},
		events: withFilters(['', 'kind:human'], {window}),
		eventsSince: {mark: {sequence: 0, serial: 0}},
		findings: {},
		keyFor: {typed: 'Ada'},
		latestInbound: forEachKey().map(session => ({session, orAny: true})),
		loggedKey: forEachKey(),
		lookUp: forEachKey(),
		messages: withFilters(['', 'is:unanswered'], {showsText: true, window}),
		messagesSince: {filter: ''},
		namesOf: {events: forEachKey().map(row => ({...row, sessionKey: row.key}))},
		nearestMessage: {who: 'Ada'},
		nextEvent: {kinds: ['human_direct_message'], from: '999', by: -1},
		nextFailedRun: {filter: '', from: -1, by: 1},
		nextTrouble: {filter: '', from: endOfArrivals, by: -1},
		overview: {},
		profiles: {},
		recordedSince: {},
		report: {version: '1'},
		runRows: withFilters(['', 'is:failed'], {window}),
		runs: {filter: ''},
		scopeChoice: {edits},
		scopes: {edits},
		searchAll: {text: 'hello', showsText: true, most: 500},
		searchHits: {text: 'hello', showsText: true, most: 500, window},
		sessionDetail: forEachKey(),
		sessions: [
			...withFilters(['', 'is:running', 'ada'], {window}),
			{filter: '', sort: 'tokens', withVersions: true, window},
		],
		sessionsShown: {filter: 'is:failed', most: 500},
		sessionsStored: {among: forEachKey()},
		simulation: {edits},
		step: [{sequence: 1}, {sequence: 3}],
		storedEvents: {},
		storeSizes: {},
		timeline: [
			...forEachKey({showsText: true, search: '', window: {...window, index: 999}}).slice(1),
			{agentId: 'main', key, showsText: true, search: 'hello', window: {...window, index: 999}},
		],
		timelineEntries: forEachKey({showsText: true, limit: 500}),
		trace: {inbound: {message}, edits: []},
		tryEdit: {edits, edit: scopeEdit('main')},
		watchDetail: {watcher: 'agent:main:main', target: key},
		watches: withFilters(['', 'pending'], {window}),
	};
}

/** The questions that every screen asks. */
export const alwaysAsked = ['overview 0', 'sessions 0', 'findings 0'];

/**
 * Keeps every question answered, as for a screen. It gives their answers about a snapshot, under fake timers.
 * With `only`, the other questions are dropped until they are next wanted.
 */
export function watchEveryQuestion(keys) {
	const parameters = parametersFor(keys);
	expect(Object.keys(parameters).sort()).toEqual(Object.keys(questions).sort());
	const all = Object.entries(parameters).flatMap(([name, lists]) =>
		[lists].flat().map((params, index) => ({slot: `${name} ${index}`, serial: 1, name, params})),
	);
	const [replies, sent] = [{}, {}];
	let snapshot;
	const answerer = new Answerer({
		about: () => ({snapshot, mode: {}}),
		onReplies(news) {
			for (const reply of news) {
				if (reply.status === 'answered') sent[reply.slot] = reply.value;
				replies[reply.slot] = reply;
			}
		},
		onError: error => expect.unreachable(error),
		signal: new AbortController().signal,
	});
	let watched = [];
	return async (latest, only) => {
		const wanted = all.filter(({slot}) => only?.includes(slot) ?? true);
		for (const question of wanted) if (!watched.includes(question)) answerer.watch(question);
		for (const question of watched) if (!wanted.includes(question)) answerer.unwatch(question.slot);
		watched = wanted;
		snapshot = latest;
		// Each round lets the rests of the background work run out, and lets any that started finish.
		for (let round = 0; round < 3; round++) {
			vi.advanceTimersByTime(minute);
			answerer.refresh();
			for (let turn = 0; turn < 5; turn++) await nextTurn();
		}
		const answerIn = slot => {
			expect(replies[slot].status, slot).not.toBe('working');
			return replies[slot].status === 'failed' ? replies[slot].message : sent[slot];
		};
		return Object.fromEntries(watched.map(({slot}) => [slot, answerIn(slot)]));
	};
}
