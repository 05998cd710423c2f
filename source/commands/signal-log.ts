import type {SignalLog} from '../store/shared/signal-log.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';

/** The log, if the directory has one. An unreadable one is an error, never an empty list. */
export function logOf({shared, problems}: Snapshot): SignalLog | undefined {
	const problem = problems.find(({path}) => path === shared.path);
	if (problem) throw new Failure(problem.code, problem.message);
	return shared.log;
}
