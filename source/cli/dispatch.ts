import {catalog, type Listing} from '../commands/catalog.js';
import type {Invocation, Output} from '../commands/command.js';
import {withNulls} from '../commands/json-fields.js';
import {withReading} from '../sources/in-process.js';
import {setUp} from '../sources/setup.js';
import {printJson, printNote, printSections} from '../terminal/output.js';
import {usageError} from '../util/failure.js';
import {own} from '../util/values.js';
import {errorFields} from './failures.js';
import {requireFlagsOf, version, type Flags} from './flags.js';

function listingFor(name: string, input: readonly string[], flags: Flags): Listing {
	const listing = own(catalog, name);
	if (!listing)
		throw usageError(`Unknown command "${name}". The commands are: ${Object.keys(catalog).join(', ')}, completion.`);
	requireFlagsOf(name, flags, listing.flags);
	if (listing.takes !== 'words' && input.length > 0 !== (listing.takes === 'some-words'))
		throw usageError(`Usage: clawloupe ${listing.usage}`);
	return listing;
}

function notesOn({ask, overview: {caveats, invalidConfig}}: Invocation): Array<string | undefined> {
	const invalid = invalidConfig && `the config is invalid (${invalidConfig.fault}); ${invalidConfig.basis}.`;
	return [...caveats, ask('damagedRows', {}), invalid];
}

/** Prints the output with what limits it, and gives the exit code. */
function deliver(output: Output, {scope}: Listing, invocation: Invocation): number {
	const {flags, overview} = invocation;
	const problems = scope === 'config' ? [] : overview.problems;
	const [problem] = problems;
	const failure = output.failure ?? (overview.hasReadableStore ? undefined : problem);
	if (flags.json && scope === 'private') printJson(output.json());
	else if (flags.json) {
		const {stateDir, release, clock, gateway} = overview;
		const errors = problems.map(({code, agentId, path, message}) => withNulls({code, agentId, path, message}));
		const about = {stateDir, release: release.version, now: clock.now, gateway};
		printJson({...about, ...output.json(), errors, ...(failure && errorFields(failure))});
	} else printSections(output.text());

	const notes = scope ? [] : notesOn(invocation);
	for (const note of [...notes, ...problems.map(({message}) => message), output.failure?.message]) {
		if (note) printNote(note);
	}
	return problem ? 2 : (output.failure?.exitCode ?? output.exitCode ?? 0);
}

export async function runCommand(name: string, input: readonly string[], flags: Flags): Promise<number> {
	const listing = listingFor(name, input, flags);
	return withReading(await setUp(flags, process.env, false), listing.scope !== 'config', async reading => {
		const invocation = {...reading, input, flags, version, overview: reading.ask('overview', {})};
		return deliver(await listing.run(invocation), listing, invocation);
	});
}
