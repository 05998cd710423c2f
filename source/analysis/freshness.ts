import {cite, type Config} from '../config/config.js';
import {
	judgeFreshness,
	resetPolicy,
	resetSubjectOf,
	type ResetPolicy,
	type ResetSubject,
	type ResetVerdict,
} from '../model/reset.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {storeOf} from './lookup.js';

/** What happens to the row if a message comes now. Unknown while the config cannot be loaded. */
export function freshnessOf(
	snapshot: Snapshot,
	session: Session,
	now: number,
	subject?: ResetSubject,
): ResetVerdict | undefined {
	const {settings, rules} = snapshot.config;
	if (!settings) return undefined;
	const policy = resetPolicy(settings.session ?? {}, subject ?? resetSubjectOf(session), rules);
	const needsHeader = session.sessionStartedAt === undefined && policy.mode !== 'none';
	const startedAt = needsHeader ? storeOf(snapshot, session.agentId)?.live?.transcriptStartedAt(session) : undefined;
	const zone = snapshot.zoneSource === 'unknown' ? undefined : snapshot.zone;
	return judgeFreshness(session, policy, {now, zone}, rules, startedAt);
}

export const stateVersionOf = ({live: {signals}}: Snapshot, {key, agentId}: Session): number | undefined =>
	signals && (signals.head(key, agentId)?.lastSequence ?? 0);

/** Whether a daily reset applies to some session while the gateway's zone is unknown. */
export function needsZone({zoneSource, config: {settings, rules}}: Snapshot): boolean {
	if (zoneSource !== 'unknown' || !settings) return false;
	const session = settings.session ?? {};
	const subjects: ResetSubject[] = [
		...(['direct', 'group', 'thread'] as const).map(type => ({type})),
		...Object.keys(session.resetByChannel ?? {}).map(channel => ({type: 'direct' as const, channel})),
	];
	return subjects.some(subject => resetPolicy(session, subject, rules).mode === 'daily');
}

/** Where in the config a policy comes from. */
export function policySource({source, inherits, modeImplied}: ResetPolicy, config: Config): string {
	if (!source) return `the default of ${config.rules.version}`;
	const notes = [inherits && `over ${cite(config, inherits)}`, modeImplied && 'no mode means daily'];
	return [`from ${cite(config, source)}`, ...notes.filter(Boolean)].join('; ');
}
