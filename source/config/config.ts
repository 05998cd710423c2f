import {compareVersions, isVersion, type Rules} from '../model/releases.js';
import type {Router} from '../model/routing/route.js';
import {createRouter} from '../model/routing/router.js';
import type {ConfigPath, Settings} from '../model/settings.js';
import {Failure} from '../util/failure.js';
import {asRecord, asText, unique, type Json} from '../util/values.js';
import {isSameIssue, type Issue} from './checks.js';
import {applyEdits, dotted, overlap, valueAt, type Edit} from './edits.js';
import type {ConfigFiles} from './files/includes.js';
import type {Environment} from './files/locate.js';
import {substitute, unsetInWords, withConfigVariables, type UnsetVariable} from './variables.js';
import {verdictOn, type Verdict} from './verdict.js';

/** What is on disk, before any release judges it. */
export type ConfigSource = ConfigFiles & {
	readonly env: Environment;
	/** The part of `env` that comes from the gateway's files, and not from whoever runs clawloupe. */
	readonly fileEnv: Environment;
	readonly lineOf: (path: ConfigPath) => string | undefined;
};

/** A config as one release sees it. It holds secrets: show only named parts. */
export type Config = Verdict & {
	readonly source: ConfigSource;
	readonly rules: Rules;
	/** What-ifs laid over the files. */
	readonly edits: readonly Edit[];
	/** With includes and what-ifs, before `${VAR}` substitution. Fragments are built from this, so they hold no secret. */
	readonly written: Json;
	readonly loaded: Json;
	readonly variables: Environment;
	/** Those that the gateway's own files set. */
	readonly ownVariables: Environment;
	readonly unsetVariables: readonly UnsetVariable[];
	/** It is built on first use, and throws for a config that the gateway would refuse. */
	readonly router: () => Router;
};

export const lastTouchedVersion = (tree: Json): string | undefined => asText(asRecord(tree.meta).lastTouchedVersion);

export const isReadOnly = ({env}: ConfigSource): boolean =>
	env.OPENCLAW_NIX_MODE === '1' || env.OPENCLAW_CONFIG_READONLY === '1';

export function isFromNewer(loaded: Json, rules: Rules): boolean {
	const touchedBy = lastTouchedVersion(loaded) ?? '';
	return rules.isExact && isVersion(touchedBy) && compareVersions(touchedBy, rules.version) > 0;
}

/** Why start-up would leave the file alone, whatever is in it. */
export function migrationBar(source: ConfigSource, loaded: Json, rules: Rules): string | undefined {
	if (source.texts.size > 1) return 'the config uses $include';
	if (isReadOnly(source)) return 'the config is read-only or managed by Nix';
	return isFromNewer(loaded, rules) ? 'a newer release wrote the config' : undefined;
}

/** The file can change so that a what-if no longer fits it. */
function withEdits(source: ConfigSource, edits: readonly Edit[]): {written: Json; misfit?: string} {
	try {
		return {written: applyEdits(source.tree, edits)};
	} catch (error) {
		if (!(error instanceof Failure)) throw error;
		return {written: source.tree, misfit: `does not take the what-if: ${error.message.replace(/\.$/, '')}`};
	}
}

const refusal = (issues: readonly Issue[]): Verdict => ({issues, blockers: issues, startup: 'refuses'});

const newFaults = (before: Verdict, after: Verdict) =>
	after.issues.filter(
		issue => !issue.retired && !issue.variable && !before.issues.some(old => isSameIssue(old, issue)),
	);

export function judgeConfig(source: ConfigSource, rules: Rules, edits: readonly Edit[] = []): Config {
	const {written, misfit} = withEdits(source, edits);
	const variables = withConfigVariables(source.env, written);
	const ownVariables = withConfigVariables(source.fileEnv, written);
	const {config: loaded, unset} = substitute(written, variables);
	const fault = source.error ?? misfit;
	const verdict = fault
		? refusal([{path: [], message: fault}])
		: verdictOn(loaded, {
				rules,
				unset,
				mayMigrate: !migrationBar(source, loaded, rules),
				holdsVariableBindings: JSON.stringify(written.bindings ?? '').includes('${'),
			});
	// A fault in the file is worked around. One in a what-if is a slip in the very thing that was asked about.
	const mayBeSlip = edits.length > 0 && verdict.settings && verdict.startup === 'refuses';
	const blockers = mayBeSlip ? newFaults(judgeConfig(source, rules), verdict) : [];
	let router: Router | undefined;
	const config: Config = {
		...{source, rules, edits, written, loaded, variables, ownVariables, unsetVariables: unset},
		...verdict,
		...(blockers.length > 0 && {blockers, settings: undefined}),
		router: () =>
			(router ??= createRouter(requireSettings(config), rules, {variables, unset: unset.map(({path}) => path)})),
	};
	return config;
}

