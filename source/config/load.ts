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
import {systemAgentEdits} from './roster-migration.js';
import {validate} from './validate.js';
import {
	dotenvFiles,
	readVariables,
	serviceFiles,
	substitute,
	withConfigVariables,
	type UnsetVariable,
} from './variables.js';

/** What is on disk, before any release judges it. */
export type ConfigSource = ConfigFiles & {
	readonly env: Environment;
	/** The part of `env` that comes from the gateway's files, and not from whoever runs clawloupe. */
	readonly fileEnv: Environment;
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
	/** Those that the gateway's own files set. */
	readonly ownVariables: Environment;
	readonly unsetVariables: readonly UnsetVariable[];
	/** Empty when the config is valid as written. */
	readonly issues: readonly Issue[];
	/** What a gateway runs with: the config itself, or its start-up migration. Unset if it would refuse to start. */
	readonly settings?: Settings;
};

export function readConfigSource(location: Location, processEnv: Environment): ConfigSource {
	let envFiles = dotenvFiles(location);
	let [env, fileEnv]: [Environment, Environment] = [processEnv, {}];
	let envError: string | undefined;
	try {
		const service = serviceFiles(location);
		const [ofService, ofDotenv] = [readVariables(service), readVariables(envFiles)];
		envFiles = [...service, ...envFiles];
		fileEnv = {...ofDotenv, ...ofService};
		// A service's variables are the environment of its process, for which the caller's only stands in.
		env = {...ofDotenv, ...processEnv, ...ofService};
	} catch (error) {
		envError = messageOf(error);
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
		fileEnv,
		error: files.error ?? envError,
		isUnreadable: files.error ? files.isUnreadable : envError !== undefined,
		paths: [...files.paths, ...envFiles],
		lineOf: lineFinder(files),
	};
}

export const lastTouchedVersion = (tree: Json): string | undefined => asText(asRecord(tree.meta).lastTouchedVersion);

function migrated(source: ConfigSource, loaded: Json, rules: Rules): Json | undefined {
	const touchedBy = lastTouchedVersion(loaded) ?? '';
	const isFromNewer = rules.isExact && isVersion(touchedBy) && compareVersions(touchedBy, rules.version) > 0;
	if (source.texts.size > 1 || source.env.OPENCLAW_NIX_MODE === '1' || isFromNewer) return undefined;
	const respelt = applyEdits(loaded, migrationEdits(loaded, rules));
	const result = rules.systemAgentOwns ? applyEdits(respelt, systemAgentEdits(respelt)) : respelt;
	return validate(result, rules).length === 0 ? result : undefined;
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

export function judgeConfig(source: ConfigSource, rules: Rules, edits: readonly Edit[] = []): Config {
	const {written, misfit} = withEdits(source, edits);
	const variables = withConfigVariables(source.env, written, rules);
	const ownVariables = withConfigVariables(source.fileEnv, written, rules);
	const {config: loaded, unset: unsetVariables} = substitute(written, variables);
	const fault = source.error ?? misfit;
	const issues = fault ? [{path: [], message: fault}] : validate(loaded, rules);
	const settings = fault ? undefined : issues.length === 0 ? loaded : migrated(source, loaded, rules);
	return {source, rules, edits, written, loaded, variables, ownVariables, unsetVariables, issues, settings};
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

export const unreadableConfig = ({error = ''}: ConfigSource): Failure =>
	new Failure('config-unreadable', `Cannot read the config: ${error}.`);

/** The settings to predict from. There is no prediction for a config that the gateway refuses. */
export function requireSettings(config: Config): Settings {
	if (config.settings) return config.settings;
	if (config.source.isUnreadable) throw unreadableConfig(config.source);
	const causes = config.issues.slice(0, 3).map(issue => describeIssue(config, issue));
	const withWhatIfs = config.edits.length > 0 ? ' with the same --set' : '';
	throw new Failure(
		'config-invalid',
		`The config cannot be loaded: ${causes.join('; ')}. Run "clawloupe config"${withWhatIfs} for the corrected form.`,
	);
}
