import {graphemes} from '../terminal/width.js';

/** A field's text, on each side of the caret. */
export type Split = {readonly before: string; readonly after: string};

/** No character is longer than this, which bounds the work on a long text. */
const longestCharacter = 64;

/** How far each stretch reaches from the caret. Backwards is negative. */
const reaches = {
	'character-back': ({before}) => -(graphemes(before.slice(-longestCharacter)).at(-1)?.length ?? 0),
	'character-on': ({after}) => graphemes(after.slice(0, longestCharacter))[0]?.length ?? 0,
	'word-back': ({before}) => -(/(?<![^\s:])[^\s:]*[\s:]*$/u.exec(before)?.[0].length ?? 0),
	'word-on': ({after}) => /^[\s:]*[^\s:]*/u.exec(after)?.[0].length ?? 0,
	start: ({before}) => -before.length,
	end: ({after}) => after.length,
} satisfies Record<string, (split: Split) => number>;

export type Stretch = keyof typeof reaches;

export function splitAtCaret(text: string, afterCaret: number): Split {
	const caret = Math.max(0, text.length - afterCaret);
	return {before: text.slice(0, caret), after: text.slice(caret)};
}

export const moved = (split: Split, over: Stretch): Split =>
	splitAtCaret(split.before + split.after, split.after.length - reaches[over](split));

export function erased(split: Split, what: Stretch | 'all'): Split {
	if (what === 'all') return {before: '', after: ''};
	const there = moved(split, what);
	return there.before.length < split.before.length ? {...split, before: there.before} : {...split, after: there.after};
}
