import type {Rules} from '../model/releases.js';
import {parseDuration} from '../util/units.js';
import type {Json} from '../util/values.js';
import {anything, block, mapOf, orExactly, satisfies, text, wholeNumber, type Issue} from './checks.js';
import {dotted} from './edits.js';
import {outlineIssues} from './outline.js';
import {agentsCheck, bindingsCheck, rosterIssues} from './roster-schema.js';
import {sessionCheck} from './session-schema.js';

const open = {others: anything};
const coreBlocks = ['session', 'bindings', 'agents'];

const retention = satisfies(
	'a duration in quotes, such as "24h", or false',
	value => typeof value === 'string' && parseDuration(value) !== undefined,
);

/** OpenClaw's verdict: in full on the blocks that bear on sessions, and on the keys and types of the others. */
export function validate(config: Json, rules: Rules): Issue[] {
	const judged = {
		env: block({shellEnv: anything, vars: mapOf(text)}, {others: rules.oldSpellings ? text : undefined}),
		agents: agentsCheck(rules),
		bindings: bindingsCheck(rules),
		session: sessionCheck(rules),
		cron: block({sessionRetention: orExactly([false], retention)}, open),
		gateway: block({port: wholeNumber(1, rules.oldSpellings ? Infinity : 65_535)}, open),
	};
	const own = block(judged, open)(config, []);
	const isNew = ({path}: Issue) => !own.some(issue => dotted(issue.path) === dotted(path));
	const outlined = outlineIssues(config, rules).filter(isNew);
	const issues = [...outlined, ...own];
	const breaksRoster = own.some(
		({path, unknownKey}) => !unknownKey && (path[0] === 'agents' || path[0] === 'bindings'),
	);
	const all = breaksRoster ? issues : [...issues, ...rosterIssues(config, rules)];
	return all.map(issue => ({...issue, isCore: !outlined.includes(issue) && coreBlocks.includes(issue.path[0] ?? '')}));
}

/** The path at which OpenClaw reports an issue. It places any flaw in a binding's shape at the binding. */
export const reportedPath = ({path, isOfBindingShape}: Issue): string =>
	dotted(isOfBindingShape ? path.slice(0, 2) : path);
