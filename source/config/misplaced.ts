import type {Rules} from '../model/releases.js';
import type {ConfigPath} from '../model/settings.js';
import {asRecord, isRecord, type Json} from '../util/values.js';
import {placeOf, type Issue, type Misplaced} from './checks.js';
import {applyEdits, dotted, valueAt, type Edit} from './edits.js';
import {looseRoster} from './roster-migration.js';
import {sessionCheck} from './session-schema.js';

const homes = [['session'], ['session', 'maintenance'], ['session', 'reset']];

/** Names that mean nothing else anywhere. Others, such as `mode` or `maxEntries`, need a parent and a value that fit. */
const isDistinctive = (key: string) =>
	/^((dm|group)Scope|identityLinks|reset(Triggers|By\w+|ArchiveRetention)|sendPolicy|prune(After|Days)|archiveDashboardAfter|preserveRecent|atHour)$/.test(
		key,
	);

const suggestsSessions = (parent: ConfigPath) =>
	['', 'agents', 'agents.defaults'].includes(dotted(parent)) ||
	/^(sessions?|maintenance|reset)$/i.test(parent.at(-1) ?? '');

const issuesWith = (path: ConfigPath, value: unknown, rules: Rules) =>
	sessionCheck({...rules, knowsSessionKeys: true})(applyEdits({}, [{path, value}]).session, ['session']);

function homeOf(from: ConfigPath, value: unknown, rules: Rules): ConfigPath | undefined {
	const key = from.at(-1) ?? '';
	// The settings in these blocks are placed one by one, so that they join those already there.
	if (key === 'maintenance' || key === 'reset') return undefined;
	if (key === 'sessionRetention') return ['cron', key];
	if (!isDistinctive(key) && !suggestsSessions(from.slice(0, -1))) return undefined;
	const home = homes
		.map(parent => [...parent, key])
		.find(path =>
			issuesWith(path, value, rules).every(
				issue => isDistinctive(key) && dotted(placeOf(issue)) !== (issue.unknownKey && dotted(path)),
			),
		);
	const isOfBinding = from[0] === 'bindings' && (key === 'dmScope' || key === 'groupScope');
	return home && isOfBinding ? [...from.slice(0, 2), 'session', key] : home;
}

function search(from: ConfigPath, value: unknown, rules: Rules): Misplaced[] {
	const to = homeOf(from, value, rules);
	if (to) return dotted(to) === dotted(from) ? [] : [{from, to}];
	return Object.entries(asRecord(value)).flatMap(([key, item]) => search([...from, key], item, rules));
}

/** The session settings at or below an unknown key, each with the place where it would count. */
export const misplacedIn = (issue: Issue, config: Json, rules: Rules): Misplaced[] =>
	issue.unknownKey === undefined ? [] : search(placeOf(issue), valueAt(config, placeOf(issue)), rules);

/** A setting meant for one agent, binding or kind of chat would come to hold for all. */
function widens({from, to}: Misplaced, written: Json): boolean {
	if (from[0] === 'bindings') return to[0] !== 'bindings';
	if (from[0] === 'agents' && from[1] === 'entries') return looseRoster(written).length > 1;
	// A fragment replaces a list whole, and the list may hold tokens.
	const isInList = from.some((_, index) => Array.isArray(valueAt(written, from.slice(0, index))));
	return isInList || (from[1]?.startsWith('resetBy') === true && from.length > 3);
}

/** Free text may be a token, and so may anything in a block that is not of the shape expected. */
function isShowable({to}: Misplaced, value: unknown, rules: Rules): boolean {
	if (['store', 'mainKey'].includes(to.at(-1) ?? '')) return false;
	const isAmount = typeof value === 'string' && /^(\d{1,6} ?[a-z]{0,7}|\$\{\w+})$/i.test(value);
	const place = to[0] === 'bindings' ? to.slice(2) : to;
	return isAmount || (to[0] === 'cron' ? value === false : issuesWith(place, value, rules).length === 0);
}

/** Moves the first setting that can be moved without a decision, and removes the blocks that this empties. */
export function moveEdits(issue: Issue, written: Json, rules: Rules): Edit[] | undefined {
	for (const misplaced of issue.misplaced ?? []) {
		const {from, to} = misplaced;
		const value = valueAt(written, from);
		const isFree = to.every((_, index) => {
			const there = valueAt(written, to.slice(0, index + 1));
			return there === undefined || (index < to.length - 1 && typeof there === 'object');
		});
		if (value === undefined || !isFree || widens(misplaced, written) || !isShowable(misplaced, value, rules)) continue;
		const holdsOnlyIt = (block: unknown) => isRecord(block) && Object.keys(block).length === 1;
		let emptied = from;
		while (emptied.length > placeOf(issue).length && holdsOnlyIt(valueAt(written, emptied.slice(0, -1))))
			emptied = emptied.slice(0, -1);
		return [{path: emptied}, {path: to, value}];
	}
	return undefined;
}
