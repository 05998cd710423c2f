import type {Rules} from '../model/releases.js';
import type {ConfigPath} from '../model/settings.js';
import {asRecord, isRecord, own, type Json} from '../util/values.js';
import {placeOf, type Issue} from './checks.js';
import {valueAt} from './edits.js';
import {hasOutline, outlinedReleases, readOutline} from './outline-files.js';

/** What one release does with a key that its schema rejects. Written by `npm run outline`. */
type Entry = {
	/** The loader drops or converts it before it validates. */
	readonly forgiven?: boolean;
	/** The key itself is current, and only some of its values are retired. */
	readonly isValue?: boolean;
	/** The outline cannot flag it, because it lies in a channel or in a block that takes any key. */
	readonly isUnlisted?: boolean;
	/**
	 * The values that start-up was seen to migrate: kinds and `=choices` joined by `|`, `?` for any, a list or a block.
	 * In a block, the empty key holds the scalars that may stand in its place.
	 */
	readonly takes?: unknown;
	/** The block that start-up writes the value to. */
	readonly to?: string;
};

/** By dotted path, in which `*` is any key or index. */
type Table = Readonly<Record<string, Entry>>;

const tableFor = (version: string) => readOutline(`${version}.retired`) as Table;

const tableOf = (rules: Rules) => (hasOutline(rules) ? tableFor(rules.version) : undefined);

function entryAt(table: Table | undefined, place: ConfigPath): Entry | undefined {
	const fits = (pattern: string[]) =>
		pattern.length === place.length && pattern.every((key, index) => key === '*' || key === place[index]);
	return own(table, place.join('.')) ?? Object.entries(table ?? {}).find(([name]) => fits(name.split('.')))?.[1];
}

type Fit = 'yes' | 'maybe' | 'no';

const worst = (fits: readonly Fit[]): Fit => (fits.includes('no') ? 'no' : fits.includes('maybe') ? 'maybe' : 'yes');

/** A value of a kind that was never seen to migrate may still do so. A key that no migration names does not. */
function fitOf(shape: unknown, value: unknown): Fit {
	if (shape === '?') return 'yes';
	if (shape === undefined) return 'no';
	if (typeof shape === 'string') {
		const kinds =
			typeof value === 'string' ? ['string', `=${value}`] : [typeof value === 'boolean' ? `${value}` : typeof value];
		return shape.split('|').some(kind => kinds.includes(kind)) ? 'yes' : 'maybe';
	}
	if (Array.isArray(shape)) return Array.isArray(value) ? worst(value.map(item => fitOf(shape[0], item))) : 'maybe';
	const fields = asRecord(shape);
	if (!isRecord(value)) return fitOf(fields[''] ?? '', value);
	return worst(Object.entries(value).map(([key, item]) => fitOf(own(fields, key) ?? fields['*'], item)));
}

export const isForgiven = (issue: Issue, rules: Rules): boolean =>
	issue.unknownKey !== undefined && entryAt(tableOf(rules), placeOf(issue))?.forgiven === true;

/** Whether start-up mends the issue. A release with no table of its own may do what any other does. */
export function retirementOf(issue: Issue, config: Json, rules: Rules): Issue['retired'] {
	if (rules.oldSpellings) return undefined;
	const place = placeOf(issue);
	const ownTable = tableOf(rules);
	for (const table of ownTable ? [ownTable] : outlinedReleases.map(tableFor)) {
		const entry = entryAt(table, place);
		if (!entry || (entry.isValue === true) !== (issue.unknownKey === undefined)) continue;
		const fit = fitOf(entry.takes, valueAt(config, place));
		if (fit === 'yes' || (fit === 'maybe' && !entry.isValue))
			return {isCertain: fit === 'yes' && table === ownTable, movesTo: entry.to};
	}
	return undefined;
}

function placesOf(node: unknown, [key, ...rest]: readonly string[]): ConfigPath[] {
	if (key === undefined) return [[]];
	const names = typeof node === 'object' && node !== null ? Object.keys(node) : [];
	return names
		.filter(name => key === '*' || key === name)
		.flatMap(name => placesOf(valueAt(node, [name]), rest).map(place => [name, ...place]));
}

/** The retired spellings that no outline covers. */
export function unlistedIssues(config: Json, rules: Rules): Issue[] {
	return Object.entries(tableOf(rules) ?? {})
		.filter(([, entry]) => entry.isUnlisted)
		.flatMap(([name, {isValue, takes}]) =>
			placesOf(config, name.split('.')).flatMap((path): Issue[] => {
				const unknownKey = path.at(-1) ?? '';
				if (!isValue) return [{path: path.slice(0, -1), unknownKey, message: `has the unknown key "${unknownKey}"`}];
				return fitOf(takes, valueAt(config, path)) === 'yes'
					? [{path, message: 'has a form that is no longer accepted'}]
					: [];
			}),
		);
}
