import {migrationBar, type Config} from './config.js';
import {hasOutline} from './outline-files.js';
import {tripsOnChannels} from './verdict.js';

/** What the next start does with an invalid config, in a sentence. */
export function startupInWords({startup, issues, source, loaded, rules}: Config): string {
	if (startup === 'migrates') return 'Start-up would rewrite the file, and keep the old one as openclaw.json.bak.';
	if (startup === 'unknown') {
		if (issues.some(issue => issue.variable))
			return 'The gateway accepts this only if its own environment sets the variable, which cannot be seen from here.';
		const cause = hasOutline(rules) ? 'depends on the values and the state' : 'is not known for this release';
		return `Whether start-up can rewrite these ${cause}. If it cannot, the gateway does not start.`;
	}
	if (!migrationBar(source, loaded, rules) && tripsOnChannels(issues, rules))
		return 'A starting gateway exits with code 1, and leaves the file as it is.';
	const bar = issues.some(issue => issue.retired) && migrationBar(source, loaded, rules);
	return `A starting gateway exits with code 78.${bar ? ` It migrates nothing, because ${bar}.` : ''}`;
}

/** What a verdict of "valid" does not cover. */
export const uncheckedIn = ({rules}: Config): string[] => [
	'the settings of channels and plugins',
	hasOutline(rules)
		? 'required fields, ranges and cross-references outside session, bindings and the roster'
		: 'everything else outside session, bindings, the roster and env',
];

export const uncheckedInWords = (config: Config): string =>
	`Not checked: ${uncheckedIn(config).join('; ')}. "openclaw config validate" checks those.`;

/** The doctor refuses to run beside a gateway. */
export const doctorStep =
	'With the gateway stopped, have "openclaw doctor --fix" rewrite the retired keys, since deleting one loses its setting.';

export const validateStep = 'A gateway may not come up again until "openclaw config validate" passes.';
