import type {Rules} from '../model/releases.js';
import {parseDuration} from '../model/units.js';
import type {Json} from '../model/values.js';
import {anything, block, mapOf, orExactly, satisfies, text, wholeNumber, type Issue} from './checks.js';
import {agentsCheck, bindingsCheck, rosterIssues} from './roster-schema.js';
import {sessionCheck} from './session-schema.js';

const open = {others: anything};

const retention = satisfies(
	'a duration in quotes, such as "24h", or false',
	value => typeof value === 'string' && parseDuration(value) !== undefined,
);

/** OpenClaw's verdict on the root's keys and on every block that bears on sessions. Other blocks are not judged. */
export function validate(config: Json, rules: Rules): Issue[] {
	const judged = {
		env: block({shellEnv: anything, vars: mapOf(text)}, {others: rules.oldSpellings ? text : undefined}),
		agents: agentsCheck(rules),
		bindings: bindingsCheck(rules),
		session: sessionCheck(rules),
		cron: block({sessionRetention: orExactly([false], retention)}, open),
		channels: block({}, open),
		gateway: block({port: wholeNumber(1), mode: text}, open),
	};
	const notNull = satisfies('left out rather than null', value => value !== null);
	const unjudged = (rules.rootKeys ?? []).filter(key => !(key in judged)).map(key => [key, notNull] as const);
	const root = block({...judged, ...Object.fromEntries(unjudged)}, rules.rootKeys ? {} : open);

	const issues = root(config, []);
	const breaksShape = issues.some(
		({path, unknownKey}) => !unknownKey && (path[0] === 'agents' || path[0] === 'bindings'),
	);
	return breaksShape ? issues : [...issues, ...rosterIssues(config, rules)];
}
