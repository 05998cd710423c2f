import {summaryOf, type ProfileSummary} from '../analysis/profile-summary.js';
import {ifReady, type Context} from './context.js';
import {checkupOf} from './findings.js';

export type ProfileRow = ProfileSummary & {readonly id: string; readonly isCurrent: boolean};

/** Every name comes at once, and each profile's figures when they have been read. */
export function profiles(context: Context): ProfileRow[] {
	const {snapshot} = context;
	const checkup = ifReady(() => checkupOf(context));
	return (context.profiles?.() ?? [{stateDir: snapshot.location.stateDir, isCurrent: true}]).map(profile => ({
		...profile,
		...(profile.isCurrent && summaryOf(profile, snapshot, checkup)),
		id: profile.stateDir,
	}));
}
