import {existsSync} from 'node:fs';
import type {ProfilePlace} from '../analysis/profile-summary.js';
import {locate, type Environment} from '../config/files/locate.js';
import {realPath} from '../store/files/file-system.js';
import {isStateDirectory, profilesIn} from '../store/install/state-directory.js';
import {usageError} from '../util/failure.js';
import type {SourceFlags} from './setup.js';

/** What a directory is opened with. */
export type Launch = {readonly flags: SourceFlags; readonly env: Environment};

export type Profile = ProfilePlace & Launch;

/** The variables that the shell holds for one gateway must not reach another. */
const ofOneGateway = /^OPENCLAW_(STATE_DIR|CONFIG_PATH|PROFILE|GATEWAY_\w+|CONTAINER)$/;

/** Each profile in this home, after the directory that the launch names if that is none of them. */
export function profilesAround(launch: Launch): Profile[] {
	const {flags, env} = launch;
	const {home, stateDir} = locate(flags, env);
	const {readOnly, now, openclawBin, timeout} = flags;
	const bare = Object.fromEntries(Object.entries(env).filter(([name]) => !ofOneGateway.test(name)));
	const profiles = profilesIn(home).map((name): Profile => {
		const place = {name, stateDir: locate({profile: name}, bare).stateDir};
		if (realPath(place.stateDir) === realPath(stateDir)) return {...place, ...launch};
		// Named, the commands that it offers name it too, and so hold in a shell that points at another.
		const isNamed = name !== 'default' || Object.keys(bare).length < Object.keys(env).length;
		return {...place, env: bare, flags: {readOnly, now, openclawBin, timeout, ...(isNamed && {profile: name})}};
	});
	const isListed = profiles.some(profile => profile.flags === flags) || !isStateDirectory(stateDir);
	return isListed ? profiles : [{stateDir, ...launch}, ...profiles];
}

export function profileAt(launch: Launch, stateDir: string): Profile {
	const profile = profilesAround(launch).find(other => other.stateDir === stateDir);
	if (!profile) throw usageError(`${stateDir} is no longer there.`);
	return profile;
}

/** The first of several profiles, where the launch names none and there is no default one. */
export function profileToStartOn(launch: Launch): Profile | undefined {
	const {given, stateDir, configPath} = locate(launch.flags, launch.env);
	if (launch.flags.demo || given || existsSync(configPath) || isStateDirectory(stateDir)) return undefined;
	const profiles = profilesAround(launch);
	return profiles.length > 1 ? profiles[0] : undefined;
}
