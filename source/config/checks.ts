import type {ConfigPath} from '../model/settings.js';
import {isRecord, own} from '../util/values.js';

export type Misplaced = {readonly from: ConfigPath; readonly to: ConfigPath};

/** A problem, placed as OpenClaw places it: an unknown key is reported at its parent. Messages never quote a value. */
export type Issue = {
	readonly path: ConfigPath;
	readonly message: string;
	readonly unknownKey?: string;
	readonly isOfBindingShape?: boolean;
	/** The keys or values that would have been accepted. */
	readonly allowed?: readonly string[];
	/** It lies in `session`, `bindings` or the roster. */
	readonly isCore?: boolean;
	/** Start-up mends it, or may, in a config that it is allowed to rewrite. */
	readonly retired?: {readonly isCertain: boolean; readonly movesTo?: string};
	/** The unset variable that causes it. The gateway's own environment may well set that. */
	readonly variable?: string;
	readonly misplaced?: readonly Misplaced[];
};

/** The path of the key or value at fault. */
export const placeOf = ({path, unknownKey}: Issue): ConfigPath =>
	unknownKey === undefined ? path : [...path, unknownKey];

export const isSameIssue = (a: Issue, b: Issue): boolean =>
	a.message === b.message && a.path.join('.') === b.path.join('.');

export type Check = (value: unknown, path: ConfigPath) => Issue[];

export const satisfies =
	(expected: string, test: (value: unknown) => boolean): Check =>
	(value, path) =>
		test(value) ? [] : [{path, message: `must be ${expected}`}];

export const anything: Check = () => [];
export const text = satisfies('text, in quotes', value => typeof value === 'string');
export const flag = satisfies('true or false', value => typeof value === 'boolean');
export const notNegative = satisfies('a number, 0 or more', value => Number.isFinite(value) && Number(value) >= 0);

export const wholeNumber = (low: number, high = Infinity): Check =>
	satisfies(
		high === Infinity ? `a whole number, ${low} or more` : `a whole number from ${low} to ${high}`,
		value => Number.isSafeInteger(value) && Number(value) >= low && Number(value) <= high,
	);

export const oneOf =
	(allowed: readonly string[]): Check =>
	(value, path) =>
		allowed.includes(value as string) ? [] : [{path, allowed, message: `must be one of: ${allowed.join(', ')}`}];

export const orExactly =
	(extras: readonly unknown[], check: Check): Check =>
	(value, path) =>
		extras.includes(value) ? [] : check(value, path);

export const listOf =
	(check: Check): Check =>
	(value, path) =>
		Array.isArray(value)
			? value.flatMap((item, index) => check(item, [...path, String(index)]))
			: [{path, message: 'must be a list'}];

export const mapOf =
	(check: Check, expected = 'an object'): Check =>
	(value, path) =>
		isRecord(value)
			? Object.entries(value).flatMap(([key, item]) => check(item, [...path, key]))
			: [{path, message: `must be ${expected}`}];

type BlockOptions = {readonly required?: readonly string[]; readonly others?: Check};

/** An object of known fields. Any other key is an issue, unless `others` checks it. */
export const block =
	(fields: Readonly<Record<string, Check>>, {required = [], others}: BlockOptions = {}): Check =>
	(value, path) => {
		if (!isRecord(value)) return [{path, message: 'must be an object'}];
		const known = Object.entries(fields).flatMap(([key, check]) => {
			if (value[key] !== undefined) return check(value[key], [...path, key]);
			return required.includes(key) ? [{path: [...path, key], message: 'is required'}] : [];
		});
		const unknown = Object.keys(value)
			.filter(key => !own(fields, key))
			.flatMap(
				key =>
					others?.(value[key], [...path, key]) ?? {
						path,
						unknownKey: key,
						allowed: Object.keys(fields),
						message: `has the unknown key "${key}"`,
					},
			);
		return [...known, ...unknown];
	};
