import {existsSync} from 'node:fs';
import path from 'node:path';
import {configNames, type Location} from '../../config/files/locate.js';
import {Failure} from '../../util/failure.js';
import {commandLine} from '../../util/quoting.js';
import {namesIn, quietly, realPath, statOf} from '../files/file-system.js';

const listed = (folder: string) => quietly(() => namesIn(folder)) ?? [];
const holdsAny = (folder: string, names: readonly string[]) => names.some(name => existsSync(path.join(folder, name)));

const holdsStores = (folder: string) =>
	holdsAny(folder, ['state/openclaw.sqlite']) ||
	listed(path.join(folder, 'agents')).some(id => holdsAny(path.join(folder, 'agents', id), ['agent', 'sessions']));

export const isStateDirectory = (folder: string): boolean => holdsAny(folder, configNames) || holdsStores(folder);

/** A folder that is closed to this user, or a link to a missing volume, gets its own error when it is read. */
const hidesStores = (folder: string) =>
	quietly(() => namesIn(folder)) === undefined ||
	['agents', 'state'].some(
		name => listed(folder).includes(name) && !quietly(() => statOf(path.join(folder, name, '.'))),
	);

/** The names of the profiles that have a state directory in this home. */
export const profilesIn = (home: string): string[] =>
	listed(home)
		.filter(name => /^\.openclaw(-[a-z\d][\w-]*)?$/i.test(name) && isStateDirectory(path.join(home, name)))
		.map(name => name.slice('.openclaw-'.length) || 'default');

function enclosing(folder: string): string | undefined {
	const parent = path.dirname(folder);
	if (parent === folder) return undefined;
	const isAgentFolder = path.basename(folder) === 'agents' && holdsAny(parent, configNames);
	return isAgentFolder || holdsStores(parent) ? parent : enclosing(parent);
}

/** The state directory that a path lies in, or that lies just inside it. */
const meantBy = (given: string): string | undefined =>
	enclosing(realPath(given)) ??
	listed(given)
		.slice(0, 200)
		.map(name => path.join(given, name))
		.find(isStateDirectory);

function advice({stateDir, home, profile, given}: Location): string {
	const profiles = profilesIn(home);
	const choice = `The profiles here are: ${profiles.join(', ')}. Choose one, as with --profile ${profiles[0] ?? ''}.`;
	if (profiles.length > 0 && (!given || profile)) return choice;
	const meant = existsSync(stateDir) ? meantBy(stateDir) : undefined;
	if (meant) return `You probably mean ${commandLine(['--state-dir', meant]) ?? meant}`;
	return existsSync(stateDir)
		? '--state-dir takes the folder that holds openclaw.json and agents/.'
		: 'Pass --state-dir DIR, or try --demo.';
}

function faultOf({stateDir, configPath, home, given, isDefault}: Location, isNamed: boolean): string | undefined {
	const hasConfig = existsSync(configPath);
	// A config alone can answer routing questions, unless a directory was asked for too.
	if (!existsSync(stateDir))
		return hasConfig && !isNamed
			? undefined
			: `There is no OpenClaw state directory at ${stateDir}, or it is closed to this user.`;
	if (!statOf(stateDir)?.isDirectory()) return `${stateDir} is a file.`;
	if (isStateDirectory(stateDir) || hidesStores(stateDir)) return undefined;
	// An empty folder passes, since a gateway may be about to start in it.
	const isWrong =
		isDefault && !isNamed
			? !given && profilesIn(home).length > 0
			: meantBy(stateDir) !== undefined || (!hasConfig && listed(stateDir).some(name => !name.startsWith('.')));
	return isWrong ? `${stateDir} is not an OpenClaw state directory.` : undefined;
}

/** Refuses a place that would read as an install with nothing in it. `isNamed` is for one given with `--state-dir`. */
export function requireStateDirectory(location: Location, isNamed: boolean): void {
	const fault = faultOf(location, isNamed);
	if (fault) throw new Failure('no-state-dir', `${fault} ${advice(location)}`);
}
