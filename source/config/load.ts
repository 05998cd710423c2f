import path from 'node:path';
import {Failure, messageOf} from '../model/failure.js';
import {compareVersions, isVersion, type Rules} from '../model/releases.js';
import type {ConfigPath, Settings} from '../model/settings.js';
import {asRecord, asText, type Json} from '../model/values.js';
import type {Issue} from './checks.js';
import {applyEdits, dotted, type Edit} from './edits.js';
import {readConfigFiles, type ConfigFiles} from './includes.js';
import {lineFinder} from './lines.js';
import {expandHome, type Environment, type Location} from './locate.js';
import {migrationEdits} from './migrate.js';
import {validate} from './validate.js';
import {dotenvFiles, substitute, withConfigVariables, withDotenv, type UnsetVariable} from './variables.js';

/** What is on disk, before any release judges it. */
export type ConfigSource = ConfigFiles & {
	readonly env: Environment;
	readonly lineOf: (path: ConfigPath) => string | undefined;
};

/** A config as one release sees it. It holds secrets: show only named parts. */
export type Config = {
	readonly source: ConfigSource;
	readonly rules: Rules;
	/** What-ifs laid over the files. */
	readonly edits: readonly Edit[];
	/** With includes and what-ifs, before `${VAR}` substitution. Fragments are built from this, so they hold no secret. */
	readonly written: Json;
	readonly loaded: Json;
	readonly variables: Environment;
	readonly unsetVariables: readonly UnsetVariable[];
	/** Empty when the config is valid as written. */
	readonly issues: readonly Issue[];
	/** What a gateway runs with: the config itself, or its start-up migration. Unset if it would refuse to start. */
	readonly settings?: Settings;
};

export function readConfigSource(location: Location, processEnv: Environment): ConfigSource {
	const envFiles = dotenvFiles(location);
	let env = processEnv;
	let envError: string | undefined;
	try {
		env = withDotenv(envFiles, processEnv);
	} catch (error) {
		envError = `a .env file cannot be read: ${messageOf(error)}`;
	}
	const roots = (env.OPENCLAW_INCLUDE_ROOTS ?? '')
		.split(path.delimiter)
		.map(root => expandHome(root.trim(), location.home));
	const files = readConfigFiles(
		location.configPath,
		roots.filter(root => path.isAbsolute(root)),
	);
	return {
		...files,
		env,
		error: files.error ?? envError,
		paths: [...files.paths, ...envFiles],
		lineOf: lineFinder(files),
	};
}

export const lastTouchedVersion = (tree: Json): string | undefined => asText(asRecord(tree.meta).lastTouchedVersion);

function migrated(source: ConfigSource, loaded: Json, rules: Rules): Json | undefined {
	const touchedBy = lastTouchedVersion(loaded) ?? '';
	const isFromNewer = rules.isExact && isVersion(touchedBy) && compareVersions(touchedBy, rules.version) > 0;
	if (source.error || source.texts.size > 1 || source.env.OPENCLAW_NIX_MODE === '1' || isFromNewer) return undefined;
	const result = applyEdits(loaded, migrationEdits(loaded, rules));
	return validate(result, rules).length === 0 ? result : undefined;
}

export function judgeConfig(source: ConfigSource, rules: Rules, edits: readonly Edit[] = []): Config {
	const written = applyEdits(source.tree, edits);
	const variables = withConfigVariables(source.env, written, rules);
	const {config: loaded, unset: unsetVariables} = substitute(written, variables);
	const issues = source.error ? [{path: [], message: source.error}] : validate(loaded, rules);
	const settings = issues.length === 0 ? loaded : migrated(source, loaded, rules);
	return {source, rules, edits, written, loaded, variables, unsetVariables, issues, settings};
}

export const reviseConfig = (config: Config, edits: readonly Edit[]): Config =>
	edits.length === 0 ? config : judgeConfig(config.source, config.rules, [...config.edits, ...edits]);

/** The `session` block as the gateway holds it. Loading adds no defaults, and overwrites `mainKey`. */
export function loadedSessionBlock({loaded}: Config): Json {
	const session = asRecord(loaded.session);
	return session.mainKey === undefined ? session : {...session, mainKey: 'main'};
}

function originOf(config: Config, place: ConfigPath): string | undefined {
	const overlaps = ({path: edited}: Edit) =>
		edited.every((key, index) => index >= place.length || place[index] === key);
	return config.edits.some(overlaps) ? 'what-if' : config.source.lineOf(place);
}

/** A config path with the line that holds it, such as `session.reset (openclaw.json:12)`. */
export function cite(config: Config, place: ConfigPath): string {
	const line = originOf(config, place);
	return line ? `${dotted(place)} (${line})` : dotted(place);
}

export function describeIssue(config: Config, {path: place, message, unknownKey}: Issue): string {
	if (config.source.error) return message;
	const line = unknownKey === undefined ? undefined : originOf(config, [...place, unknownKey]);
	if (line) return `${dotted(place) || 'the config'} ${message} (${line})`;
	return `${cite(config, place) || 'the config'} ${message}`;
}

/** The settings to predict from. There is no prediction for a config that the gateway refuses. */
export function requireSettings(config: Config): Settings {
	if (config.settings) return config.settings;
	const causes = config.issues.slice(0, 3).map(issue => describeIssue(config, issue));
	const withWhatIfs = config.edits.length > 0 ? ' with the same --set' : '';
	throw new Failure(
		'config-invalid',
		`The config cannot be loaded: ${causes.join('; ')}. Run "clawloupe config"${withWhatIfs} for the corrected form.`,
	);
}
