import type {Rules} from '../model/releases.js';
import {asList, asRecord, own, type Json} from '../util/values.js';
import {anything, block, flag, listOf, oneOf, satisfies, text, type Check, type Issue} from './checks.js';
import {hasOutline, readOutline} from './outline-files.js';
import {isForgiven, unlistedIssues} from './retired.js';

/**
 * The keys and types that one exact release accepts, written by `npm run outline`. A string is a type, `=a|b` a choice
 * and `?` anything; a list holds its item; in an object `*` stands for every other key.
 */
const outlineOf = (rules: Rules) => (hasOutline(rules) ? readOutline(rules.version) : undefined);

const types: Record<string, Check> = {string: text, boolean: flag, number: satisfies('a number', Number.isFinite)};

/** A variable may be set in the gateway's own environment, where it cannot be seen from here. */
const unlessVariable =
	(check: Check): Check =>
	(value, path) =>
		typeof value === 'string' && value.includes('${') ? [] : check(value, path);

/** Built as it is walked, since a config uses few of its outline's thousands of keys. */
const checkOf =
	(outline: unknown): Check =>
	(value, path) => {
		if (Array.isArray(outline)) return listOf(checkOf(outline[0]))(value, path);
		if (typeof outline === 'string') {
			const check = outline.startsWith('=') ? unlessVariable(oneOf(outline.slice(1).split('|'))) : own(types, outline);
			return (check ?? anything)(value, path);
		}
		const {'*': others, ...fields} = asRecord(outline);
		const checks = Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, checkOf(field)]));
		return block(checks, {others: others === undefined ? undefined : checkOf(others)})(value, path);
	};

/** Later releases turn `agents.list` into `agents.entries` before they validate. */
export function withRosterConverted(config: Json, rules: Rules): Json {
	const {list, ...agents} = asRecord(config.agents);
	if (rules.roster === 'list' || !Array.isArray(list) || agents.entries) return config;
	const entries = asList(list)
		.map(asRecord)
		.map(({id, ...agent}) => [String(id), agent] as const);
	return {...config, agents: {...agents, entries: Object.fromEntries(entries)}};
}

/** Unknown keys and wrong types anywhere in the config. A release with no outline of its own gets no such verdict. */
export function outlineIssues(config: Json, rules: Rules): Issue[] {
	const outline = outlineOf(rules);
	if (!outline) return [];
	const issues = checkOf(outline)(withRosterConverted(config, rules), []);
	return [...issues.filter(issue => !isForgiven(issue, rules)), ...unlistedIssues(config, rules)];
}
