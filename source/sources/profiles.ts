import {existsSync} from 'node:fs';
import {diagnose} from '../analysis/findings/index.js';
import {summaryOf, type ProfilePlace, type ProfileSummary} from '../analysis/profile-summary.js';
import {requireLocalSessions} from '../analysis/remote.js';
import {locate, type Environment} from '../config/files/locate.js';
import {realPath} from '../store/files/file-system.js';
import {isStateDirectory, profilesIn} from '../store/install/state-directory.js';
import {StateReader} from '../store/reader.js';
import {Failure, usageError} from '../util/failure.js';
import type {Task} from '../util/task.js';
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
		return {
			...place,
			env: bare,
			flags: {readOnly, now, openclawBin, timeout, ...(name !== 'default' && {profile: name})},
		};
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

const patience = 200;

/** Reads a whole profile from disk, and lets go of it. */
export function* summarise({name, stateDir, flags, env}: Profile, now: number): Task<ProfileSummary> {
	let reader: StateReader | undefined;
	try {
		reader = new StateReader({location: locate(flags, env), env, outsideStores: flags.outsideStores}, patience);
		yield* reader.rescan();
		const snapshot = reader.snapshot();
		requireLocalSessions(snapshot);
		return summaryOf({name, stateDir}, snapshot, yield* diagnose(snapshot, now));
	} catch (error) {
		if (!(error instanceof Failure)) throw error;
		return {name, stateDir, error: error.message};
	} finally {
		reader?.close();
	}
}
