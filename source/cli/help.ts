import {catalog} from '../commands/catalog.js';
import {usageError} from '../util/failure.js';
import {own} from '../util/values.js';
import {commandFlags, sharedFlags, type FlagHelp} from './flag-help.js';
import {spelling} from './flags.js';

const flagLines = (flags: ReadonlyArray<readonly [string, FlagHelp]>) =>
	flags
		.map(([name, [meaning, value = '', choices]]) => {
			const line = `  ${`${spelling(name)} ${value}`.padEnd(23)}${meaning}`;
			return choices ? `${line}:\n${' '.repeat(25)}${choices.join(', ')}` : line;
		})
		.join('\n');

const completion = {
	usage: 'completion bash|zsh|fish',
	summary: 'The script that completes commands and flags in that shell',
};

const commands = [...Object.values(catalog), completion].map(({usage, summary}) => `  ${usage}\n      ${summary}`);

const sessionNote = 'SESSION is a key, or a name, a peer id or a fragment that fits only one.';

const overall = `A live inspector for an OpenClaw gateway.

Usage
  clawloupe [FLAGS]            Open the UI; with no terminal, list the sessions
  clawloupe COMMAND [FLAGS]    Print one answer; add --json for scripts

Commands
${commands.join('\n')}

  ${sessionNote}

Flags
${flagLines([...Object.entries(sharedFlags), ['mouse', commandFlags.mouse]])}

Exit codes
  0 done    1 the answer is no, or an action failed    2 could not run

Examples
  clawloupe why Ada --at 14:02
  clawloupe route --channel telegram --peer direct:410000101
  clawloupe simulate --dm-scope per-channel-peer
  clawloupe cleanup --now +7d --set session.maintenance.maxEntries=200
`;

export function helpOn(command: string | undefined): string {
	if (command === undefined) return overall;
	if (command === 'completion') return `${completion.summary}.\n\nUsage\n  clawloupe ${completion.usage}\n`;
	const listing = own(catalog, command);
	if (!listing) throw usageError(`Unknown command "${command}". See "clawloupe --help".`);
	const {usage, summary, flags = [], filters} = listing;
	const sections = [
		`${summary}.`,
		`Usage\n  clawloupe ${usage.replaceAll(/\n {2}(?=\w)/g, '\n  clawloupe ')}`,
		usage.includes('SESSION') && sessionNote,
		flags.length > 0 && `Flags\n${flagLines(flags.map(name => [name, commandFlags[name]]))}`,
		filters && `Filters\n  ${filters.join('\n  ')}`,
		'Add --json for scripts. "clawloupe --help" lists the flags of every command.',
	];
	return `${sections.filter(Boolean).join('\n\n')}\n`;
}
