import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {walk} from '../../source/analysis/messages/journeys.js';
import {endOfArrivals} from '../../source/model/messages/arrival.js';
import {hour, minute, second} from '../../source/util/units.js';
import {now} from '../support/state.js';
import {ada, bram, keyOf, Traffic} from '../support/traffic.js';

const garden = -100_201;
const journeysIn = (traffic, by = 1) => [...walk(traffic.read().with({now}), by > 0 ? '' : endOfArrivals, by)].flat();
const usual = {allowFrom: [ada.id], groups: {[garden]: {}}};

function lastAfter(play, telegram, config) {
	const traffic = new Traffic({...usual, ...telegram}, config);
	play(traffic);
	return journeysIn(traffic).at(-1);
}

const ending = how => traffic => traffic.end(traffic.turn(ada.id, ada), how);
const deny = {session: {dmScope: 'per-channel-peer', sendPolicy: {default: 'deny'}}};

describe('a fate, its basis and the stage at which it ended', () => {
	test.each([
		['answered stored delivered', traffic => traffic.answered(ada.id, ada)],
		['command stored routed', traffic => traffic.admit(ada.id, ada, '/status')],
		['no-mention inferred admitted', traffic => traffic.admit(garden, ada)],
		['pairing stored admitted', traffic => traffic.askedToPair(bram)],
		['pairing inferred admitted', traffic => traffic.arrive(bram.id)],
		['dm-blocked inferred admitted', traffic => traffic.arrive(bram.id), {dmPolicy: 'allowlist'}],
		['group-blocked inferred admitted', traffic => traffic.arrive(-100_999)],
		['group-sender-blocked inferred admitted', traffic => traffic.arrive(garden)],
		['run-failed stored ran', ending({error: '429 slow down'})],
		['run-failed stored replied', ending({text: 'NO_REPLY', run: 'cancelled'})],
		['silent stored replied', ending({text: 'NO_REPLY'})],
		['aborted stored ran', ending({run: 'cancelled'})],
		['interrupted stored ran', traffic => traffic.turn(ada.id, ada)],
		['in-progress stored ran', traffic => traffic.lock().turn(ada.id, ada)],
		['in-progress stored admitted', traffic => traffic.arrive(ada.id, {status: 'pending'})],
		['send-failed stored delivered', traffic => traffic.refused(ada.id, ada)],
		['send-denied inferred delivered', ending({text: 'Done.'}), {}, deny],
	])('%s', (expected, play, telegram, config) => {
		const {fate, basis, stages} = lastAfter(play, telegram, config);
		expect(`${fate} ${basis} ${stages.at(-1).stage}`).toBe(expected);
	});
});

describe('unknown is better than a guess', () => {
	test.each([
		['a drop that today’s config would let in', traffic => traffic.arrive(ada.id)],
		['a reply with no sign of a send', ending({text: 'Done.'})],
		['an admitted message whose session is gone', traffic => traffic.remove(traffic.answered(ada.id, ada).key)],
		['a channel that is not modelled', traffic => traffic.arrive(0, {channel: 'irc', lane: 'direct:ann'})],
		['a drop under a config that cannot be read', traffic => traffic.configure('{').arrive(bram.id)],
	])('%s', (_, play) => {
		expect(lastAfter(play).fate).toBe('unknown');
	});
});

test('a message keeps the session that it went to, whatever the config says today', () => {
	const key = 'agent:main:main';
	const journey = lastAfter(traffic => traffic.answered(bram.id, bram, 'hello', {key}), {dmPolicy: 'disabled'});
	expect(journey).toMatchObject({fate: 'answered', sessionKey: key, name: 'Bram'});
});

test('a command belongs to the session that its chat was in then', () => {
	const traffic = new Traffic(usual);
	traffic.admit(ada.id, ada, '/status');
	traffic.answered(ada.id, ada, 'hello', {key: 'agent:main:main'});
	traffic.admit(ada.id, ada, '/status');
	expect(journeysIn(traffic).map(({sessionKey}) => sessionKey)).toEqual([
		'agent:main:main',
		'agent:main:main',
		keyOf(ada.id),
	]);
});

test('a drop names its line of the config', () => {
	expect(lastAfter(traffic => traffic.arrive(-100_999))).toMatchObject({
		source: expect.stringMatching(/^channels\.telegram\.groups \(openclaw\.json:\d+\)$/),
		advice: expect.stringContaining('-100999'),
	});
});

test('any mix of messages, however close together, reads the same from either end', () => {
	const plays = {
		answered: (traffic, text, options) => traffic.answered(ada.id, ada, text, options),
		'run-failed': (traffic, text, options) => traffic.end(traffic.turn(garden, ada, text, options), {error: 'no'}),
		'no-mention': (traffic, text, options) => traffic.admit(garden, ada, text, options),
		command: (traffic, text, options) => traffic.admit(ada.id, ada, `/${text}`, options),
		pairing: (traffic, _, options) => traffic.arrive(bram.id, options),
		'group-blocked': (traffic, _, options) => traffic.arrive(-100_999, options),
	};
	const step = fc.tuple(fc.constantFrom(...Object.keys(plays)), fc.constantFrom(2.5 * second, 9 * second, 3 * minute));
	fc.assert(
		fc.property(fc.array(step, {minLength: 1, maxLength: 130, size: 'max'}), steps => {
			const traffic = new Traffic(usual);
			const expected = steps.map(([fate, after], index) => {
				const {eventId, text} = plays[fate](traffic, `note ${index}`, {after});
				return [eventId, fate, text];
			});
			const read = by => journeysIn(traffic, by).map(({eventId, fate, text}) => [eventId, fate, text]);
			expect(read(1)).toEqual(expected);
			expect(read(-1).reverse()).toEqual(expected);
		}),
		{numRuns: 12},
	);
});

