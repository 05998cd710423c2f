import {quote} from 'shlex';
import {catalog} from '../commands/catalog.js';
import {usageError} from '../util/failure.js';
import {own} from '../util/values.js';
import {commandFlags, sharedFlags, type FlagHelp} from './flag-help.js';
import {spelling} from './flags.js';

type Flag = {readonly name: string; readonly help: FlagHelp};
type Command = {readonly name: string; readonly summary: string; readonly flags: readonly Flag[]};

const toFlag = ([name, help]: readonly [string, FlagHelp]): Flag => ({name: spelling(name), help});

const shared = Object.entries(sharedFlags).map(toFlag);
const mouse = toFlag(['mouse', commandFlags.mouse]);
const withValues = [...shared, ...Object.entries(commandFlags).map(toFlag)].filter(({help}) => help[1]);

const commands: Command[] = [
	...Object.entries(catalog).map(([name, {summary, flags = []}]) => ({
		name,
		summary,
		flags: flags.map(flag => toFlag([flag, commandFlags[flag]])),
	})),
	{name: 'completion', summary: 'The completion script for a shell', flags: []},
];

const namesOf = (items: ReadonlyArray<{readonly name: string}>, between = ' ') =>
	items.map(({name}) => name).join(between);
const takesPath = ({help: [, value]}: Flag) => value === 'DIR' || value === 'FILE';
const withChoices = withValues.filter(({help}) => help[2]);

/** The same logic serves bash and zsh. Each gives the words typed so far, and the way to offer others. */
function shellCases(before: string, last: string, offer: (words: string) => string, offerFiles: string): string {
	return `	local command= previous= word flags=${mouse.name}
	for word in ${before}; do
		case $previous in
			${namesOf(withValues, '|')}) ;;
			*) [[ -z $command && $word != -* ]] && command=$word ;;
		esac
		previous=$word
	done
	case $previous in
${withChoices.map(({name, help}) => `		${name}) ${offer(help[2]?.join(' ') ?? '')}; return ;;`).join('\n')}
		${namesOf(withValues.filter(takesPath), '|')}) ${offerFiles}; return ;;
		${namesOf(withValues, '|')}) return ;;
	esac
	case $command in
${commands.map(({name, flags}) => `		${name}) flags='${namesOf(flags)}' ;;`).join('\n')}
	esac
	if [[ ${last} == -* ]]; then ${offer(`$flags ${namesOf(shared)}`)}
	elif [[ -z $command ]]; then ${offer(namesOf(commands))}
	elif [[ $command == completion ]]; then ${offer('bash zsh fish')}
	fi`;
}

const bash = () => `_clawloupe() {
	local last=\${COMP_WORDS[COMP_CWORD]}
${shellCases('"${COMP_WORDS[@]:1:COMP_CWORD-1}"', '$last', words => `COMPREPLY=($(compgen -W "${words}" -- "$last"))`, 'compopt -o default 2>/dev/null')}
}
complete -F _clawloupe clawloupe
`;

const zsh = () => `#compdef clawloupe
_clawloupe() {
${shellCases('"${(@)words[2,CURRENT-1]}"', '$PREFIX', words => `compadd -- ${words.replace('$flags', '${=flags}')}`, '_files')}
}
if [[ $funcstack[1] == _clawloupe ]]; then _clawloupe; else compdef _clawloupe clawloupe; fi
`;

function fishFlag(flag: Flag, condition?: string): string {
	const [meaning, value, choices] = flag.help;
	const takes = choices ? `-x -a '${choices.join(' ')}'` : takesPath(flag) ? '-r -F' : value && '-x';
	const parts = [
		'complete -c clawloupe',
		condition && `-n '${condition}'`,
		`-l ${flag.name.slice(2)}`,
		takes,
		`-d ${quote(meaning)}`,
	];
	return parts.filter(Boolean).join(' ');
}

function fish(): string {
	const noCommand = `not __fish_seen_subcommand_from ${namesOf(commands)}`;
	const lines = [
		'complete -c clawloupe -f',
		...shared.map(flag => fishFlag(flag)),
		fishFlag(mouse, noCommand),
		...commands.flatMap(({name, summary, flags}) => [
			`complete -c clawloupe -n '${noCommand}' -a ${name} -d ${quote(summary)}`,
			...flags.map(flag => fishFlag(flag, `__fish_seen_subcommand_from ${name}`)),
		]),
		`complete -c clawloupe -n '__fish_seen_subcommand_from completion' -a 'bash zsh fish'`,
	];
	return `${lines.join('\n')}\n`;
}

export function completionFor(shell: string): string {
	const script = own({bash, zsh, fish}, shell);
	if (!script) throw usageError('Usage: clawloupe completion bash|zsh|fish');
	return script();
}
