import {dmScopes, groupScopes, peerKinds} from '../../model/settings.js';
import {exactDuration, parseDuration, parseSize, shortSize} from '../../util/units.js';
import {isRecord, type Json} from '../../util/values.js';
import type {Pseudonyms} from './pseudonyms.js';

/** Turns a config value into what the report may say of it. Nothing reaches the report except through one of these. */
type Shown = (value: unknown, names: Pseudonyms) => unknown;

const invalid = '(invalid)';
const mostItems = 200;

const oneOf =
	(...allowed: readonly unknown[]): Shown =>
	value =>
		allowed.includes(value) ? value : invalid;
const smallNumber: Shown = value => (Number.isInteger(value) && Math.abs(Number(value)) < 1e6 ? value : '(other)');
const present: Shown = () => '(set)';

const amount =
	(parse: (value: unknown) => number | undefined, format: (parsed: number) => string): Shown =>
	value => {
		const parsed = parse(value);
		if (value === false) return false;
		return parsed === undefined ? invalid : format(parsed);
	};
const duration = amount(value => parseDuration(value), exactDuration);
const size = amount(parseSize, shortSize);

const named =
	(kind: 'channel' | 'agent' | 'account' | 'id' | 'key'): Shown =>
	(value, names) =>
		typeof value === 'string' ? names[kind](value) : invalid;

const restOf = ({length}: readonly unknown[]) => (length > mostItems ? [`and ${length - mostItems} more`] : []);

const list =
	(item: Shown): Shown =>
	(value, names) =>
		Array.isArray(value) ? [...value.slice(0, mostItems).map(each => item(each, names)), ...restOf(value)] : invalid;

const map =
	(key: Shown, item: Shown): Shown =>
	(value, names) =>
		isRecord(value)
			? Object.fromEntries([
					...Object.entries(value)
						.slice(0, mostItems)
						.map(([name, each]) => [String(key(name, names)), item(each, names)] as const),
					...restOf(Object.keys(value)).map(note => [note, '…'] as const),
				])
			: invalid;

const fields =
	(shown: Record<string, Shown>): Shown =>
	(value, names) =>
		isRecord(value)
			? Object.fromEntries(
					Object.entries(shown).flatMap(([name, show]) =>
						value[name] === undefined ? [] : [[name, show(value[name], names)]],
					),
				)
			: invalid;

const reset = fields({mode: oneOf('daily', 'idle', 'none', 'off'), atHour: smallNumber, idleMinutes: smallNumber});
const scopes = {dmScope: oneOf(...dmScopes), groupScope: oneOf(...groupScopes)};
const kind = oneOf(...peerKinds, 'dm');
const action = oneOf('allow', 'deny');
const agent = fields({id: named('agent'), default: oneOf(true, false)});

const shownConfig = fields({
	session: fields({
		scope: oneOf('per-sender', 'global'),
		...scopes,
		identityLinks: map(named('id'), list(named('id'))),
		idleMinutes: smallNumber,
		reset,
		resetByType: fields({direct: reset, dm: reset, group: reset, thread: reset}),
		resetByChannel: map(named('channel'), reset),
		resetTriggers: present,
		store: present,
		mainKey: present,
		sendPolicy: fields({
			default: action,
			rules: list(
				fields({
					action,
					match: fields({
						channel: named('channel'),
						chatType: kind,
						keyPrefix: named('key'),
						rawKeyPrefix: named('key'),
					}),
				}),
			),
		}),
		maintenance: fields({
			mode: oneOf('enforce', 'warn'),
			pruneAfter: duration,
			pruneDays: smallNumber,
			maxEntries: smallNumber,
			archiveDashboardAfter: duration,
			preserveRecent: duration,
			resetArchiveRetention: duration,
			maxDiskBytes: size,
			highWaterBytes: size,
		}),
	}),
	agents: fields({
		ownership: oneOf('explicit'),
		defaults: fields({systemAgent: fields({agentId: named('agent')})}),
		list: list(agent),
		entries: map(named('agent'), agent),
	}),
	bindings: list(
		fields({
			type: oneOf('route', 'acp'),
			agentId: named('agent'),
			match: fields({
				channel: named('channel'),
				accountId: named('account'),
				peer: fields({kind, id: named('id')}),
				guildId: named('id'),
				teamId: named('id'),
				roles: list(named('id')),
			}),
			session: fields(scopes),
		}),
	),
	channels: map(
		named('channel'),
		fields({
			enabled: oneOf(true, false),
			defaultAccount: named('account'),
			accounts: map(named('account'), () => ({})),
		}),
	),
});

/** The parts of a config that decide routing, resets and cleanup, with every name replaced. */
export const publicSettings = (config: Json, names: Pseudonyms): Json => shownConfig(config, names) as Json;
