import {isDeepStrictEqual} from 'node:util';
import JSON5 from 'json5';
import type {ConfigPath} from '../model/settings.js';
import {usageError} from '../util/failure.js';
import {escapeInvisible} from '../util/quoting.js';
import {asRecord, isRecord, own, unique, type Json} from '../util/values.js';

/** clawloupe's own limit on how deep a config or a path may go. */
export const deepestNesting = 100;

/** Sets one value in a config held in memory. With no value, it removes the key. */
export type Edit = {readonly path: ConfigPath; readonly value?: unknown};

const isIndex = (key: string) => /^\d+$/.test(key);

const childOf = (node: unknown, key: string): unknown =>
	Array.isArray(node) && isIndex(key) ? node[Number(key)] : own(asRecord(node), key);

export const valueAt = (tree: unknown, path: ConfigPath): unknown => path.reduce(childOf, tree);

/** One is the other, or lies inside it. */
export const overlap = (a: ConfigPath, b: ConfigPath): boolean =>
	a.every((key, index) => index >= b.length || b[index] === key);

function put(node: unknown, [key, ...rest]: ConfigPath, value: unknown, parentKey?: string): unknown {
	if (key === undefined) return value;
	if (value === undefined && childOf(node, key) === undefined) return node;
	const child = put(childOf(node, key), rest, value, key);
	const isList =
		Array.isArray(node) || (node === undefined && parentKey !== undefined && parentKey !== 'identityLinks');
	if (isList && isIndex(key)) {
		const list: unknown[] = Array.isArray(node) ? node : [];
		if (Number(key) > list.length) {
			throw usageError(`"${parentKey ?? ''}" is a list of ${list.length}. Use an index from 0 to ${list.length}.`);
		}
		return list.toSpliced(Number(key), 1, ...(child === undefined ? [] : [child]));
	}
	return Object.fromEntries(Object.entries({...asRecord(node), [key]: child}).filter(([, item]) => item !== undefined));
}

export const applyEdits = (tree: Json, edits: readonly Edit[]): Json =>
	edits.reduce((result, {path, value}) => asRecord(put(result, path, value)), tree);

/** The edits that turn one value into another. Lists are replaced whole. */
export function editsBetween(before: unknown, after: unknown, path: ConfigPath = []): Edit[] {
	if (isDeepStrictEqual(before, after)) return [];
	if (!isRecord(after) || !(isRecord(before) || (before === undefined && path.length === 1)))
		return [{path, value: after}];
	const keys = unique([...Object.keys(asRecord(before)), ...Object.keys(after)]);
	return keys.flatMap(key => editsBetween(childOf(before, key), childOf(after, key), [...path, key]));
}

/** A typed value: JSON5, or else the text itself. */
export function parseValue(text: string): unknown {
	try {
		return JSON5.parse(text);
	} catch {
		return text;
	}
}

const nestsWithin = (value: unknown, levels: number): boolean =>
	typeof value !== 'object' ||
	value === null ||
	(levels > 0 && Object.values(value).every(item => nestsWithin(item, levels - 1)));

const bracketed = String.raw`\[\s*(?:(\d+)|"([^"]+)"|'([^']+)')\s*]`;
const bare = String.raw`([^\s.[\]="']+)`;
const assignmentPattern = new RegExp(
	String.raw`^\s*(?<path>(?:${bare}|${bracketed})(?:\.${bare}|\.?${bracketed})*)\s*=(?<value>.*)$`,
	's',
);
const segmentPattern = new RegExp(`${bracketed}|${bare}`, 'g');

/** Reads `PATH=VALUE`. The path is dotted, and may use `[0]` for a list index or `["a.b"]` for any other key. */
export function parseAssignment(assignment: string): Edit {
	const {path: pathText, value: valueText} = assignmentPattern.exec(assignment)?.groups ?? {};
	if (pathText === undefined || valueText === undefined) {
		throw usageError(
			`A what-if is PATH=VALUE, such as session.dmScope=per-peer or bindings[0].agentId=ops. Got "${assignment}".`,
		);
	}
	const path = [...pathText.matchAll(segmentPattern)].map(([, ...forms]) => forms.find(Boolean) ?? '');
	const value = parseValue(valueText.trim());
	if (!nestsWithin(value, deepestNesting - path.length) || path.length > deepestNesting) {
		throw usageError(`A what-if may nest at most ${deepestNesting} levels.`);
	}
	return {path, value};
}

export const dotted = (path: ConfigPath): string => path.join('.');

/** The edits as JSON5 to merge into `openclaw.json`. A list replaces the old one; a removal is a comment. */
export function fragmentOf(edits: readonly Edit[]): string {
	const removals = edits.filter(edit => edit.value === undefined);
	const notes = removals.map(({path}) => `// remove ${JSON5.stringify(dotted(path), {quote: '"'})}`);
	const settings = applyEdits(
		{},
		edits.filter(edit => edit.value !== undefined),
	);
	return escapeInvisible([...notes, JSON5.stringify(settings, {space: 2, quote: '"'})].join('\n'));
}
