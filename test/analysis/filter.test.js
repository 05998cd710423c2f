import {expect, test} from 'vitest';
import {filterSessions} from '../../source/analysis/filter.js';
import {day} from '../../source/util/units.js';
import {now, State} from '../support/state.js';

function filtered(query) {
	const state = new State({config: {session: {resetByType: {group: {mode: 'idle', idleMinutes: 60}}}}})
		.message('agent:main:main:thread:9', 'slack', 'direct:U77', {at: now})
		.message('agent:main:main', 'irc', 'direct:Fenwick', {at: now - 1})
		.message('agent:main:telegram:group:-1004', 'telegram', 'group:-1004', {at: now - 8 * day})
		.put({
			'agent:main:cron:digest': {
				label: 'Morning (digest)',
				status: 'running',
				sessionId: 'abc-123',
				updatedAt: now - day,
			},
		});
	const snapshot = state.read();
	const result = filterSessions(snapshot.sessions, query, {snapshot, now});
	return {...result, rests: result.sessions.map(session => session.key.slice('agent:main:'.length))};
}

test.each([
	['TELEGRAM 1004', ['telegram:group:-1004']],
	['(digest)', ['cron:digest']],
	['fenw', ['main']],
	['abc-123', ['cron:digest']],
	['channel:irc', ['main']],
	['kind:group is:stale', ['telegram:group:-1004']],
	['is:running', ['cron:digest']],
	['idle>7d', ['telegram:group:-1004']],
	['idle<1h !channel:slack', ['main']],
	['agent:main:main', ['main', 'main:thread:9']],
	['telgram 1004', ['telegram:group:-1004']],
	['mroning', ['cron:digest']],
	['1005', []],
	['zebra', []],
])('%s finds %j', (query, rests) => {
	expect(filtered(query).rests).toEqual(rests);
});

test('a field that cannot be read is named, and filters nothing', () => {
	expect(filtered('idle>soon')).toMatchObject({error: expect.stringContaining('a duration'), rests: {length: 4}});
});
