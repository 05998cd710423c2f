import {each, type Task} from '../util/task.js';
import {searchForm} from '../util/values.js';
import type {Problem} from './problem.js';
import {gapAt, type TranscriptEntry} from './transcript.js';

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
	/** Tells apart two turns of one instant. */
	readonly turnId?: string;
	readonly snippet: string;
	/** The gateway wrote it, often as a copy of the reply just before it. */
	readonly isMirror?: boolean;
};

/** `indexed` is what the gateway's index finds at once, and `whole` takes in all that this can miss. */
export type SearchPart = 'indexed' | 'whole';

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
	{kind, role = '', at, id, text, isMirror}: TranscriptEntry,
): Hit | undefined {
	const snippet = kind === 'turn' && text && ['user', 'assistant'].includes(role) ? query.snippetOf(text) : undefined;
	return snippet === undefined ? undefined : {key, at, role, turnId: id, snippet, isMirror};
}

export type Search = {readonly query: Query; readonly part: SearchPart};

/** The newest hits of a search in one agent's store, and what it could not read there. */
export class SearchResult {
	readonly #gaps = new Map<string, Problem>();
	#hits: Hit[] = [];
	/** No older hit can be among the newest any more. */
	oldestWanted = -Infinity;

	constructor(
		private readonly query: Query,
		readonly most: number,
		private readonly store: {readonly agentId: string; readonly path: string},
		/** Later turns are left out. */
		private readonly until: number,
	) {}

	/** Drops the hits that are no longer wanted, and gives the rest, newest first. */
	newest(): readonly Hit[] {
		this.#hits = this.#hits.sort((a, b) => b.at - a.at).slice(0, this.most);
		if (this.#hits.length === this.most) this.oldestWanted = this.#hits.at(-1)?.at ?? this.oldestWanted;
		return this.#hits;
	}

	get gaps(): Problem[] {
		return [...this.#gaps.values()];
	}

	get isFull(): boolean {
		return this.newest().length === this.most;
	}

	add(hit: Hit): void {
		if (hit.at >= this.oldestWanted && hit.at <= this.until && this.#hits.push(hit) >= 2 * this.most) this.newest();
	}

	addGap(gap: Problem): void {
		this.#gaps.set(gap.message, gap);
	}

	*addFrom(key: string, entries: Iterable<TranscriptEntry>): Task<void> {
		yield* each(entries, entry => {
			if (entry.kind === 'unreadable') this.addGap(gapAt(entry, this.store.agentId, key, this.store.path));
			const hit = entry.at >= this.oldestWanted ? hitIn(this.query, key, entry) : undefined;
			if (hit) this.add(hit);
		});
		yield;
	}
}
