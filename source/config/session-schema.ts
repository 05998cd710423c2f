import type {Rules} from '../model/releases.js';
import {dmScopes, groupScopes, peerKinds} from '../model/settings.js';
import {parseDuration, parseSize} from '../util/units.js';
import {
	anything,
	block,
	flag,
	listOf,
	mapOf,
	notNegative,
	oneOf,
	orExactly,
	satisfies,
	text,
	wholeNumber,
	type Check,
} from './checks.js';

const positive = wholeNumber(1);
const size = satisfies('a size such as 500mb (b, kb, mb, gb, tb)', value => parseSize(value) !== undefined);
const allowOrDeny = oneOf(['allow', 'deny']);

const only = (keys: readonly string[], fields: Record<string, Check>) =>
	Object.fromEntries(Object.entries(fields).filter(([key]) => keys.includes(key)));

export const chatTypeCheck = (rules: Rules): Check => oneOf([...peerKinds, ...(rules.oldSpellings ? ['dm'] : [])]);

function maintenanceCheck(rules: Rules, others: Check | undefined): Check {
	const shortest = rules.oldSpellings ? 0 : 1;
	const duration = satisfies(
		`a duration ${shortest ? 'above zero, ' : ''}such as 30d (ms, s, m, h, d; no weeks)`,
		value => (parseDuration(value) ?? -1) >= shortest,
	);
	const fields = {
		mode: oneOf(['enforce', 'warn']),
		pruneAfter: duration,
		maxEntries: positive,
		...only(rules.extraMaintenanceKeys, {
			coldStorage: block({enabled: flag, afterDays: positive}),
			pruneDays: positive,
			rotateBytes: satisfies('a size', value => typeof value === 'string' || typeof value === 'number'),
			archiveDashboardAfter: orExactly([false, 0], duration),
			preserveRecent: orExactly([false], duration),
		}),
		resetArchiveRetention: orExactly([false], duration),
		maxDiskBytes: orExactly(rules.oldSpellings ? [] : [false], size),
		highWaterBytes: size,
	};
	return block(fields, {others});
}

export function sessionCheck(rules: Rules): Check {
	const others = rules.knowsSessionKeys ? undefined : anything;
	const reset = block({
		mode: oneOf(['daily', 'idle', ...(rules.oldSpellings ? [] : ['none'])]),
		atHour: wholeNumber(0, 23),
		idleMinutes: positive,
	});
	const sendMatch = block({channel: text, chatType: chatTypeCheck(rules), keyPrefix: text, rawKeyPrefix: text});
	const fields = {
		scope: oneOf(['per-sender', 'global']),
		dmScope: oneOf(dmScopes),
		...only(rules.extraSessionKeys, {
			groupScope: oneOf(groupScopes),
			notifyOnCreate: flag,
			idleMinutes: positive,
			typingMode: oneOf(['never', 'instant', 'thinking', 'message']),
			typingIntervalSeconds: positive,
			writeLock: block({acquireTimeoutMs: positive, staleMs: positive, maxHoldMs: positive}),
			agentToAgent: block({maxPingPongTurns: wholeNumber(0, 20)}),
			sharing: block({readOnly: flag, suggest: flag, drafts: flag}),
		}),
		identityLinks: mapOf(listOf(text), 'a map from a name to a list of ids'),
		resetTriggers: listOf(text),
		reset,
		resetByType: block({direct: reset, ...(rules.oldSpellings && {dm: reset}), group: reset, thread: reset}),
		resetByChannel: mapOf(reset),
		store: text,
		mainKey: text,
		sendPolicy: block({
			default: allowOrDeny,
			rules: listOf(block({action: allowOrDeny, match: sendMatch}, {required: ['action']})),
		}),
		threadBindings: block(
			{
				enabled: flag,
				idleHours: notNegative,
				maxAgeHours: notNegative,
				spawnSessions: flag,
				defaultSpawnContext: oneOf(['isolated', 'fork']),
			},
			{others},
		),
		maintenance: maintenanceCheck(rules, others),
	};
	return block(fields, {others});
}
