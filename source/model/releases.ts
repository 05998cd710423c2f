import {gibibyte} from '../util/units.js';

/** Everything that differs between OpenClaw releases. */
export type Rules = {
	/** The release this row describes. It holds until the next row. */
	readonly version: string;
	readonly store: 'json' | 'sqlite';
	readonly agentSchema: number | undefined;
	/** The highest version that the shared database's schema can have. */
	readonly sharedSchema: number;
	readonly signalLog: boolean;
	readonly cursorStorePath: boolean;

	/** False for a release that only borrows this row, so that its config keys may differ from the row's. */
	readonly isExact: boolean;
	/** False for a release outside the table, whose config may hold keys that clawloupe has never met. */
	readonly knowsSessionKeys: boolean;
	readonly extraSessionKeys: readonly string[];
	readonly extraMaintenanceKeys: readonly string[];
	/** Accepts `dm`, `session.idleMinutes`, zero durations and bare `env` variables; lacks `none` and `false` limits. */
	readonly oldSpellings: boolean;
	/** A start gives up when the only retired spellings are in a channel's own settings. */
	readonly startTripsOnChannels: boolean;
	/** A start imports the stores of 2026.7 by itself. Otherwise it stops until the doctor has. */
	readonly startImportsJson: boolean;
	readonly roster: 'list' | 'entries';
	/** Start-up marks a roster of several agents as `explicit`, and `systemAgent` owns unbound messages. */
	readonly systemAgentOwns: boolean;
	/** `broadcast` takes `<channel>:<peer>`, and not only the bare ids of WhatsApp and Feishu. */
	readonly broadcastsOnAnyChannel: boolean;
	/** What releases a run-time binding, when sent in its chat. */
	readonly unbindCommand: string;
	/** What keeps `/model` to the one session. Without it, an owner's command can rewrite the config. */
	readonly modelCommandFlag: string;
	readonly remembersAcrossConversations: boolean;
	/** Which other sessions the agent's session tools can read, unless the config says. */
	readonly defaultToolVisibility: 'tree' | 'all';

	readonly defaultResetMode: 'daily' | 'none';
	readonly resetKeepsSessionId: boolean;
	/** `modelSelectionLocked` keeps a session fresh, and `updatedAt: 0` is a pending reset. */
	readonly resetMarkers: boolean;
	readonly claudeCliIdOwns: boolean;
	readonly exactPreviousBoundary: boolean;

	readonly defaultMaxEntries: number;
	readonly defaultDiskBudget: number | undefined;
	/** Main, archived, model-locked and recent rows are protected, probes are synthetic, and dashboards age out. */
	readonly protectsPrimary: boolean;
	readonly pinProtects: 'never' | 'any' | 'roots' | 'roots-and-children-of-main';
	/** DM keys, external delivery and running rows are protected, in the dashboard pass too. */
	readonly protectsConversations: boolean;
	/** The cap archives durable rows, orders by activity and leaves archived rows uncounted. */
	readonly capArchives: boolean;
	readonly ageArchives: boolean;
	readonly maintenanceTimer: boolean;
	readonly coldStorage: boolean;

	readonly resetTakesSessionId: boolean;
	readonly patchTakesGuards: boolean;
	readonly patchesMany: boolean;
	/** `sessions.abort` goes on to the children of the run that it stops. */
	readonly abortCascades: boolean;
	/** Otherwise a delete leaves a worktree that holds changes or commits of its own. */
	readonly deleteForcesWorktree: boolean;
	readonly pinsSubagents: boolean;
	readonly storeFlagTakesAgent: boolean;
	readonly doctorCompacts: boolean;

	/** Telegram's message cache holds commands too. */
	readonly cachesCommands: boolean;
	readonly pairingIn: 'files' | 'tables';
	readonly listsDeadLetters: boolean;

	readonly listsActiveOnly: boolean;
	readonly incognito: 'none' | 'listed' | 'unlisted';
	/** `config.get` can go on answering about the last valid file. */
	readonly cachesValidConfig: boolean;
};

const words = (text: string) => text.split(/\s+/);

