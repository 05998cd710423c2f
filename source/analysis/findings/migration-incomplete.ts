import {commandFor} from '../../config/command-for.js';
import {normalizeKey} from '../../model/keys.js';
import {count} from '../../util/values.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

export function migrationIncomplete({snapshot}: Facts): Diagnosis[] {
	const common = {
		severity: 'warning',
		basis: 'observed',
		fix: {
			summary: 'Stop the gateway, back up the state directory, and let the doctor import the rows.',
			command: commandFor(snapshot, 'openclaw', 'doctor', '--fix'),
		},
	} as const;
	const missing = snapshot.stores.flatMap(store =>
		(store.live?.legacyKeys() ?? [])
			.filter(key => !store.get(key) && !store.get(normalizeKey(key)))
			.map(key => ({key, file: store.place.jsonPath})),
	);
	const jsonOnly = snapshot.stores.filter(
		store => snapshot.release.rules.store === 'sqlite' && store.live?.format === 'json',
	);
	return [
		...ifAny(missing, () => ({
			...common,
			cause: 'rows-missing',
			title: `${count(missing.length, 'session')} in sessions.json never reached the SQLite store`,
			keys: missing.map(({key}) => key),
			evidence: listed(missing, ({key, file}) => `${key} is only in ${file}`),
		})),
		...ifAny(jsonOnly, () => ({
			...common,
			cause: 'json-only',
			title: `This release reads SQLite, but ${count(jsonOnly.length, 'agent')} only ${jsonOnly.length > 1 ? 'have' : 'has'} sessions.json`,
			keys: [],
			evidence: listed(jsonOnly, ({place}) => `${place.jsonPath} has no session database beside it`),
		})),
	];
}
