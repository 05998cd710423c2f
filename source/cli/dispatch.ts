import {requireLocalSessions} from '../analysis/remote.js';
import {catalog, type Listing} from '../commands/catalog.js';
import type {Answer, Invocation} from '../commands/command.js';
import {withNulls} from '../commands/json-fields.js';
import {readState} from '../store/reader.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure, messageOf, usageError} from '../util/failure.js';
import {finish} from '../util/task.js';
import {count, own} from '../util/values.js';
import {caveatsOf, configFaultOf} from '../wording/caveats.js';
import {misplacedFlag, spelling, type CommandFlag, type Flags} from './flags.js';
import {printJson, printNote, printSections} from './output.js';
import {setUp} from './setup.js';

export function requireFlagsOf(name: string, flags: Flags, allowed: readonly CommandFlag[] = []): void {
	const misplaced = misplacedFlag(flags, allowed);
	if (misplaced) throw usageError(`${spelling(misplaced)} is not a flag of ${name}. See "clawloupe --help".`);
}

function listingFor(name: string, input: readonly string[], flags: Flags): Listing {
	const listing = own(catalog, name);
	if (!listing) throw usageError(`Unknown command "${name}". The commands are: ${Object.keys(catalog).join(', ')}.`);
	requireFlagsOf(name, flags, listing.flags);
	if (listing.takes !== 'words' && input.length !== (listing.takes === 'key' ? 1 : 0))
		throw usageError(`Usage: clawloupe ${listing.usage}`);
	return listing;
}

function notesOn(snapshot: Snapshot): string[] {
	const invalid = configFaultOf(snapshot);
	const damaged = snapshot.sessions.filter(session => session.malformed);
	return [
		...caveatsOf(snapshot),
		damaged[0] &&
			`${count(damaged.length, 'row')} with fields of the wrong type, read as missing, such as ${damaged[0].malformed?.join(', ') ?? ''} in ${damaged[0].key}.`,
		invalid && `the config is invalid (${invalid.fault}); ${invalid.basis}.`,
	].filter(note => note !== undefined);
}

const errorFields = ({code, message}: {code: string; message: string}) => ({error: {code, message}});

function deliver(answer: Answer, {scope}: Listing, {snapshot, flags, clock}: Invocation): number {
	const problems = scope === 'config' ? [] : snapshot.problems;
	const [problem] = problems;
	const failure = answer.failure ?? (snapshot.stores.some(store => store.queries) ? undefined : problem);
	if (flags.json && scope === 'private') printJson(answer.json());
	else if (flags.json) {
		const {location, release, gateway} = snapshot;
		const errors = problems.map(({code, agentId, path, message}) => withNulls({code, agentId, path, message}));
		const about = {stateDir: location.stateDir, release: release.version, now: clock.now, gateway: gateway.state};
		printJson({...about, ...answer.json(), errors, ...(failure && errorFields(failure))});
	} else printSections(answer.text());

	const notes = scope ? [] : notesOn(snapshot);
	for (const note of [...notes, ...problems.map(({message}) => message), answer.failure?.message]) {
		if (note) printNote(note);
	}
	return problem ? 2 : (answer.failure?.exitCode ?? answer.exitCode ?? 0);
}

export async function runCommand(name: string, input: readonly string[], flags: Flags): Promise<number> {
	const listing = listingFor(name, input, flags);
	const setup = await setUp(flags, process.env, false);
	const reader = finish(readState(setup.reader));
	try {
		const snapshot = reader.snapshot();
		if (listing.scope !== 'config') requireLocalSessions(snapshot);
		const invocation = {
			name,
			input,
			flags,
			setup,
			snapshot,
			clock: {now: setup.now(snapshot.zone), zone: snapshot.zone},
		};
		const answer = await listing.run(invocation);
		return answer ? deliver(answer, listing, invocation) : 0;
	} finally {
		reader.close();
	}
}

/** Prints the cause, with no stack trace, and gives the exit code. */
export function reportFailure(error: unknown, asJson: boolean): number {
	const failure =
		error instanceof Failure ? error : new Failure('unexpected', `Stopped by an unexpected error: ${messageOf(error)}`);
	if (asJson) printJson(errorFields(failure));
	printNote(failure.message);
	return failure.exitCode;
}
