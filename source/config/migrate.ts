import type {Rules} from '../model/releases.js';
import {asList, asRecord, type Json} from '../model/values.js';
import {applyEdits, valueAt, type Edit} from './edits.js';
import {isUnmarked, rosterMigration} from './roster-migration.js';

/** Moves a value to its new name. Where both are written, the new one wins. */
function rename(config: Json, parent: string[], from: string, to: string): Edit[] {
	const value = valueAt(config, [...parent, from]);
	if (value === undefined) return [];
	return [{path: [...parent, to], value: valueAt(config, [...parent, to]) ?? value}, {path: [...parent, from]}];
}

function idleMinutes(config: Json): Edit[] {
	const {idleMinutes: minutes, reset} = asRecord(config.session);
	if (minutes === undefined) return [];
	const value = reset === undefined ? {mode: 'idle', idleMinutes: minutes} : {idleMinutes: minutes, ...asRecord(reset)};
	return [{path: ['session', 'reset'], value}, {path: ['session', 'idleMinutes']}];
}

function peerKinds(config: Json): Edit[] {
	return asList(config.bindings)
		.map((_, index) => ['bindings', String(index), 'match', 'peer', 'kind'])
		.filter(path => valueAt(config, path) === 'dm')
		.map(path => ({path, value: 'direct'}));
}

/** How a starting gateway rewrites retired spellings. */
export function migrationEdits(config: Json, rules: Rules): Edit[] {
	if (rules.oldSpellings) return [];
	const spellings = [
		...idleMinutes(config),
		...rename(config, ['session', 'resetByType'], 'dm', 'direct'),
		...rename(config, ['session', 'maintenance'], 'pruneDays', 'pruneAfter'),
		...peerKinds(config),
	];
	const marksRoster = rules.systemAgentOwns && isUnmarked(config);
	return [...spellings, ...(marksRoster ? rosterMigration(applyEdits(config, spellings), rules) : [])];
}
