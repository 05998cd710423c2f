import type {Key} from 'ink';

const named = {
	upArrow: 'up',
	downArrow: 'down',
	leftArrow: 'left',
	rightArrow: 'right',
	pageUp: 'pgup',
	pageDown: 'pgdn',
	home: 'home',
	end: 'end',
	return: 'enter',
	escape: 'esc',
	backspace: 'backspace',
	delete: 'delete',
} as const;

const characters: Record<string, string> = {
	'\r': 'enter',
	'\n': 'enter',
	'\t': 'tab',
	'\b': 'backspace',
	'\u007F': 'backspace',
	' ': 'space',
};

function nameOf(character: string): string {
	const code = character.codePointAt(0) ?? 0;
	return characters[character] ?? (code < 0x20 ? `ctrl+${String.fromCodePoint(code + 0x60)}` : character);
}

function unmodifiedNames(input: string, key: Key): string[] {
	if (key.tab) return [key.shift ? 'shift+tab' : 'tab'];
	const special = Object.entries(named).find(([flag]) => key[flag as keyof typeof named]);
	if (special) return [key.ctrl && /left|right/.test(special[1]) ? `ctrl+${special[1]}` : special[1]];
	return key.ctrl ? [`ctrl+${input}`] : Array.from(input, nameOf);
}

/** The keys in one input event. Keys typed quickly arrive together, as one string with no flags. */
export function keyNames(input: string, key: Key): string[] {
	const names = unmodifiedNames(input, key);
	// A terminal sends Alt with a key as Esc and then that key. Read as two keys, it would run a command.
	return key.meta && !key.escape ? names.map(name => `alt+${name}`) : names;
}

/** The character that a key types, if it types one. */
export const characterOf = (name: string): string | undefined =>
	name === 'space' ? ' ' : /^\P{Cc}$/u.test(name) ? name : undefined;

export const isLetter = (name: string): boolean => /^\p{L}$/u.test(name);
