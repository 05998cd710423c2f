import {searchForm} from '../util/values.js';
import type {TranscriptEntry} from './transcript.js';

/** Words to find in one turn. They are only ever text, and no syntax. */
export type Query = {
	/** A part of the text around the first word, if it holds them all. */
	readonly snippetOf: (text: string) => string | undefined;
	/** For FTS5. Unset if its tokens cannot find these words. */
	readonly phrases?: string;
	/** Text that a match is likely to hold as it is, but for the case of ASCII. */
	readonly fragment: string;
};

export type Hit = {
	readonly key: string;
	readonly at: number;
	readonly role: string;
	readonly snippet: string;
	/** The gateway wrote it, often as a copy of the reply just before it. */
	readonly isMirror?: boolean;
};

/** `indexed` is what the gateway's index finds at once, and `rest` whatever that can miss. */
export type SearchPart = 'indexed' | 'rest';

/** Scripts that put no space after each word. The index takes a whole run of them as one token. */
const unspaced = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
	.map(script => String.raw`\p{Script_Extensions=${script}}`)
	.join('');
const spacedLetter = String.raw`(?![${unspaced}])[\p{L}\p{N}]`;

const snippetLength = 200;
const lead = 30;

/** A word matches where one starts, or anywhere in a script with no spaces. Case and Latin accents do not count. */
function patternOf(word: string): RegExp {
	const start = new RegExp(`^${spacedLetter}`, 'u').test(word) ? `(?<!${spacedLetter})` : '';
	return new RegExp(start + word.replaceAll(/[$()*+./?[\\\]^{|}]/g, String.raw`\$&`), 'u');
}

export function parseQuery(typed: string): Query {
	const words = searchForm(typed)
		.split(/[\s\0]+/)
		.filter(Boolean);
	const patterns = words.map(patternOf);
	const tokens = words.filter(word => /[\p{L}\p{N}]/u.test(word));
	const isIndexed = tokens.length > 0 && !new RegExp(`[${unspaced}]`, 'u').test(typed);
	const fragments = words.flatMap(word => word.match(/[a-z\d]+|[^\p{Cased}\d']+/gu) ?? []);
	return {
		phrases: isIndexed ? tokens.map(word => `"${word.replaceAll('"', '""')}"*`).join(' ') : undefined,
		fragment: fragments.sort((a, b) => b.length - a.length)[0] ?? '',
		snippetOf(text) {
			const plain = searchForm(text);
			if (patterns.length === 0 || !patterns.every(pattern => pattern.test(plain))) return undefined;
			const from = Math.max(0, (patterns[0]?.exec(plain)?.index ?? 0) - lead);
			// Cutting by code units can halve a character at either end.
			const part = text.slice(from, from + snippetLength).replaceAll(/\p{Surrogate}/gu, '');
			return `${from > 0 ? '…' : ''}${part.replaceAll(/\s+/g, ' ')}${from + snippetLength < text.length ? '…' : ''}`;
		},
	};
}

/** The gateway indexes what people and the agent said, and no tool's input or result. */
export function hitIn(
	query: Query,
	key: string,
	{kind, role = '', at, text, isMirror}: TranscriptEntry,
): Hit | undefined {
	const snippet = kind === 'turn' && text && ['user', 'assistant'].includes(role) ? query.snippetOf(text) : undefined;
	return snippet === undefined ? undefined : {key, at, role, snippet, isMirror};
}

/** Adds hits to others, and keeps the newest. */
export const newest = (hits: readonly Hit[], more: readonly Hit[], most: number): readonly Hit[] =>
	more.length === 0 ? hits : [...hits, ...more].sort((a, b) => b.at - a.at).slice(0, most);

export type Search = {readonly query: Query; readonly part: SearchPart; readonly most: number};
