import {commandFor} from '../../config/command-for.js';
import {normalizeKey} from '../../model/keys.js';
import {newestFirst, type Session} from '../../model/session.js';
import type {Snapshot} from '../../store/snapshot.js';
import {each, type Task} from '../../util/task.js';
import {addTo, count, someOf, unique} from '../../util/values.js';
import {storeOf} from '../lookup.js';
import {ifAny, listed, type Diagnosis, type Facts, type Fix} from './finding.js';

const canonical = (key: string) =>
	normalizeKey(key)
		.replace(/^(agent:[^:]+:(?:(?!direct:|group:|channel:)[^:]+:){0,2})dm:/, '$1direct:')
		.replace(/(:heartbeat)+$/, ':heartbeat');

/** The rows of one key, with those that spell it oddly first. */
type Twins = readonly Session[];

const differInCase = (rows: Twins) => rows.length > 1 && unique(rows.map(({key}) => normalizeKey(key))).length === 1;

/** A merge keeps only the row that was updated last. */
function lostInMerge(rows: Twins): string[] {
	const [kept, ...dropped] = rows.toSorted(newestFirst);
	return dropped.flatMap(({key, pinnedAt, label, delivery}) => {
		const losses = [
			pinnedAt !== undefined && kept?.pinnedAt === undefined && 'pin',
			label !== undefined && label !== kept?.label && `label "${label}"`,
			delivery?.to !== undefined && delivery.to !== kept?.delivery?.to && `delivery target ${delivery.to}`,
		].filter(Boolean);
		return losses.length > 0 ? `the ${losses.join(' and ')} of ${key}` : [];
	});
}

function mergeFix(snapshot: Snapshot, twins: readonly Twins[]): Fix {
	const losses = twins.flatMap(lostInMerge);
	const merge = 'keeps the row that was updated last, and the other’s conversation leaves the context';
	return losses.length > 0
		? {
				summary: `Do not repair the keys that differ only in case yet. A repair ${merge}. It would also drop ${someOf(losses, 8, String, '; ')}. Give the newer row what it should keep, and check again.`,
			}
		: {
				summary: `Stop the gateway, back up the state directory, and let the doctor merge the keys that differ only in case. It ${merge}.`,
				command: commandFor(snapshot, 'openclaw', 'doctor', '--fix'),
			};
}

const archiveFix = (snapshot: Snapshot, {agentId, key}: Session): Fix => ({
	summary:
		'OpenClaw does not merge a key with ":dm:" or a repeated ":heartbeat". Archive the row with that spelling, which keeps its transcript.',
	command: commandFor(snapshot, 'clawloupe', '--agent', agentId, 'archive', '--', key),
});

export function* keyTwins({snapshot}: Facts): Task<Diagnosis[]> {
	const oddSpellings = new Map<string, Session[]>();
	yield* each(snapshot.sessions, session => {
		if (session.archivedAt !== undefined || !/[^ -@[-~]|:dm:|:heartbeat:/.test(session.key)) return;
		if (canonical(session.key) !== session.key)
			addTo(oddSpellings, `${session.agentId} ${canonical(session.key)}`, session);
	});
	const twins = [...oddSpellings.values()].flatMap((odd): Twins[] => {
		const proper = odd[0] && storeOf(snapshot, odd[0].agentId)?.get(canonical(odd[0].key));
		const rows = [...odd, ...(proper && proper.archivedAt === undefined ? [proper] : [])];
		return rows.length > 1 || /(:heartbeat){2}$/.test(rows[0]?.key ?? '') ? [rows] : [];
	});
	const [inCase, others] = [twins.filter(differInCase), twins.filter(rows => !differInCase(rows))];
	const fixes = [
		...others
			.flat()
			.slice(0, 1)
			.map(row => archiveFix(snapshot, row)),
		...(inCase.length > 0 ? [mergeFix(snapshot, inCase)] : []),
	];
	return ifAny(twins.flat(), ({key}) => ({
		cause: 'twins',
		severity: 'warning',
		title: `${count(twins.length, 'session')} stored under a second spelling of the key`,
		basis: 'observed',
		keys: twins.flat().map(row => row.key),
		evidence: listed(
			twins,
			rows => rows.map(row => row.key).join(' beside ') + (rows.length > 1 ? '' : ' repeats ":heartbeat"'),
		),
		fix: {summary: fixes.map(({summary}) => summary).join(' '), command: fixes[0]?.command},
		lead: {to: 'session', key},
	}));
}
