import {summaryOf, type ProfilePlace, type ProfileSummary} from '../analysis/profile-summary.js';
import type {Task} from '../util/task.js';
import {second} from '../util/units.js';
import {ifReady, type Context} from './context.js';
import {checkupOf} from './findings.js';

/** A profile as the source offers it. Only another than the one on screen has to be read. */
export type Neighbour = ProfilePlace & {
	readonly read?: () => Task<ProfileSummary>;
	/** What its gateway last said. */
	readonly said?: unknown;
};

export type ProfileRow = ProfileSummary & {readonly id: string; readonly isCurrent: boolean};

const rereadInterval = 10 * second;

/** Every name comes at once, and each profile's figures when they have been read. */
export function profiles(context: Context): ProfileRow[] {
	const {snapshot, slowly, neighbours} = context;
	const all: readonly Neighbour[] = neighbours?.() ?? [{stateDir: snapshot.location.stateDir}];
	return all.map(({read, said, ...place}) => {
		const data = [Math.floor(performance.now() / rereadInterval), said];
		const summary = read
			? (ifReady(() => slowly({name: `profile ${place.stateDir}`, data, task: read})) ?? place)
			: summaryOf(
					place,
					snapshot,
					ifReady(() => checkupOf(context)),
				);
		return {...summary, id: place.stateDir, isCurrent: !read};
	});
}
