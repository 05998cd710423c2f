import {readFileSync, realpathSync, statSync} from 'node:fs';
import path from 'node:path';
import JSON5 from 'json5';
import type {ConfigPath} from '../../model/settings.js';
import {codeOf, messageOf} from '../../util/failure.js';
import {mebibyte, shortSize} from '../../util/units.js';
import {isRecord, type Json} from '../../util/values.js';
import {deepestNesting} from '../edits.js';
import {isInside} from './locate.js';

/** Where a value was written: the file, and the path inside that file. */
export type Origin = {readonly file: string; readonly path: ConfigPath};

export type ConfigFiles = {
	readonly tree: Json;
	/** The text of every file that was read, the main one first. */
	readonly texts: ReadonlyMap<string, string>;
	/** Every file that was asked for, so that one appearing or changing is noticed. */
	readonly paths: readonly string[];
	readonly origins: WeakMap<object, Map<string, Origin>>;
	/** When any of the files was last written. */
	readonly changedAt?: number;
	/** Why the files could not be turned into one object. */
	readonly error?: string;
	/** The error is this reader's and says nothing about the config: the gateway may well accept it. */
	readonly isUnreadable: boolean;
};

// The first two are OpenClaw's limits. The others bound clawloupe's own time and memory.
const mostIncludeLevels = 10;
const largestInclude = 2 * mebibyte;
const largestTotal = 8 * mebibyte;
const mostIncludes = 1000;

const unsafeKeys = new Set(['__proto__', 'prototype', 'constructor']);

class Unreadable extends Error {}

class Expansion {
	readonly texts = new Map<string, string>();
	readonly paths: string[] = [];
	readonly origins = new WeakMap<object, Map<string, Origin>>();
	changedAt?: number;
	#bytesRead = 0;

	constructor(readonly roots: readonly string[]) {}

	/** `chain` is the files that led here, ending with the one to load. */
	load(chain: readonly string[], depth: number): unknown {
		const file = chain.at(-1) ?? '';
		const stats = statSync(file);
		if (!stats.isFile()) throw new (chain.length > 1 ? Error : Unreadable)(`${file} is not a regular file`);
		this.changedAt = Math.max(this.changedAt ?? 0, stats.mtimeMs);
		this.#bytesRead += stats.size;
		if (this.#bytesRead > largestTotal) {
			throw new Unreadable(`the config is over clawloupe's limit of ${shortSize(largestTotal)}, includes counted`);
		}
		const text = readFileSync(file, 'utf8');
		this.texts.set(file, text);
		return this.#expand(parse(file, text), chain, [], depth);
	}

