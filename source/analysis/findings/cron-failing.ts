import {commandFor} from '../../config/command-for.js';
import {shortDuration} from '../../util/units.js';
import {count} from '../../util/values.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

const inARow = 3;

export function cronFailing({snapshot, now}: Facts): Diagnosis[] {
	const jobs = snapshot.shared.jobs.filter(job => job.enabled && job.failures >= inARow);
	return ifAny(jobs, first => ({
		cause: 'failing',
		severity: 'warning',
		title: `${count(jobs.length, 'cron job keeps', 'cron jobs keep')} failing`,
		basis: 'observed',
		keys: [],
		evidence: listed(jobs, ({name, failures, lastRunAt, lastError}) =>
			[
				`${name}: ${failures} runs in a row`,
				lastRunAt && `, the last ${shortDuration(now - lastRunAt)} ago`,
				lastError && ` (${lastError})`,
			]
				.filter(Boolean)
				.join(''),
		),
		fix: {
			summary: 'Read its runs, and mend or disable the job.',
			command: commandFor(snapshot, 'openclaw', 'cron', 'runs', `--id=${first.id}`),
		},
		lead: {to: 'runs', filter: 'is:failed kind:cron'},
	}));
}
