import meow from 'meow';
import packageJson from '../../package.json' with {type: 'json'};
import {messageOf, usageError} from '../util/failure.js';

export const {version} = packageJson;

const text = {type: 'string'} as const;
const texts = {type: 'string', isMultiple: true} as const;
const toggle = {type: 'boolean'} as const;

const shared = {
	stateDir: text,
	config: text,
	profile: text,
	dev: toggle,
	outsideStores: toggle,
	agent: text,
	release: text,
	tz: text,
	now: text,
	set: texts,
	readOnly: toggle,
	openclawBin: text,
	timeout: text,
	demo: toggle,
	json: toggle,
	help: {...toggle, shortFlag: 'h'},
	version: toggle,
} as const;

const perCommand = {
	mouse: toggle,
	sort: text,
	sizes: toggle,
	active: text,
	key: text,
	follow: toggle,
	limit: text,
	since: text,
	at: text,
	content: toggle,
	channel: text,
	account: text,
	peer: text,
	parentPeer: text,
	guild: text,
	team: text,
	role: texts,
	thread: text,
	sender: text,
	mentioned: toggle,
	cron: text,
	hook: text,
	dmScope: text,
	groupScope: text,
	withConfig: text,
	fixDmScope: toggle,
	fixMissing: toggle,
	activeKey: text,
	enforce: toggle,
	incognito: toggle,
	allProfiles: toggle,
	yes: toggle,
} as const;

const definitions = {...shared, ...perCommand};

export type CommandFlag = keyof typeof perCommand;

export type SharedFlag = keyof typeof shared;

export const spelling = (name: string): string =>
	`--${name.replaceAll(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)}`;

const takesValue = new Set(
	Object.entries(definitions).flatMap(([name, {type}]) => (type === 'string' ? spelling(name) : [])),
);

/** Ids and offsets can start with a dash, which would otherwise read as more flags. */
function withValuesAttached(argv: readonly string[]): string[] {
	const attached: string[] = [];
	for (const word of argv) {
		const isValue = takesValue.has(attached.at(-1) ?? '') && /^-[^-]/.test(word) && !attached.includes('--');
		attached.push(isValue ? `${attached.pop() ?? ''}=${word}` : word);
	}
	return attached;
}

function parse(argv: readonly string[]) {
	try {
		const options = {
			importMeta: import.meta,
			pkg: {name: packageJson.name, version},
			autoHelp: false,
			autoVersion: false,
		};
		return meow({...options, flags: definitions, argv: withValuesAttached(argv)});
	} catch (error) {
		throw usageError(messageOf(error));
	}
}

export type Flags = ReturnType<typeof parse>['flags'];

export function parseArguments(argv: readonly string[]): {input: string[]; flags: Flags} {
	const {input, flags} = parse(argv);
	for (const [name, value] of Object.entries(flags)) {
		if (!Object.hasOwn(definitions, name))
			throw usageError(`Unknown flag ${name.length > 1 ? spelling(name) : `-${name}`}. See "clawloupe --help".`);
		if (takesValue.has(spelling(name)) && [value].flat().some(item => typeof item !== 'string' || item === ''))
			throw usageError(`${spelling(name)} needs a value.`);
	}
	return {input, flags};
}

/** Refuses a flag that belongs to another command. */
export function requireFlagsOf(name: string, flags: Flags, allowed: readonly CommandFlag[] = []): void {
	const misplaced = (Object.keys(perCommand) as CommandFlag[]).find(
		flag => !allowed.includes(flag) && [flags[flag]].flat().some(Boolean),
	);
	if (misplaced) throw usageError(`${spelling(misplaced)} is not a flag of ${name}. See "clawloupe --help".`);
}
