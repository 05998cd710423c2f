import {commandFor} from '../../config/command-for.js';
import {normalizeKey} from '../../model/keys.js';
import type {Session} from '../../model/session.js';
import {each, type Task} from '../../util/task.js';
import {addTo, count} from '../../util/values.js';
import {storeOf} from '../lookup.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

const canonical = (key: string) =>
	normalizeKey(key)
		.replace(/^(agent:[^:]+:(?:(?!direct:|group:|channel:)[^:]+:){0,2})dm:/, '$1direct:')
		.replace(/(:heartbeat)+$/, ':heartbeat');

export function* keyTwins({snapshot}: Facts): Task<Diagnosis[]> {
	const oddSpellings = new Map<string, Session[]>();
	yield* each(snapshot.sessions, session => {
		if (session.archivedAt !== undefined || !/[^ -@[-~]|:dm:|:heartbeat:/.test(session.key)) return;
		if (canonical(session.key) !== session.key)
			addTo(oddSpellings, `${session.agentId} ${canonical(session.key)}`, session);
	});
	const twins = [...oddSpellings.values()].flatMap(group => {
		const proper = group[0] && storeOf(snapshot, group[0].agentId)?.get(canonical(group[0].key));
		const keys = [...group, ...(proper && proper.archivedAt === undefined ? [proper] : [])].map(session => session.key);
		return keys.length > 1 || /(:heartbeat){2}$/.test(keys[0] ?? '') ? [keys] : [];
	});
	return ifAny(twins, ([key = '']) => ({
		cause: 'twins',
		severity: 'warning',
		title: `${count(twins.length, 'session')} stored under a second spelling of the key`,
		basis: 'observed',
		keys: twins.flat(),
		evidence: listed(twins, keys => (keys.length > 1 ? keys.join(' beside ') : `${keys.join()} repeats ":heartbeat"`)),
		fix: {
			summary: 'Stop the gateway and let the doctor repair the keys. If a twin remains, archive the unused one.',
			command: commandFor(snapshot, 'openclaw', 'doctor', '--fix'),
		},
		lead: {to: 'session', key},
	}));
}