/** The issues for which a proposal is refused. Those that the saved config has too are no reason, unless they block. */
export function objectionsTo(proposal: Config, saved: Config): Issue[] {
	const known = (issues: readonly Issue[]) => issues.filter(issue => !issue.variable);
	const isWorse = known(proposal.issues).length > known(saved.issues).length || newFaults(saved, proposal).length > 0;
	const added = proposal.issues.filter(issue => !saved.issues.some(old => isSameIssue(old, issue)));
	return known(unique([...(isWorse ? added : []), ...proposal.blockers]));
}

export const reviseConfig = (config: Config, edits: readonly Edit[]): Config =>
	edits.length === 0 ? config : judgeConfig(config.source, config.rules, [...config.edits, ...edits]);

/** The `session` block as the gateway holds it. Loading adds no defaults, and overwrites `mainKey`. */
export function loadedSessionBlock({loaded}: Config): Json {
	const session = asRecord(loaded.session);
	return session.mainKey === undefined ? session : {...session, mainKey: 'main'};
}

function originOf(config: Config, place: ConfigPath): string | undefined {
	return config.edits.some(({path}) => overlap(path, place)) ? 'what-if' : config.source.lineOf(place);
}

/** A config path with the line that holds it, such as `session.reset (openclaw.json:12)`. */
export function cite(config: Config, place: ConfigPath): string {
	const isAdded =
		['bindings', 'agents'].includes(place[0] ?? '') &&
		valueAt(config.loaded, place) === undefined &&
		valueAt(config.settings, place) !== undefined;
	if (isAdded)
		return `${place[0] === 'bindings' ? 'a binding' : dotted(place)} that is not in the file: only a migration would add it`;
	const line = originOf(config, place);
	return line ? `${dotted(place)} (${line})` : dotted(place);
}

function remedyOf({retired, misplaced = [], unknownKey, path: parent}: Issue): string {
	if (retired) return retired.movesTo ? `; it is retired, and now part of ${retired.movesTo}` : '; it is retired';
	const named = misplaced.slice(0, 3).map(({from, to}) => {
		const name = dotted(from.slice(parent.length));
		return `; ${name === unknownKey ? 'it' : name} belongs at ${dotted(to)}`;
	});
	return named.join('');
}

export function describeIssue(config: Config, issue: Issue): string {
	const {path: place, message, unknownKey, variable} = issue;
	if (config.source.error) return message;
	if (variable) return `${cite(config, place)} ${unsetInWords(variable)}`;
	const line = unknownKey === undefined ? undefined : originOf(config, [...place, unknownKey]);
	if (line) return `${dotted(place) || 'the config'} ${message} (${line})${remedyOf(issue)}`;
	return `${cite(config, place) || 'the config'} ${message}${remedyOf(issue)}`;
}

export const unreadableConfig = ({error = ''}: ConfigSource): Failure =>
	new Failure('config-unreadable', `Cannot read the config: ${error}.`);

/** The settings to predict from. There are none while `session`, `bindings` or the roster is at fault. */
export function requireSettings(config: Config): Settings {
	if (config.settings) return config.settings;
	if (config.source.isUnreadable) throw unreadableConfig(config.source);
	const causes = config.blockers.slice(0, 3).map(issue => describeIssue(config, issue));
	if (config.blockers.every(issue => issue.variable))
		throw new Failure('variable-unset', `The answer is unknown: ${causes.join('; ')}.`);
	const withWhatIfs = config.edits.length > 0 ? ' with the same --set' : '';
	throw new Failure(
		'config-invalid',
		`The config cannot be loaded: ${causes.join('; ')}. Run "clawloupe config"${withWhatIfs} for details.`,
	);
}
