import fc from 'fast-check';
import {expect, test} from 'vitest';
import {alternativesTo, decidingFacts, isSameSession} from '../../source/analysis/unstored-facts.js';
import {newestRules} from '../../source/model/releases.js';
import {routeMessage} from '../../source/model/routing/inbound.js';
import {createRouter} from '../../source/model/routing/router.js';

const sometimes = (...values) => fc.option(fc.constantFrom(...values), {nil: undefined, freq: 2});

const binding = fc.record({
	agentId: fc.constantFrom('main', 'main', 'ops'),
	session: sometimes(undefined, undefined, {groupScope: 'main'}),
	match: fc.record({
		channel: fc.constant('discord'),
		guildId: fc.constantFrom('g1', 'g2', 'g3', undefined),
		roles: sometimes(undefined, ['r1'], ['r2']),
		peer: sometimes(undefined, {kind: 'channel', id: '1'}, {kind: 'channel', id: '2'}),
	}),
});

test('a chat is unknown exactly when trying every binding finds another session for it', () => {
	const verdicts = new Set();
	fc.assert(
		fc.property(fc.array(binding, {maxLength: 6}), sometimes('g1'), (bindings, guildId) => {
			const router = createRouter({agents: {entries: {main: {default: true}, ops: {}}}, bindings}, newestRules);
			const message = {channel: 'discord', accountId: 'default', peer: {kind: 'channel', id: '1'}, guildId};
			const conversation = {message, caseLost: false, stays: []};
			const route = routeMessage(router, message);
			const mayDiffer = alternativesTo(router, conversation, route).some(other => !isSameSession(other, route));
			expect(decidingFacts(router, conversation, route).length > 0).toBe(mayDiffer);
			verdicts.add(mayDiffer);
		}),
		{numRuns: 2000},
	);
	expect(verdicts.size).toBe(2);
});