const first: Rules = {
	version: '2026.7.35',
	store: 'json',
	agentSchema: undefined,
	sharedSchema: 1,
	signalLog: false,
	cursorStorePath: false,
	isExact: true,
	knowsSessionKeys: true,
	extraSessionKeys: words('idleMinutes typingMode typingIntervalSeconds writeLock agentToAgent'),
	extraMaintenanceKeys: words('pruneDays rotateBytes'),
	oldSpellings: true,
	startTripsOnChannels: false,
	startImportsJson: false,
	roster: 'list',
	systemAgentOwns: false,
	broadcastsOnAnyChannel: false,
	unbindCommand: '/unfocus',
	modelCommandFlag: '',
	remembersAcrossConversations: false,
	defaultToolVisibility: 'tree',
	defaultResetMode: 'daily',
	resetKeepsSessionId: false,
	resetMarkers: false,
	claudeCliIdOwns: true,
	exactPreviousBoundary: false,
	defaultMaxEntries: 500,
	defaultDiskBudget: undefined,
	protectsPrimary: false,
	pinProtects: 'never',
	protectsConversations: false,
	capArchives: false,
	ageArchives: false,
	maintenanceTimer: false,
	coldStorage: false,
	resetTakesSessionId: false,
	patchTakesGuards: false,
	patchesMany: false,
	abortCascades: false,
	deleteForcesWorktree: false,
	pinsSubagents: true,
	storeFlagTakesAgent: false,
	doctorCompacts: false,
	cachesCommands: false,
	listsDeadLetters: false,
	pairingIn: 'files',
	listsActiveOnly: false,
	incognito: 'none',
	cachesValidConfig: false,
};

/** Each row says what changed since the one above. Supporting a release is a new row. */
const changes: ReadonlyArray<Partial<Rules> & {version: string}> = [
	{
		version: '2026.8.1',
		store: 'sqlite',
		agentSchema: 19,
		sharedSchema: 15,
		signalLog: true,
		extraSessionKeys: words('groupScope sharing'),
		extraMaintenanceKeys: words('archiveDashboardAfter preserveRecent'),
		oldSpellings: false,
		roster: 'entries',
		modelCommandFlag: ' -s',
		remembersAcrossConversations: true,
		defaultResetMode: 'none',
		resetKeepsSessionId: true,
		resetMarkers: true,
		defaultDiskBudget: 10 * gibibyte,
		protectsPrimary: true,
		pinProtects: 'any',
		patchTakesGuards: true,
		patchesMany: true,
		abortCascades: true,
		deleteForcesWorktree: true,
		storeFlagTakesAgent: true,
		doctorCompacts: true,
		listsDeadLetters: true,
		pairingIn: 'tables',
		incognito: 'listed',
		cachesValidConfig: true,
	},
	{
		// The two keys arrived somewhere between here and 2026.9.6. Accepting them early raises no false alarm.
		version: '2026.8.2',
		extraSessionKeys: words('groupScope sharing notifyOnCreate'),
		extraMaintenanceKeys: words('archiveDashboardAfter preserveRecent coldStorage'),
		// Listing them ended somewhere in that span too, and watching for them works on both sides of it.
		incognito: 'unlisted',
	},
	{version: '2026.9.2', capArchives: true},
	{
		version: '2026.9.3',
		sharedSchema: 17,
		defaultMaxEntries: 5000,
		ageArchives: true,
		pinProtects: 'roots',
		protectsConversations: true,
	},
	{
		version: '2026.9.5',
		agentSchema: 21,
		sharedSchema: 18,
		pinProtects: 'roots-and-children-of-main',
		maintenanceTimer: true,
		coldStorage: true,
	},
	{
		version: '2026.9.6',
		agentSchema: 23,
		cursorStorePath: true,
		startTripsOnChannels: true,
		startImportsJson: true,
		systemAgentOwns: true,
		broadcastsOnAnyChannel: true,
		unbindCommand: '/session unbind',
		defaultToolVisibility: 'all',
		claudeCliIdOwns: false,
		exactPreviousBoundary: true,
		resetTakesSessionId: true,
		pinsSubagents: false,
		cachesCommands: true,
		listsActiveOnly: true,
		cachesValidConfig: false,
	},
];

export const releaseTable: readonly Rules[] = changes.reduce<Rules[]>(
	(rows, change) => [...rows, {...(rows.at(-1) ?? first), ...change}],
	[first],
);

export const oldestRules = first;
export const newestRules = releaseTable.at(-1) ?? first;

export const isVersion = (text: string): boolean => /^\d{4}\.\d+\.\d+([-+.][\w.-]+)?$/.test(text);

export function compareVersions(left: string, right: string): number {
	const [a = [], b = []] = [left, right].map(version => version.split(/\D/, 3).map(Number));
	return [0, 1, 2].map(part => (a[part] ?? 0) - (b[part] ?? 0)).find(Boolean) ?? 0;
}

/** The rules of a release. One outside the table gets the nearest row, and no verdict on config keys it may have added. */
export function rulesFor(version: string): Rules {
	const row = releaseTable.findLast(rules => compareVersions(rules.version, version) <= 0) ?? first;
	const outside = compareVersions(version, first.version) < 0 || compareVersions(version, newestRules.version) > 0;
	return version === row.version ? row : {...row, isExact: false, knowsSessionKeys: !outside};
}
