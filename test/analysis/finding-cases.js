import {truncateSync} from 'node:fs';
import {day, hour, minute} from '../../source/util/units.js';
import {writeFiles} from '../support/folders.js';
import {event, prune, watch} from '../support/signals.js';
import {jsonState, many, now} from '../support/state.js';
import {gatewayCases} from './gateway-cases.js';
import {configured, dms, main, peer, room, session} from './installs.js';
import {cronCases, pairingCases, replyCases} from './message-cases.js';
import {routingCases} from './routing-cases.js';

const maintenance = (block, sessions) => session({maintenance: block}, sessions);
const linked = (dmScope, identityLinks) => session({dmScope, identityLinks});
export const telegram = block => configured({channels: {telegram: block}});
const rows = (size, rest, fields = {}) => many(size, index => [`agent:main:${rest}:${index}`, fields]);
const legacy = (state, keys) => {
	writeFiles(state.dir, {'agents/main/sessions/sessions.json': Object.fromEntries(keys.map(key => [key, {}]))});
	return state;
};
const withArchiveFile = state => {
	writeFiles(state.dir, {'agents/main/sessions/old.jsonl.deleted.2026-01-02T03-04-05.006Z': ' '.repeat(2_000_000)});
	return state;
};
const booted = (state, at) => state.sql(`INSERT INTO gateway_boot_lifecycle VALUES (${at})`, state.sharedPath).lock();
const longWal = size => {
	const state = configured({}, {[main]: {}});
	truncateSync(`${state.mainPath}-wal`, size);
	return state;
};
const padded = size => {
	const state = configured({}, {[main]: {}})
		.sql('CREATE TABLE trajectory_runtime_events AS SELECT zeroblob(500000)')
		.stop();
	truncateSync(state.mainPath, size);
	return state;
};
const freed = statements =>
	configured({}, {[main]: {}}).sql(`CREATE TABLE bulk AS SELECT zeroblob(500000); ${statements}`);
const pending = (watcher = {}, at = now - hour) =>
	Object.assign(configured({}, {[main]: {updatedAt: at, ...watcher}, [room]: {}}), {signalTime: at}).signal(
		watch(main, room),
		event(room),
	);
export const recordedFor = path => {
	const state = pending();
	return state.sql(`UPDATE session_watch_cursors SET watcher_store_path = ${path}`, state.sharedPath);
};
const pruned = days => {
	const state = pending({}, now - days * day);
	return Object.assign(state, {signalTime: now}).signal(event(room), prune(now));
};

