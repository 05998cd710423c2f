import fc from 'fast-check';
import {expect, test} from 'vitest';
import {newestRules, rulesFor} from '../../source/model/releases.js';
import {isResetTrigger, judgeFreshness, resetPolicy, resetSubjectOf} from '../../source/model/reset.js';
import {toSession} from '../../source/model/session.js';
import {vectors} from '../support/vectors.js';

function judge(block, key, entry, clock, rules) {
	const session = toSession('main', key, entry);
	return judgeFreshness(session, resetPolicy(block, resetSubjectOf(session), rules), clock, rules);
}

test.each(vectors('reset'))('$release $name', ({release, config, tz, now, key, entry, expect: answer}) => {
	const verdict = judge(config.session ?? {}, key, entry, {now, zone: tz}, rulesFor(release));
	const {policy, fresh, staleReason, dailyResetAt, idleExpiresAt} = verdict;
	expect({mode: policy.mode, fresh, staleReason, dailyResetAt, idleExpiresAt}).toEqual(answer);
});

test('a fresh session stays fresh until its next reset, and no longer', () => {
	const reset = fc.record({
		mode: fc.constantFrom('daily', 'idle'),
		atHour: fc.integer({min: 0, max: 23}),
		idleMinutes: fc.integer({min: 1, max: 3000}),
	});
	const zone = fc.constantFrom('UTC', 'Europe/Berlin', 'America/New_York', 'Australia/Lord_Howe', 'Asia/Kolkata');
	const instant = fc.integer({min: Date.UTC(2026, 0), max: Date.UTC(2027, 0)});
	fc.assert(
		fc.property(reset, zone, instant, (block, tz, start) => {
			const entry = {sessionStartedAt: start, lastInteractionAt: start, updatedAt: start};
			const at = now => judge({reset: block}, 'agent:main:main', entry, {now, zone: tz}, newestRules);
			const {nextResetAt} = at(start);
			expect(at(nextResetAt - 1).fresh).toBe(true);
			expect(at(nextResetAt + 1).fresh).toBe(false);
		}),
	);
});

test('cron and hook sessions ignore the block of the channel they deliver to', () => {
	const block = {resetByChannel: {irc: {mode: 'idle', idleMinutes: 1}}};
	const entry = {updatedAt: 1, lastChannel: 'irc'};
	const modeOf = key => judge(block, key, entry, {now: 1e9, zone: 'UTC'}, newestRules).policy.mode;
	expect([modeOf('agent:main:cron:digest'), modeOf('agent:main:main')]).toEqual(['none', 'idle']);
});

test('triggers match whole words, and a custom list replaces the default', () => {
	const triggers = (block, messages) => messages.map(message => isResetTrigger(block, message));
	expect(triggers({}, ['/new', '/NEW please', '/newer', '/reset soft'])).toEqual([true, true, false, false]);
	expect(triggers({resetTriggers: ['/fresh']}, ['/new', '/fresh'])).toEqual([false, true]);
});
