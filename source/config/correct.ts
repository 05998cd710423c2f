import {distance} from 'fastest-levenshtein';
import {asList, asRecord, asText, fold} from '../util/values.js';
import type {Issue} from './checks.js';
import {isFromNewer, reviseConfig, type Config} from './config.js';
import {dotted, editsBetween, valueAt, type Edit} from './edits.js';
import {migrationEdits} from './migrate.js';
import {moveEdits} from './misplaced.js';
import {isUnmarked, looseRoster, rosterCorrection} from './roster-migration.js';

export type Correction = {
	readonly edits: readonly Edit[];
	/** Issues that need a decision from the operator. */
	readonly remaining: readonly Issue[];
};

type Mender = (issue: Issue, value: unknown, config: Config) => Edit[] | undefined;

const mostRounds = 50;
const sorted = (text: string) => text.split('').sort().join('');
const letters = (text: string) => text.toLowerCase().replaceAll(/[^a-z\d]/g, '');

/** The one choice that the text is a slip of. With two as near, the operator has to decide. */
function lookalike(text: string, allowed: readonly string[] = []): string | undefined {
	const typed = letters(text);
	const mostSlips = typed.length < 4 ? 0 : typed.length < 6 ? 1 : 2;
	// Swapped letters are one slip, although they are two edits.
	const slipsTo = (choice: string) =>
		Math.min(distance(typed, letters(choice)), sorted(typed) === sorted(letters(choice)) ? 1 : Infinity);
	const [nearest, next] = allowed
		// `agent2` is another agent than `agent1`, and no slip.
		.filter(choice => choice.replaceAll(/\D/g, '') === text.replaceAll(/\D/g, ''))
		.map(choice => ({choice, slips: slipsTo(choice)}))
		.filter(({slips}) => slips <= mostSlips)
		.sort((a, b) => a.slips - b.slips);
	return nearest && nearest.slips !== next?.slips ? nearest.choice : undefined;
}

/** Only these blocks are copied into a fragment. The others may hold tokens. */
const isShowable = (path: readonly string[]) =>
	path[0] === 'session' || path[0] === 'bindings' || dotted(path) === 'cron.sessionRetention';

const linksAsMap: Mender = ({path}, value) => {
	if (dotted(path) !== 'session.identityLinks' || !Array.isArray(value)) return undefined;
	const people = value.map((item, index) => {
		const {name, id, canonical, identities, aliases, ids} = asRecord(item);
		const members = Array.isArray(item) ? item : asList(identities ?? aliases ?? ids);
		return [asText(name ?? canonical ?? id) ?? `person-${index + 1}`, members] as const;
	});
	return [{path, value: Object.fromEntries(people)}];
};

const resetsOff: Mender = ({path, allowed}, value) => {
	if (!allowed?.includes('daily') || ![false, 'off', 'none', 'never', 'disabled'].includes(value as string))
		return undefined;
	if (allowed.includes('none')) return [{path, value: 'none'}];
	return [{path, value: 'idle'}, {path: [...path.slice(0, -1), 'idleMinutes']}];
};

const wrongBlock: Mender = (issue, _value, {written, rules}) => moveEdits(issue, written, rules);

const unknownKey: Mender = ({path, unknownKey: key, allowed, misplaced}, value) => {
	if (misplaced) return undefined;
	const meant = lookalike(key ?? '', allowed);
	if (key === undefined || !isShowable([...path, meant ?? key])) return undefined;
	// Dropping a condition would widen a binding or a send rule to everything that the rest of it fits.
	if (!meant && (path.includes('match') || path[0] === 'bindings' || path[1] === 'sendPolicy')) return undefined;
	const moved = meant ? [{path: [...path, meant], value: valueAt(value, [meant]) ?? valueAt(value, [key])}] : [];
	return [...moved, {path: [...path, key]}];
};

function respelt(value: unknown, {allowed, message}: Issue): unknown {
	if (message.startsWith('must be text') && Number.isSafeInteger(value)) return String(value);
	if (typeof value !== 'string') return undefined;
	if (message === 'must be a list') return [value];
	if (message.startsWith('must be a whole number') && /^\d+$/.test(value)) return Number(value);
	const weeks = /^(\d+)\s*w(eeks?)?$/.exec(fold(value));
	if (message.startsWith('must be a duration') && weeks) return `${Number(weeks[1]) * 7}d`;
	return lookalike(value === 'dm' ? 'direct' : value, allowed);
}

const wrongSpelling: Mender = (issue, value) => {
	if (!isShowable(issue.path)) return undefined;
	const meant = respelt(value, issue);
	return value === null || meant !== undefined ? [{path: issue.path, value: meant}] : undefined;
};

const roster: Mender = ({path}, _value, {written, rules}) => {
	const agents = asRecord(written.agents);
	const shape = Array.isArray(agents.list) ? 'list' : 'entries';
	const marked = Object.entries(agents[shape] ?? {}).filter(([, agent]) => asRecord(agent).default === true);
	const unmark = ([key]: [string, unknown]) => ({path: ['agents', shape, key, 'default']});
	if (dotted(path) === 'agents.entries' && marked.length > 1 && shape === 'entries') return marked.slice(1).map(unmark);
	if (dotted(path) !== 'agents.ownership') return undefined;
	return isUnmarked(written) ? rosterCorrection(written, rules) : [{path}];
};

/** A name that is near no agent is left to the operator: adding it would make a new, empty agent. */
const agentName: Mender = ({path, message}, value, {written}) => {
	if (!message.startsWith('names an agent') || typeof value !== 'string') return undefined;
	const ids = looseRoster(written).map(agent => agent.id);
	const meant = lookalike(value, ids.length > 0 ? ids : ['main']);
	return meant ? [{path, value: meant}] : undefined;
};

const menders = [linksAsMap, resetsOff, wrongBlock, unknownKey, wrongSpelling, roster, agentName];

function nextEdits(config: Config): Edit[] | undefined {
	// Start-up keeps what it can of a retired key, even outside the config. Deleting it by hand would lose that.
	for (const issue of config.issues.filter(({retired, variable}) => !retired && !variable)) {
		for (const mend of menders) {
			const edits = mend(issue, valueAt(config.written, issue.path), config);
			if (edits) return edits;
		}
	}
	return undefined;
}

/** The changes that make an invalid config say what its author most likely meant. */
export function correctionOf(config: Config): Correction {
	// What an older release does not know in a newer one's config is no mistake, and deleting it would lose settings.
	if (config.source.error ?? isFromNewer(config.loaded, config.rules)) return {edits: [], remaining: config.issues};
	let corrected = reviseConfig(config, migrationEdits(config.written, config.rules));
	for (let round = 0; round < mostRounds; round++) {
		const edits = nextEdits(corrected);
		if (!edits) break;
		corrected = reviseConfig(corrected, edits);
	}
	return {edits: editsBetween(config.written, corrected.written), remaining: corrected.issues};
}