const withWindows = size =>
	configured({}, {'agent:main:cron:job': {}})
		.sql(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${size})
		INSERT INTO session_windows SELECT 'w' || i, 'agent:main:cron:job', i, i FROM n`);

/** For each cause: its severity, an install that has it, and a near miss. */
export const cases = {
	'dm-shared': {
		now: [
			'critical',
			() => dms(configured(), ['telegram', 1], ['telegram', 2]),
			() => dms(linked('main', {ann: ['telegram:1', 'telegram:2']}), ['telegram', 1], ['telegram', 2]),
		],
		'before-reset': [
			'info',
			() => dms(configured(), ['irc', 1, now - day], ['irc', 2]).put({[main]: {sessionStartedAt: now - hour}}),
			() => dms(configured(), ['irc', 1, now - day], ['irc', 1]),
		],
		'one-per-channel': [
			'info',
			() => dms(configured(), ['telegram', 1], ['irc', 2]),
			() => dms(linked('main', {ann: ['telegram:1', 'irc:2']}), ['telegram', 1], ['irc', 2]),
		],
		admitted: [
			'warning',
			() => telegram({allowFrom: [1, 'tg:2']}),
			() => telegram({allowFrom: ['*'], dmPolicy: 'disabled'}),
		],
		'reach-across': [
			'info',
			() => session({dmScope: 'per-channel-peer'}, rows(2, 'telegram:direct')),
			() =>
				configured(
					{session: {dmScope: 'per-channel-peer'}, tools: {sessions: {visibility: 'tree'}}},
					rows(2, 'telegram:direct'),
				),
		],
	},
	'config-invalid': {
		refused: [
			'critical',
			() => session({reset: {mode: 'off'}, identityLinks: [{identities: ['irc:a']}]}),
			() => session({reset: {mode: 'none'}}),
		],
		retired: [
			'warning',
			() => session({idleMinutes: 5, resetByType: {dm: {}}}),
			() => ({dir: jsonState({}, {'openclaw.json': {session: {idleMinutes: 5}}})}),
		],
		'may-migrate': [
			'warning',
			() => configured({agents: {defaults: {pdfMaxBytesMb: 'many'}}}),
			() => configured({agents: {defaults: {pdfMaxBytesMb: 5}}}),
		],
		'unset-variable': [
			'warning',
			() => maintenance({pruneAfter: '${KEEP}'}),
			() => configured({env: {vars: {KEEP: '9d'}}, session: {maintenance: {pruneAfter: '${KEEP}'}}}),
		],
		'main-key': ['info', () => session({mainKey: 'home'}), () => session({mainKey: 'main'})],
	},
	...gatewayCases,
	...replyCases,
	...routingCases,
	'identity-link-ineffective': {
		'channel-in-key': [
			'warning',
			() => linked('per-channel-peer', {ann: ['irc:a', 'slack:b']}),
			() => linked('per-channel-peer', {ann: ['irc:a', 'irc:b']}),
		],
		'two-names': [
			'warning',
			() => linked('per-peer', {ann: ['irc:a'], bo: ['IRC:A', 'irc:b']}),
			() => linked('per-peer', {ann: ['irc:a', 'irc:a']}),
		],
		'unset-variable': [
			'warning',
			() => linked('per-peer', {ann: ['irc:${NICK}']}),
			() => configured({env: {vars: {NICK: 'a'}}, session: {identityLinks: {ann: ['irc:${NICK}']}}}),
		],
		'under-main': ['info', () => linked('main', {ann: ['irc:a']}), () => linked('main', {})],
		webchat: [
			'info',
			() => linked('per-peer', {ann: ['irc:a', 'webchat:a']}),
			() => linked('per-peer', {ann: ['irc:webchat']}),
		],
		'no-channel': [
			'info',
			() => linked('per-peer', {ann: ['+15550100']}),
			() => linked('per-peer', {ann: ['signal:+15550100']}),
		],
	},
	'reset-trap': {
		'also-daily': [
			'warning',
			() => session({reset: {idleMinutes: 60}}),
			() => session({reset: {mode: 'idle', idleMinutes: 9}, resetByType: {group: {idleMinutes: 60}}}),
		],
		never: [
			'warning',
			() => session({reset: {mode: 'idle'}, resetByType: {group: {idleMinutes: 9}}}),
			() => session({reset: {mode: 'daily', idleMinutes: 9}, resetByType: {group: {mode: 'idle'}}}),
		],
		'channel-name': [
			'warning',
			() => session({resetByChannel: {Discord: {mode: 'daily'}}}),
			() => session({resetByChannel: {discord: {mode: 'daily'}}}),
		],
		'shared-main': [
			'warning',
			() => dms(session({resetByChannel: {irc: {mode: 'idle', idleMinutes: 5}}}), ['irc', 1], ['slack', 2]),
			() => dms(session({resetByChannel: {irc: {mode: 'idle', idleMinutes: 5}}}), ['irc', 1]),
		],
	},
	'stuck-running': {
		stuck: [
			'warning',
			() => booted(configured({}, {[main]: {status: 'running', updatedAt: now - hour}}), now - 6 * minute),
			() => booted(configured({}, {[main]: {status: 'running', updatedAt: now - hour}}), now - 4 * minute),
		],
	},
	...cronCases,
	'cleanup-cannot-shrink': {
		protected: [
			'warning',
			() => maintenance({maxEntries: 2}, rows(3, 'irc:group')),
			() => maintenance({maxEntries: 3}, rows(3, 'irc:group')),
		],
		disk: [
			'warning',
			() => maintenance({maxDiskBytes: '1kb'}, {[main]: {}}),
			() => withArchiveFile(maintenance({maxDiskBytes: '1mb'}, {[main]: {}})),
		],
		'warn-mode': [
			'warning',
			() => maintenance({mode: 'warn', maxEntries: 2}, rows(3, 'note')),
			() => maintenance({mode: 'warn', maxEntries: 3}, rows(3, 'note')),
		],
	},
	'cleanup-will-remove': {
		delete: [
			'warning',
			() => ({dir: jsonState({[main]: {updatedAt: now - 24 * day}})}),
			() => ({dir: jsonState({[main]: {updatedAt: now - 22 * day}, 'agent:main:hook:a': {updatedAt: 1}})}),
		],
		archive: [
			'info',
			() => configured({}, rows(1, 'dashboard')).put(rows(1, 'dashboard', {updatedAt: now - day, sessionStartedAt: 1})),
			() => configured({}, rows(1, 'dashboard', {updatedAt: now - day, pinnedAt: 1})),
		],
		disk: [
			'warning',
			() => maintenance({maxDiskBytes: '10kb'}, {[main]: {}}),
			() => maintenance({maxDiskBytes: '10mb'}, {[main]: {}}),
		],
	},
	'migration-incomplete': {
		'rows-missing': [
			'warning',
			() => legacy(configured({}, {[main]: {}}), [main, peer]),
			() => legacy(configured({}, {[main]: {}}), ['Agent:Main:Main']),
		],
		'json-only': ['warning', () => legacy(configured(), [main]), () => ({dir: jsonState({[main]: {}})})],
	},
	'store-heavy': {
		wal: ['warning', () => longWal(65 * 2 ** 20), () => longWal(63 * 2 ** 20)],
		bulk: ['info', () => freed('DROP TABLE bulk; PRAGMA wal_checkpoint'), () => freed('')],
		large: ['info', () => padded(2 ** 30 + 4096), () => padded(2 ** 30)],
	},
	'watch-stalled': {
		stranded: [
			'warning',
			() => recordedFor('NULL'),
			() => recordedFor(`'/home/elsewhere/agents/main/agent/openclaw-agent.sqlite'`),
		],
		pruned: ['warning', () => pruned(31), () => pruned(29)],
		missed: [
			'warning',
			() => pending({startedAt: now - minute, status: 'done'}),
			() => pending({startedAt: now - 2 * hour, endedAt: now, status: 'done'}),
		],
		gone: ['info', () => pending().remove(room), () => pending().remove(main)],
	},
	'automation-pileup': {
		windows: ['info', () => withWindows(300), () => withWindows(30)],
		crowding: [
			'warning',
			() =>
				configured(
					{cron: {sessionRetention: false}, session: {maintenance: {maxEntries: 10}}},
					rows(6, 'cron:job:run'),
				),
			() => maintenance({maxEntries: 10}, rows(5, 'hook')),
		],
		'orphan-runs': [
			'warning',
			() => configured({}, rows(1, 'cron:job:run', {updatedAt: now - 49 * hour})),
			() => configured({}, rows(1, 'cron:job:run', {updatedAt: now - 47 * hour})),
		],
	},
	'key-twins': {
		twins: [
			'warning',
			() => configured({}, {'agent:main:irc:dm:ann': {}, 'agent:main:irc:direct:ann': {}}),
			() =>
				configured(
					{},
					{
						'agent:main:matrix:channel:!Ab:x': {},
						'agent:main:matrix:channel:!ab:x': {},
						'agent:main:main:heartbeat': {},
					},
				),
		],
	},
	...pairingCases,
};