test('messages of several accounts in one millisecond are each listed once', () => {
	const traffic = new Traffic(usual);
	const ids = Array.from(
		{length: 170},
		(_, index) => traffic.arrive(5, {after: 0, account_id: `a${index % 3}`}).eventId,
	);
	for (const by of [1, -1]) {
		const listed = journeysIn(traffic, by).map(({eventId}) => eventId);
		expect(listed.sort()).toEqual(ids);
	}
});

test.each([ada.id, garden])('in chat %i, messages that were quoted long after keep their fates', chat => {
	const traffic = new Traffic(usual);
	for (let index = 0; index < 60; index++) traffic.answered(chat, ada, `note ${index}`, {after: 4 * second});
	const before = journeysIn(traffic).map(({fate, text}) => [fate, text]);
	traffic.sql(`UPDATE plugin_state_entries SET created_at = ${now} WHERE rowid % 3 > 0`, traffic.sharedPath);
	expect(journeysIn(traffic).map(({fate, text}) => [fate, text])).toEqual(before);
	expect(new Set(before.map(([fate]) => fate))).toEqual(new Set(['answered']));
});

test('with no id to go by, a dropped message never takes the turn of the next', () => {
	const key = 'agent:main:slack:channel:c01';
	const step = fc.record({isDropped: fc.boolean(), after: fc.integer({min: 450, max: 6000}), delay: fc.nat(1500)});
	fc.assert(
		fc.property(fc.array(step, {minLength: 2, maxLength: 8}), steps => {
			const traffic = new Traffic().put({[key]: {status: 'done'}});
			for (const [index, {isDropped, after, delay}] of steps.entries()) {
				const {at} = traffic.arrive(0, {after, channel: 'slack', lane: 'team:T01:conversation:C01'});
				if (isDropped) continue;
				const __openclaw = {senderId: `U${index}`, transport: {channel: 'slack'}};
				const prompt = {role: 'user', content: 'hello', timestamp: at - delay, __openclaw};
				traffic.record(key, {type: 'message', message: prompt}, at + 200);
				traffic.record(key, {type: 'message', message: {role: 'assistant', content: 'Done.'}}, at + 300);
			}
			expect(journeysIn(traffic).map(({fate, senderId}) => [fate, senderId])).toEqual(
				steps.map(({isDropped}, index) => (isDropped ? ['unknown', undefined] : ['answered', `U${index}`])),
			);
		}),
		{numRuns: 60},
	);
});

test('messages behind one that keeps failing are failures that name it, and another chat’s are not', () => {
	const traffic = new Traffic(usual).lock();
	const head = traffic.arrive(ada.id, {status: 'pending', attempts: 40, last_error: 'disk full'});
	traffic.arrive(ada.id, {status: 'pending'});
	traffic.arrive(garden, {status: 'pending'});
	expect(journeysIn(traffic).map(({fate, trouble, reason}) => [fate, trouble, reason])).toEqual([
		['in-progress', 'failure', 'it holds up its chat’s queue, and has failed 40 times: disk full'],
		['in-progress', 'failure', `it waits behind event ${head.eventId}, which has failed 40 times: disk full`],
		['in-progress', undefined, 'it is waiting in its chat’s queue'],
	]);
});

test('the advice on pairing goes by how the sender stands now', () => {
	const askedAgo = time => Object.assign(new Traffic(usual), {at: now - time});
	const [waiting, expired, approved] = [10 * minute, 2 * hour, 2 * hour].map(askedAgo);
	for (const traffic of [waiting, expired, approved]) traffic.askedToPair(bram);
	const approval = {channel_key: 'telegram', account_id: 'default', entry: String(bram.id), updated_at: now};
	approved.row('channel_pairing_allow_entries', approval);
	expect([waiting, expired, approved].map(traffic => journeysIn(traffic)[0])).toMatchObject([
		{fate: 'pairing', advice: 'Approve the request.', command: expect.stringContaining('pairing list')},
		{fate: 'pairing', advice: expect.stringMatching(/^No request of theirs is open/)},
		{fate: 'pairing', reason: expect.stringMatching(/and is now$/), advice: undefined, command: undefined},
	]);
});

test('a run that began since the gateway did is in progress, though its row does not say so', () => {
	const fateAfterBoot = bootedAt =>
		lastAfter(traffic => {
			traffic.lock().put({[traffic.turn(ada.id, ada).key]: {status: 'done'}});
			traffic.row('gateway_boot_lifecycle', {started_at_ms: bootedAt});
		}).fate;
	expect([fateAfterBoot(1000), fateAfterBoot(now)]).toEqual(['in-progress', 'interrupted']);
});

test('a run that its row says was stopped is aborted, though the audit trail leaves it open', () => {
	const fateIfKilledAt = endedAt =>
		lastAfter(traffic => {
			traffic.lock().put({[traffic.turn(ada.id, ada).key]: {status: 'killed', endedAt}});
			traffic.row('gateway_boot_lifecycle', {started_at_ms: 1000});
		}).fate;
	expect([fateIfKilledAt(now), fateIfKilledAt(2000)]).toEqual(['aborted', 'in-progress']);
});
