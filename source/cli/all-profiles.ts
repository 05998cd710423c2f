import type {ProfilePlace, ProfileSummary} from '../analysis/profile-summary.js';
import {withNulls} from '../commands/json-fields.js';
import {locate} from '../config/files/locate.js';
import {withReading} from '../sources/in-process.js';
import {profilesAround, type Profile} from '../sources/profiles.js';
import {setUp} from '../sources/setup.js';
import {bad, dim, title} from '../terminal/line.js';
import {printJson, printNote, printSections, type Section} from '../terminal/output.js';
import {printedTable} from '../terminal/table.js';
import {Failure, usageError} from '../util/failure.js';
import type {Json} from '../util/values.js';
import {profileColumns, shortPath} from '../wording/profiles.js';
import {errorFields} from './failures.js';
import {spelling, type Flags} from './flags.js';

/** All that a command has to say about one directory. */
export type Delivery = {
	/** Only the form that was asked for is set. */
	readonly json?: Json;
	readonly text: readonly Section[];
	readonly notes: readonly string[];
	readonly exitCode: number;
};

const ofOneDirectory = ['demo', 'stateDir', 'config', 'profile', 'dev', 'agent', 'set', 'release', 'tz'] as const;

function everyProfile(flags: Flags): {profiles: Profile[]; home: string} {
	const narrowing = ofOneDirectory.find(name => [flags[name]].flat().some(Boolean));
	if (narrowing) throw usageError(`${spelling(narrowing)} is about one directory, and this is about every profile.`);
	return {profiles: profilesAround({flags, env: process.env}), home: locate({}, process.env).home};
}

const noProfiles = (home: string) => `There is no OpenClaw profile in ${home}.`;

async function summarise({name, stateDir, flags, env}: Profile): Promise<ProfileSummary> {
	const needs = {sessions: true, topics: ['channels', 'runs', 'config'], isAboutGateway: false} as const;
	try {
		const [summary] = await withReading(await setUp(flags, env, false), needs, async ({ask}) =>
			Promise.resolve(ask('profiles', {})),
		);
		const {release, gateway, sessions, findings, error} = summary ?? {};
		return {name, stateDir, release, gateway, sessions, findings, error};
	} catch (error) {
		if (!(error instanceof Failure) || error.code === 'usage') throw error;
		return {name, stateDir, error: error.message};
	}
}

export async function listProfiles(flags: Flags): Promise<number> {
	const {profiles, home} = everyProfile(flags);
	const rows: ProfileSummary[] = [];
	for (const profile of profiles) rows.push(await summarise(profile));
	const fields = rows.map(({name, stateDir, release, gateway, sessions, findings, error}) =>
		withNulls({name, stateDir, release, gateway, sessions, findings, error}),
	);
	if (flags.json) printJson({profiles: fields});
	else printSections([{lines: rows.length > 0 ? printedTable(profileColumns(home), rows) : [[dim(noProfiles(home))]]}]);
	return 0;
}

function failed(error: unknown, {stateDir}: ProfilePlace): Delivery {
	if (!(error instanceof Failure)) throw error;
	const text = [{prose: [[bad('Not checked.')]]}];
	return {json: {stateDir, ...errorFields(error)}, text, notes: [error.message], exitCode: error.exitCode};
}

/** Runs a command on each profile in turn. One that cannot be read stops no other, and the worst exit code counts. */
export async function onEveryProfile(flags: Flags, run: (profile: Profile) => Promise<Delivery>): Promise<number> {
	const {profiles, home} = everyProfile(flags);
	if (profiles.length === 0) throw new Failure('no-state-dir', noProfiles(home));
	const documents: Json[] = [];
	let worst = 0;
	for (const [index, profile] of profiles.entries()) {
		const {json, text, notes, exitCode} = await run(profile).catch((error: unknown) => failed(error, profile));
		const {name, stateDir} = profile;
		const heading = [title(name ?? 'No profile'), dim(`  ${shortPath(stateDir, home)}`)];
		if (flags.json) documents.push({name: name ?? null, ...json});
		else printSections([{lines: index > 0 ? [[], heading] : [heading]}, ...text]);
		for (const note of notes) printNote(`${name ?? stateDir}: ${note}`);
		worst = Math.max(worst, exitCode);
	}
	if (flags.json) printJson({profiles: documents});
	return worst;
}
