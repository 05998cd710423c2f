import {agentSlug} from '../model/keys.js';
import type {Rules} from '../model/releases.js';
import {parseDuration} from '../util/units.js';
import {asList, asRecord, asText, isRecord, type Json} from '../util/values.js';
import {applyEdits, valueAt, type Edit} from './edits.js';
import {isUnmarked, rosterMigration, systemAgentEdits} from './roster-migration.js';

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

/** Start-up drops these, so the default applies. */
function zeroDurations(config: Json): Edit[] {
	return ['pruneAfter', 'resetArchiveRetention']
		.map(name => ({path: ['session', 'maintenance', name]}))
		.filter(({path}) => parseDuration(valueAt(config, path)) === 0);
}

/** A list gives way to `entries`. Otherwise its ids become slugs, numbered where they repeat. */
function rosterIds(config: Json): Edit[] {
	const {list, entries} = asRecord(config.agents);
	if (!Array.isArray(list)) return [];
	if (isRecord(entries)) return [{path: ['agents', 'list']}];
	const taken = new Set<string>();
	return asList(list).flatMap((agent, index) => {
		const written = asText(asRecord(agent).id);
		if (written === undefined) return [];
		let id = agentSlug(written);
		for (let copy = 2; taken.has(id); copy++) id = `${agentSlug(written)}-${copy}`;
		taken.add(id);
		return id === written ? [] : {path: ['agents', 'list', String(index), 'id'], value: id};
	});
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

/** `session`, `bindings` and the roster as start-up leaves them. Unlike `migrationEdits`, this is not for a fragment. */
export function afterStartup(config: Json, rules: Rules): Json {
	if (rules.oldSpellings) return config;
	const listed = applyEdits(config, rosterIds(config));
	const respelt = applyEdits(listed, migrationEdits(listed, rules));
	return applyEdits(respelt, [...zeroDurations(respelt), ...(rules.systemAgentOwns ? systemAgentEdits(respelt) : [])]);
}
