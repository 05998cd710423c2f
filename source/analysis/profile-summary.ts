import type {Snapshot} from '../store/snapshot.js';
import type {Severity} from './findings/finding.js';
import type {Checkup} from './findings/index.js';

/** A profile's name and folder. A directory that was opened by its path, and is no profile, has no name. */
export type ProfilePlace = {readonly name?: string; readonly stateDir: string};

export type ProfileSummary = ProfilePlace & {
	readonly release?: string;
	readonly gateway?: Snapshot['gateway']['state'];
	readonly sessions?: number;
	readonly findings?: Readonly<Record<Severity, number>>;
	/** Why it could not be read, or not all of it. */
	readonly error?: string;
};

export function summaryOf(
	place: ProfilePlace,
	snapshot: Snapshot,
	checkup?: Pick<Checkup, 'findings'>,
): ProfileSummary {
	const {release, gateway, sessions, problems} = snapshot;
	const countOf = (wanted: Severity) => checkup?.findings.filter(({severity}) => severity === wanted).length ?? 0;
	return {
		name: place.name,
		stateDir: place.stateDir,
		release: release.source === 'assumed' ? undefined : release.version,
		gateway: gateway.state,
		sessions: sessions.length,
		findings: checkup && {critical: countOf('critical'), warning: countOf('warning'), info: countOf('info')},
		error: problems[0]?.message,
	};
}