	#expand(value: unknown, chain: readonly string[], place: ConfigPath, depth: number): unknown {
		if (typeof value !== 'object' || value === null) return value;
		if (depth > deepestNesting)
			throw new Unreadable(`the config nests deeper than clawloupe's limit of ${deepestNesting} levels`);
		const file = chain.at(-1) ?? '';
		const members = Object.entries(value)
			.filter(([key]) => key !== '$include')
			.map(([key, item]) => [key, this.#expand(item, chain, [...place, key], depth + 1)] as const);
		const written = Array.isArray(value) ? members.map(([, item]) => item) : Object.fromEntries(members);
		this.origins.set(written, new Map(members.map(([key]) => [key, {file, path: [...place, key]}])));
		if (!('$include' in value)) return written;

		const names: unknown[] = [value.$include].flat();
		const parts = names.map(name => this.#include(name, chain, depth));
		const included = Array.isArray(value.$include) ? parts.reduce((a, b) => this.#merge(a, b), {}) : parts[0];
		if (members.length === 0) return included;
		if (!isRecord(included)) throw new Error(`${file}: keys beside $include need the included value to be an object`);
		return this.#merge(included, written);
	}

	#include(name: unknown, chain: readonly string[], depth: number): unknown {
		const from = chain.at(-1) ?? '';
		if (typeof name !== 'string') throw new Error(`${from}: $include takes a path or a list of paths`);
		const file = path.resolve(path.dirname(from), name);
		const refusal = (cause: string) => new Error(`${from}: $include "${name}" ${cause}`);
		if (this.paths.push(file) > mostIncludes)
			throw new Unreadable(`${from}: $include "${name}" is past clawloupe's limit of ${mostIncludes} includes`);
		if (chain.includes(file))
			throw refusal(`makes a cycle: ${[...chain, file].map(item => path.basename(item)).join(' → ')}`);
		if (chain.length > mostIncludeLevels) throw refusal(`nests deeper than ${mostIncludeLevels} files`);
		const outside = 'lies outside the config’s folder and OPENCLAW_INCLUDE_ROOTS';
		if (!this.roots.some(root => isInside(root, file))) throw refusal(outside);
		const stats = statSync(file, {throwIfNoEntry: false});
		if (!stats) throw refusal('does not exist');
		const realRoots = this.roots
			.filter(root => statSync(root, {throwIfNoEntry: false}))
			.map(root => realpathSync(root));
		if (!realRoots.some(root => isInside(root, realpathSync(file)))) throw refusal(outside);
		if (stats.isFile() && stats.nlink > 1) throw refusal('is hard-linked');
		if (stats.size > largestInclude) throw refusal(`is larger than ${shortSize(largestInclude)}`);
		return this.load([...chain, file], depth);
	}

	#merge(earlier: unknown, later: unknown): unknown {
		const originsOf = (value: object) => [...(this.origins.get(value) ?? [])];
		if (Array.isArray(earlier) && Array.isArray(later)) {
			const joined = [earlier, later].flat<unknown[][]>();
			const shifted = originsOf(later).map(
				([index, origin]) => [String(Number(index) + earlier.length), origin] as const,
			);
			this.origins.set(joined, new Map([...originsOf(earlier), ...shifted]));
			return joined;
		}
		if (!isRecord(earlier) || !isRecord(later)) return later;
		const merged = {...earlier};
		for (const [key, value] of Object.entries(later)) {
			if (!unsafeKeys.has(key)) merged[key] = this.#merge(earlier[key], value);
		}
		this.origins.set(merged, new Map([...originsOf(earlier), ...originsOf(later)]));
		return merged;
	}
}

function parse(file: string, text: string): unknown {
	try {
		return JSON5.parse(text);
	} catch (error) {
		const cause = text.trim() ? messageOf(error).replace('JSON5: ', '') : 'the file is empty; an empty config is {}';
		throw new Error(`${file}: ${cause.replace(/ at (\d+):(\d+)$/, ' at line $1, column $2')}`, {cause: error});
	}
}

/** Reads the config and everything it includes. A missing main file is an empty config. */
export function readConfigFiles(configPath: string, extraRoots: readonly string[]): ConfigFiles {
	const expansion = new Expansion([path.dirname(configPath), ...extraRoots]);
	const {texts, origins} = expansion;
	const result = (tree: Json, error?: string, isUnreadable = false) => ({
		tree,
		error,
		isUnreadable,
		texts,
		origins,
		changedAt: expansion.changedAt,
		paths: [configPath, ...expansion.paths],
	});
	try {
		const tree = expansion.load([configPath], 0);
		return isRecord(tree) ? result(tree) : result({}, `${configPath}: the config must be an object`);
	} catch (error) {
		const code = codeOf(error);
		if (code === 'ENOENT' && texts.size === 0) return result({});
		const advice = code === 'EACCES' || code === 'EPERM' ? '. Run clawloupe as the user that runs the gateway' : '';
		const isUnreadable =
			error instanceof Unreadable || (code !== undefined && !/^(ENOENT|ENOTDIR|ERR_|ENAMETOOLONG)/.test(code));
		return result({}, messageOf(error) + advice, isUnreadable);
	}
}
