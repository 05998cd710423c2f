import type {Rules} from '../model/releases.js';
import type {Settings} from '../model/settings.js';
import {asList, type Json} from '../util/values.js';
import {isSameIssue, type Issue} from './checks.js';
import {dotted} from './edits.js';
import {afterStartup} from './migrate.js';
import {misplacedIn} from './misplaced.js';
import {withRosterConverted} from './outline.js';
import {retirementOf} from './retired.js';
import {validate} from './validate.js';
import type {UnsetVariable} from './variables.js';

export type Verdict = {
	/** Empty when the config is valid as written. */
	readonly issues: readonly Issue[];
	/** What a starting gateway does. It is `unknown` where that rests on a variable or on a migration never observed. */
	readonly startup: 'loads' | 'migrates' | 'refuses' | 'unknown';
	/** The issues that leave nothing to predict from. */
	readonly blockers: readonly Issue[];
	/**
	 * What to predict from, with retired spellings migrated. It is set when `session`, `bindings` and the roster are
	 * sound. Other blocks may hold anything; see `doubtAbout`.
	 */
	readonly settings?: Settings;
};

type Circumstances = {
	readonly rules: Rules;
	readonly unset: readonly UnsetVariable[];
	readonly mayMigrate: boolean;
	readonly holdsVariableBindings?: boolean;
};

const namesAgent = ({path}: UnsetVariable) =>
	/^agents\.(list\.\d+\.id|defaults\.systemAgent\.agentId)$/.test(dotted(path));

/** The unset variable whose value could make the issue go away. None can where a number or a flag is wanted. */
function variableBehind({path, message, allowed, unknownKey}: Issue, unset: readonly UnsetVariable[]) {
	if (unknownKey !== undefined) return undefined;
	const isOfRoster = /^(names an agent|has a "list")/.test(message);
	const takesText = isOfRoster || allowed !== undefined || /^must be a (duration|size)/.test(message);
	const here = takesText ? unset.find(variable => dotted(variable.path) === dotted(path)) : undefined;
	return (
		here ?? (isOfRoster ? unset.find(variable => variable.path[1] === 'list' && namesAgent(variable)) : undefined)
	)?.name;
}

function explainedIssues(config: Json, {rules, unset}: Circumstances): Issue[] {
	const converted = withRosterConverted(config, rules);
	return validate(config, rules).map(issue => {
		const variable = variableBehind(issue, unset);
		if (variable) return {...issue, variable};
		const retired = retirementOf(issue, converted, rules);
		if (retired) return {...issue, retired};
		const misplaced = misplacedIn(issue, converted, rules);
		return misplaced.length > 0 ? {...issue, misplaced} : issue;
	});
}

/** Cleanup and bindings can each say "unknown" by themselves. The other settings shape every answer. */
const canWait = (issue: Issue) =>
	/^(session\.(maintenance|threadBindings)\.|bindings\.\d+\.agentId$)/.test(dotted(issue.path));

/** The gateway first reads the config without its channels' schemas, finds it valid, and then takes the faults for a new edit. */
export const tripsOnChannels = (issues: readonly Issue[], rules: Rules): boolean =>
	rules.startTripsOnChannels &&
	issues.every(({path: [block, channel], retired}) => retired && block === 'channels' && channel !== 'defaults');

export function verdictOn(loaded: Json, circumstances: Circumstances): Verdict {
	const {rules, unset, mayMigrate, holdsVariableBindings} = circumstances;
	const asWritten = explainedIssues(loaded, circumstances);
	const needsRepair = asWritten.some(issue => !issue.variable);
	const migrated = needsRepair ? afterStartup(loaded, rules) : loaded;
	const left = needsRepair ? explainedIssues(migrated, circumstances) : asWritten;
	const isIn = (issues: readonly Issue[], issue: Issue) => issues.some(other => isSameIssue(issue, other));
	const issues = [
		...asWritten.map(issue =>
			issue.variable || isIn(left, issue)
				? issue
				: {...issue, misplaced: undefined, retired: {...issue.retired, isCertain: rules.knowsSessionKeys}},
		),
		...left.filter(issue => !isIn(asWritten, issue) && !issue.retired),
	];

	const isMended = (issue: Issue) => mayMigrate && issue.retired !== undefined;
	const blockers = [
		...issues.filter(issue => issue.isCore && !isMended(issue) && !(issue.variable && canWait(issue))),
		...unset.filter(namesAgent).map(({name, path}) => ({path, variable: name, message: 'names an agent'})),
	];
	const startup = (): Verdict['startup'] => {
		if (issues.length === 0) return 'loads';
		if (issues.some(issue => !issue.variable && !isMended(issue))) return 'refuses';
		if (tripsOnChannels(issues, rules)) return 'refuses';
		// The gateway cannot always put variables back into a list that it has lengthened, and a plugin may have to be fetched.
		const isFragile =
			(holdsVariableBindings && asList(migrated.bindings).length > asList(loaded.bindings).length) ||
			issues.some(({retired}) => retired?.movesTo?.startsWith('plugins.entries'));
		return !isFragile && issues.every(issue => issue.retired?.isCertain) ? 'migrates' : 'unknown';
	};
	const settings = blockers.length > 0 ? undefined : mayMigrate ? migrated : loaded;
	return {issues, blockers, settings, startup: startup()};
}
