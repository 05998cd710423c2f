import {existsSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import {usageError} from '../../util/failure.js';

export type Environment = Readonly<Record<string, string | undefined>>;

export type LocationFlags = {
	readonly stateDir?: string;
	readonly config?: string;
	readonly profile?: string;
	readonly dev?: boolean;
};

export type Location = {
	readonly home: string;
	readonly stateDir: string;
	readonly configPath: string;
	/** The folder whose `.env` the gateway loads. */
	readonly dotenvDir: string;
	readonly profile?: string;
	/** Whether a flag or a variable chose it. */
	readonly given: boolean;
	/** Whether it is where OpenClaw looks with no flag or variable set. */
	readonly isDefault: boolean;
};

export const configNames = ['openclaw.json', 'clawdbot.json'];

const setting = (value: string | undefined) => value?.trim() || undefined;

export const expandHome = (text: string, home: string): string => text.replace(/^~(?=$|[/\\])/, () => home);

const profileDir = (home: string, profile: string) =>
	path.join(home, profile.toLowerCase() === 'default' ? '.openclaw' : `.openclaw-${profile}`);

function profileOf({profile, dev}: LocationFlags): string | undefined {
	if (dev && profile !== undefined && profile !== 'dev') throw usageError('Use --dev or --profile, not both.');
	if (profile !== undefined && !/^[a-z\d][\w-]{0,63}$/i.test(profile)) {
		throw usageError('--profile takes 1 to 64 letters, digits, "_" or "-", starting with a letter or digit.');
	}
	return dev ? 'dev' : profile;
}

/** Finds the state directory and the config in the order OpenClaw does. */
export function locate(flags: LocationFlags, env: Environment): Location {
	const accountHome = setting(env.HOME) ?? setting(env.USERPROFILE) ?? homedir();
	const home = path.resolve(expandHome(setting(env.OPENCLAW_HOME) ?? accountHome, accountHome));
	const resolve = (value: string | undefined) => setting(value) && path.resolve(expandHome(value?.trim() ?? '', home));
	const profile = profileOf(flags);

	// A profile flag replaces variables that only point at another profile's folder.
	const inheritedDir = profile && profileDir(home, setting(env.OPENCLAW_PROFILE) ?? 'default');
	const unlessInherited = (value: string | undefined, inherited: string | undefined) =>
		value === inherited ? undefined : value;
	const dirVariable = unlessInherited(resolve(env.OPENCLAW_STATE_DIR), inheritedDir);
	const configVariable = unlessInherited(
		resolve(env.OPENCLAW_CONFIG_PATH),
		inheritedDir && path.join(inheritedDir, 'openclaw.json'),
	);

	const chosenDir = resolve(flags.stateDir) ?? dirVariable ?? (profile && profileDir(home, profile));
	const chosenConfig = resolve(flags.config) ?? configVariable;
	const currentDir = path.join(home, '.openclaw');
	const defaultDirs = [currentDir, path.join(home, '.clawdbot')];
	const defaultDir = defaultDirs.find(dir => existsSync(dir)) ?? currentDir;
	const stateDir = chosenDir ?? defaultDir;
	const candidates = (chosenDir ? [chosenDir] : defaultDirs).flatMap(dir =>
		configNames.map(name => path.join(dir, name)),
	);

	return {
		home,
		stateDir,
		configPath: chosenConfig ?? candidates.find(file => existsSync(file)) ?? path.join(stateDir, 'openclaw.json'),
		dotenvDir: chosenDir ?? (chosenConfig ? path.dirname(chosenConfig) : currentDir),
		profile: profile ?? setting(env.OPENCLAW_PROFILE),
		given: Boolean(chosenDir ?? chosenConfig),
		isDefault: stateDir === defaultDir,
	};
}

export function isInside(folder: string, file: string): boolean {
	const relative = path.relative(folder, file);
	return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}
