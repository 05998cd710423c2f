import type {Command} from './command.js';
import type {CommandFlag} from './flags.js';

export type Listing = {
	readonly usage: string;
	readonly summary: string;
	readonly takes?: 'key' | 'words';
	readonly flags?: readonly CommandFlag[];
	/** `private`: its output names no path. `config`: it does not rest on the stores. */
	readonly scope?: 'private' | 'config';
	/** Loaded on use, so that a command pays only for its own code. */
	readonly load: () => Promise<{run: Command}>;
};

const sessionAction = (name: string, summary: string): Listing => ({
	usage: `${name} KEY [--yes]`,
	summary,
	takes: 'key',
	flags: ['yes'],
	load: async () => import('./session-action.js'),
});

export const catalog: Readonly<Record<string, Listing>> = {
	sessions: {
		usage: 'sessions [FILTER…] [--active MINUTES]',
		summary: 'List sessions, newest first',
		takes: 'words',
		flags: ['active'],
		load: async () => import('./sessions.js'),
	},
	show: {usage: 'show KEY', summary: 'One session in full', takes: 'key', load: async () => import('./show.js')},
	timeline: {
		usage: 'timeline KEY [--content] [--limit N]',
		summary: 'Its turns, resets, compactions and signals in order',
		takes: 'key',
		flags: ['content', 'limit'],
		load: async () => import('./timeline.js'),
	},
	config: {
		usage: 'config',
		summary: 'The verdict on the config, and its session block',
		scope: 'config',
		load: async () => import('./config.js'),
	},
	events: {
		usage: 'events [--key KEY] [--limit N] [--follow]',
		summary: 'The signal log, or new events as JSON lines',
		flags: ['key', 'limit', 'follow'],
		load: async () => import('./events.js'),
	},
	changes: {
		usage: 'changes KEY --since N',
		summary: 'What session_status would answer',
		takes: 'key',
		flags: ['since'],
		load: async () => import('./changes.js'),
	},
	watchers: {
		usage: 'watchers',
		summary: 'Every watcher cursor, and what it is owed',
		load: async () => import('./watchers.js'),
	},
	route: {
		usage:
			'route --channel C --peer KIND:ID [--account A] [--parent-peer KIND:ID]\n        [--guild G] [--team T] [--role R]… [--thread ID]\n  route --cron JOB | --hook ID',
		summary: 'Where a message goes, and why',
		flags: ['channel', 'account', 'peer', 'parentPeer', 'guild', 'team', 'role', 'thread', 'cron', 'hook'],
		load: async () => import('./route.js'),
	},
	simulate: {
		usage: 'simulate [--dm-scope S] [--group-scope S] [--with-config FILE]',
		summary: 'What a config change does to the real conversations',
		flags: ['dmScope', 'groupScope', 'withConfig'],
		load: async () => import('./simulate.js'),
	},
	cleanup: {
		usage: 'cleanup [--fix-dm-scope] [--fix-missing] [--active-key KEY] [--enforce [--yes]]',
		summary: 'What cleanup would do to every row; --enforce does it',
		flags: ['fixDmScope', 'fixMissing', 'activeKey', 'enforce', 'yes'],
		load: async () => import('./cleanup.js'),
	},
	reset: sessionAction('reset', 'Start a session afresh'),
	pin: sessionAction('pin', 'Protect a session from cleanup'),
	unpin: sessionAction('unpin', 'Take that protection away'),
	archive: sessionAction('archive', 'Archive a session'),
	check: {
		usage: 'check',
		summary: 'Diagnose the install; exit 1 at warning or above',
		load: async () => import('./check.js'),
	},
	report: {
		usage: 'report',
		summary: 'Markdown that is safe to paste into a public bug report',
		scope: 'private',
		load: async () => import('./report.js'),
	},
};
