import {sessionActions} from '../actions/session/index.js';
import type {CommandFlag} from '../cli/flags.js';
import type {Topic} from '../model/connection.js';
import {filterHelp} from '../wording/filters.js';
import {runChanges} from './changes.js';
import {runCheck} from './check.js';
import {runCleanup} from './cleanup.js';
import type {Command} from './command.js';
import {runConfig} from './config.js';
import {runConnect, runDisconnect} from './device.js';
import {runEvents} from './events.js';
import {runMessages} from './messages.js';
import {runReport} from './report.js';
import {runRoute} from './route.js';
import {runRuns} from './runs.js';
import {runSearch} from './search.js';
import {sessionActionCommand} from './session-action.js';
import {runSessions} from './sessions.js';
import {runShow} from './show.js';
import {runSimulate} from './simulate.js';
import {runStatus} from './status.js';
import {runTimeline} from './timeline.js';
import {runWatchers} from './watchers.js';
import {runWhy} from './why.js';

export type Listing = {
	readonly usage: string;
	readonly summary: string;
	readonly takes?: 'some-words' | 'words';
	readonly filters?: readonly string[];
	readonly flags?: readonly CommandFlag[];
	/** `private`: its output names no path. `config` and `gateway`: it rests on that, and not on the stores. */
	readonly scope?: 'private' | 'config' | 'gateway';
	/** What it asks a paired gateway. */
	readonly asks?: readonly Topic[];
	/** Unset for `profiles`, which is about no one directory. */
	readonly run?: Command;
};

const actionListings = [...sessionActions].map(([name, {summary}]): [string, Listing] => [
	name,
	{usage: `${name} KEY… [--yes]`, summary, takes: 'some-words', flags: ['yes'], run: sessionActionCommand(name)},
]);

export const catalog: Readonly<Record<string, Listing>> = {
	sessions: {
		usage: 'sessions [FILTER…] [--sort ORDER] [--active MINUTES]',
		summary: 'List sessions, newest first',
		takes: 'words',
		flags: ['sort', 'active'],
		filters: filterHelp.sessions,
		run: runSessions,
	},
	messages: {
		usage: 'messages [FILTER…] [--since TIME] [--content] [--follow]',
		summary: 'What became of each message that arrived',
		takes: 'words',
		flags: ['since', 'content', 'follow'],
		filters: filterHelp.messages,
		run: runMessages,
	},
	why: {
		usage: 'why WHO [--at TIME] [--content]',
		summary: 'Why a message from a name, an id or a key got no reply',
		takes: 'words',
		flags: ['at', 'content'],
		asks: ['channels', 'config'],
		run: runWhy,
	},
	search: {
		usage: 'search TEXT [--content] [--limit N]',
		summary: 'The turns that hold every word, in any transcript',
		takes: 'some-words',
		flags: ['content', 'limit'],
		run: runSearch,
	},
	runs: {
		usage: 'runs [FILTER…]',
		summary: 'What is running or has failed: sessions, their children and cron jobs',
		takes: 'words',
		filters: filterHelp.runs,
		asks: ['runs'],
		run: runRuns,
	},
	show: {usage: 'show SESSION', summary: 'One session in full', takes: 'some-words', run: runShow},
	timeline: {
		usage: 'timeline SESSION [--content] [--limit N]',
		summary: 'Its turns, resets, compactions and signals in order',
		takes: 'some-words',
		flags: ['content', 'limit'],
		run: runTimeline,
	},
	config: {
		usage: 'config',
		summary: 'The verdict on the config, and its session block',
		scope: 'config',
		asks: ['config'],
		run: runConfig,
	},
	events: {
		usage: 'events [--key SESSION] [--limit N] [--follow]',
		summary: 'The signal log, or new events as JSON lines',
		flags: ['key', 'limit', 'follow'],
		run: runEvents,
	},
	changes: {
		usage: 'changes SESSION --since N',
		summary: 'What session_status would answer',
		takes: 'some-words',
		flags: ['since'],
		run: runChanges,
	},
	watchers: {usage: 'watchers', summary: 'Every watcher cursor, and what it is owed', run: runWatchers},
	route: {
		usage:
			'route --channel C --peer KIND:ID [--account A] [--parent-peer KIND:ID]\n        [--guild G] [--team T] [--role R]… [--thread ID] [--sender ID] [--mentioned]\n  route --cron JOB | --hook ID',
		summary: 'Whether a message gets in, where it goes, and why',
		flags: [
			'channel',
			'account',
			'peer',
			'parentPeer',
			'guild',
			'team',
			'role',
			'thread',
			'sender',
			'mentioned',
			'cron',
			'hook',
		],
		asks: ['config'],
		run: runRoute,
	},
	simulate: {
		usage: 'simulate [--dm-scope S] [--group-scope S] [--with-config FILE]',
		summary: 'What a config change does to the real conversations',
		flags: ['dmScope', 'groupScope', 'withConfig'],
		asks: ['config'],
		run: runSimulate,
	},
	cleanup: {
		usage: 'cleanup [--sizes] [--fix-dm-scope] [--fix-missing] [--active-key KEY] [--enforce [--yes]]',
		summary: 'What cleanup would do to every row; --enforce does it',
		flags: ['sizes', 'fixDmScope', 'fixMissing', 'activeKey', 'enforce', 'yes'],
		asks: ['runs', 'config'],
		run: runCleanup,
	},
	...Object.fromEntries(actionListings),
	status: {
		usage: 'status [--follow [--incognito]]',
		summary: 'What the running gateway says: channels, runs, config and incognito sessions',
		flags: ['follow', 'incognito'],
		scope: 'gateway',
		asks: ['channels', 'runs', 'config', 'incognito'],
		run: runStatus,
	},
	connect: {
		usage: 'connect [--yes]',
		summary: 'Pair with the running gateway, as a device that may only read',
		flags: ['yes'],
		scope: 'gateway',
		run: runConnect,
	},
	disconnect: {usage: 'disconnect', summary: 'Undo the pairing', flags: ['yes'], scope: 'gateway', run: runDisconnect},
	profiles: {usage: 'profiles', summary: 'The profiles on this host, with release, state and findings'},
	check: {
		usage: 'check [--all-profiles]',
		summary: 'Diagnose the install; exit 1 at warning or above',
		flags: ['allProfiles'],
		asks: ['channels', 'runs', 'config'],
		run: runCheck,
	},
	report: {
		usage: 'report',
		summary: 'Markdown that is safe to paste into a public bug report',
		scope: 'private',
		run: runReport,
	},
};
