import type {Finding} from '../analysis/findings/finding.js';
import {diagnose, type Checkup} from '../analysis/findings/index.js';
import {findSession} from '../analysis/lookup.js';
import {relativesIn, type Relative} from '../analysis/related.js';
import {publicReport} from '../analysis/report/report.js';
import {uncheckedIn, uncheckedInWords} from '../config/startup.js';
import type {PlannedRow} from '../model/cleanup/plan.js';
import {refOf, type SessionRef} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {each, type Task} from '../util/task.js';
import {addTo} from '../util/values.js';
import {type Context} from './context.js';

type IndexedCheckup = Omit<Checkup, 'conversations'> & {
	/** By key, worst first. */
	readonly about: ReadonlyMap<string, readonly Finding[]>;
	/** The rows of the cleanup plan, by session. */
	readonly planned: ReadonlyMap<string, PlannedRow>;
	readonly relatives: ReadonlyMap<string, readonly Relative[]>;
};

function* indexedCheckup(snapshot: Snapshot): Task<IndexedCheckup> {
	const {conversations = [], ...checkup} = yield* diagnose(snapshot, snapshot.now);
	const about = new Map<string, Finding[]>();
	for (const finding of checkup.findings) yield* each(new Set(finding.keys), key => addTo(about, key, finding));
	const planned = new Map<string, PlannedRow>();
	for (const {rows} of checkup.cleanup?.stores ?? []) yield* each(rows, row => planned.set(row.session.id, row));
	return {...checkup, about, planned, relatives: yield* relativesIn(conversations)};
}

export const checkupOf = (context: Context): IndexedCheckup => context.inBackground(indexedCheckup);

export type ListedFinding = Finding & {
	/** The first session that it is about, and the one that its lead names. */
	readonly session?: SessionRef;
	readonly leadSession?: SessionRef;
};

export type Findings = Pick<Checkup, 'skipped'> & {readonly findings: readonly ListedFinding[]};

/** One finding can be about thousands of sessions, so `mostKeys` bounds their keys. */
export function findings(context: Context, {mostKeys}: {readonly mostKeys?: number}): Findings {
	const {findings: all, skipped} = checkupOf(context);
	const refTo = (key: string | undefined) => {
		const session = key === undefined ? undefined : findSession(context.snapshot, key);
		return session && refOf(session);
	};
	return {
		skipped,
		findings: all.map(finding => ({
			...finding,
			keys: finding.keys.slice(0, mostKeys),
			session: refTo(finding.keys[0]),
			leadSession: refTo(finding.lead?.to === 'session' ? finding.lead.key : undefined),
		})),
	};
}

/** What a clean bill of health leaves out. It fails for an empty folder, which is what an unmounted volume looks like. */
export function coverage({snapshot}: Context): {readonly unchecked: readonly string[]; readonly caveat?: string} {
	const {config, stores, problems, shared, location, gateway} = snapshot;
	const hasConfig = config.source.texts.size > 0 || config.edits.length > 0;
	if (!hasConfig && problems.length === 0 && !shared.startedBy && !stores.some(store => store.live))
		throw new Failure('no-state-dir', `There is nothing to check: ${location.stateDir} holds no config and no store.`);
	// A running gateway has judged those settings itself.
	const isInDoubt = gateway.state !== 'up' && (config.loaded.channels ?? config.loaded.plugins) !== undefined;
	return {unchecked: uncheckedIn(config), caveat: isInDoubt ? uncheckedInWords(config) : undefined};
}

export const report = (context: Context, {version}: {readonly version: string}): string =>
	context.inBackground(publicReport, version);
