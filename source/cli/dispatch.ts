import {catalog, type Listing} from '../commands/catalog.js';
import type {Invocation, Output} from '../commands/command.js';
import {withNulls} from '../commands/json-fields.js';
import {whyFactsAreMissing} from '../model/connection.js';
import {withReading} from '../sources/in-process.js';
import type {Launch} from '../sources/profiles.js';
import {setUp} from '../sources/setup.js';
import {printJson, printNote, printSections} from '../terminal/output.js';
import {usageError} from '../util/failure.js';
import {own, type Json} from '../util/values.js';
import type {Delivery} from './all-profiles.js';
import {completionFor} from './completion.js';
import {errorFields} from './failures.js';
import {requireFlagsOf, version, type Flags} from './flags.js';
import {helpOn} from './help.js';

const mostProblemsPrinted = 20;

function listingFor(name: string, input: readonly string[], flags: Flags): Listing {
	const listing = own(catalog, name);
	if (!listing)
		throw usageError(`Unknown command "${name}". The commands are: ${Object.keys(catalog).join(', ')}, completion.`);
	requireFlagsOf(name, flags, listing.flags);
	if (listing.takes !== 'words' && input.length > 0 !== (listing.takes === 'some-words'))
		throw usageError(`Usage: clawloupe ${listing.usage}`);
	return listing;
}

function notesOn({ask, overview: {caveats, invalidConfig, connection}}: Invocation): Array<string | undefined> {
	const invalid = invalidConfig && `the config is invalid (${invalidConfig.fault}); ${invalidConfig.basis}.`;
	const missing = whyFactsAreMissing(connection);
	return [
		...caveats,
		ask('damagedRows', {}),
		invalid,
		missing && `what only the gateway knows is left out. ${missing}`,
	];
}

/** The output, with what limits it and its exit code. */
function deliveryOf(output: Output, {scope}: Listing, invocation: Invocation): Delivery {
	const {flags, overview} = invocation;
	const problems = scope === 'config' || scope === 'gateway' ? [] : [...overview.problems, ...(output.gaps ?? [])];
	const [problem] = problems;
	const failure = output.failure ?? (overview.hasReadableStore ? undefined : problem);
	function document(): Json {
		if (scope === 'private') return output.json();
		const {stateDir, release, clock, gateway} = overview;
		const errors = problems.map(({code, agentId, path, message}) => withNulls({code, agentId, path, message}));
		const about = {stateDir, release: release.version, now: clock.now, gateway};
		return {...about, ...output.json(), errors, ...(failure && errorFields(failure))};
	}
	const notes = [
		...(scope ? [] : notesOn(invocation)),
		...problems.slice(0, mostProblemsPrinted).map(({message}) => message),
		problems.length > mostProblemsPrinted
			? `${problems.length - mostProblemsPrinted} more could not be read. --json lists them all.`
			: undefined,
		output.failure?.message,
	];
	return {
		json: flags.json ? document() : undefined,
		text: flags.json ? [] : output.text(),
		notes: notes.flatMap(note => note ?? []),
		exitCode: problem ? 2 : (output.failure?.exitCode ?? output.exitCode ?? 0),
	};
}

async function runCommand(name: string, input: readonly string[], flags: Flags): Promise<number> {
	const listing = listingFor(name, input, flags);
	const {run, scope, asks = []} = listing;
	if (!run) return (await import('./all-profiles.js')).listProfiles(flags);
	// One that follows makes a connection of its own.
	const topics = flags.follow ? [] : asks;
	const needs = {sessions: scope !== 'config', topics, isAboutGateway: scope === 'gateway' && topics.length > 0};
	const runOn = async (launch: Launch) =>
		withReading(await setUp(launch.flags, launch.env, false), needs, async reading => {
			const invocation = {...reading, input, flags, version, overview: reading.ask('overview', {})};
			return deliveryOf(await run(invocation), listing, invocation);
		});
	if (flags.allProfiles) return (await import('./all-profiles.js')).onEveryProfile(flags, runOn);

	const {json, text, notes, exitCode} = await runOn({flags, env: process.env});
	if (json) printJson(json);
	else printSections(text);
	for (const note of notes) printNote(note);
	return exitCode;
}

/** Everything but the UI. It gives the exit code. */
export async function dispatch(name: string | undefined, input: readonly string[], flags: Flags): Promise<number> {
	if (flags.version) process.stdout.write(`${version}\n`);
	else if (flags.help || name === 'help') process.stdout.write(helpOn(name === 'help' ? input[0] : name));
	else if (name === 'completion') process.stdout.write(completionFor(input.join(' ')));
	else return runCommand(name ?? 'sessions', input, flags);
	return 0;
}
