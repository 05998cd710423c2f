import {
	compareVersions,
	isVersion,
	newestRules,
	oldestRules,
	releaseTable,
	rulesFor,
	type Rules,
} from '../../model/releases.js';
import type {AgentStore} from '../sessions/agent-store.js';
import type {InstallFacts} from '../shared/install-facts.js';

export type Release = {
	readonly version: string;
	readonly rules: Rules;
	readonly source: 'flag' | 'store' | 'assumed';
	/** Set when the rules in use are not known to be this release's own. */
	readonly note?: string;
};

function named(version: string, source: Release['source']): Release {
	const rules = rulesFor(version);
	if (rules.knowsSessionKeys) return {version, rules, source};
	const side = compareVersions(version, rules.version) > 0 ? 'newer' : 'older';
	return {
		version,
		rules,
		source,
		note: `${version} is ${side} than any release clawloupe knows; using the rules of ${rules.version}.`,
	};
}

const assumed = (rules: Rules, why: string): Release => ({
	version: rules.version,
	rules: {...rules, isExact: false},
	source: 'assumed',
	note: `${why}; assuming ${rules.version}. Pass --release if that is wrong.`,
});

/** The schema cannot tell every release apart, but an `archiveReason` shows that the cap archives. */
function fromSchema(schema: number, stores: readonly AgentStore[]): Rules {
	const fitting = releaseTable.filter(rules => rules.agentSchema !== undefined && rules.agentSchema <= schema);
	const candidates = fitting.filter(rules => rules.agentSchema === fitting.at(-1)?.agentSchema);
	const archives = stores.some(store => [...store.table.rows.latest.values()].some(row => row.archiveReason));
	return candidates.find(rules => !archives || rules.capArchives) ?? newestRules;
}

/**
 * The release that the directory belongs to. Only the start-up row is rewritten by every start, and the others go stale.
 * But a later release's doctor, or a start of it that is refused, migrates the directory and leaves that row as it was.
 */
export function detectRelease(
	flag: string | undefined,
	shared: InstallFacts,
	stores: readonly AgentStore[],
	touchedBy?: string,
): Release {
	if (flag) return named(flag, 'flag');
	const {startedBy = '', isMigratedSince} = shared;
	if (isVersion(startedBy) && !isMigratedSince) return named(startedBy, 'store');
	const databases = stores.flatMap(store => store.version() ?? []);
	const hasJson = stores.some(store => store.backend?.format === 'json');
	const hints = [
		...databases.map(database => database.appVersion),
		shared.createdBy,
		startedBy,
		hasJson || isMigratedSince ? touchedBy : undefined,
	];
	const newest = hints
		.filter((hint): hint is string => isVersion(hint ?? ''))
		.sort(compareVersions)
		.at(-1);
	if (newest) return named(newest, 'store');
	if (databases[0]) return assumed(fromSchema(databases[0].schema, stores), 'The store does not name its release');
	if (hasJson) return assumed(oldestRules, 'This JSON store does not name its release');
	return {version: newestRules.version, rules: newestRules, source: 'assumed'};
}
