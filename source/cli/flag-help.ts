import {sortOrders} from '../analysis/sort.js';
import {dmScopes} from '../model/settings.js';
import type {CommandFlag, SharedFlag} from './flags.js';

/** What a flag means, the name of its value, and the values to choose from. Help and completion both read this. */
export type FlagHelp = readonly [meaning: string, value?: string, choices?: readonly string[]];

export const sharedFlags: Record<SharedFlag, FlagHelp> = {
	stateDir: ['The state directory; otherwise as OpenClaw looks', 'DIR'],
	config: ['The config file', 'FILE'],
	profile: ['An OpenClaw profile', 'NAME'],
	dev: ['The dev profile'],
	outsideStores: ['Follow a session.store or link out of the directory'],
	agent: ['Only this agent', 'ID'],
	tz: ["The gateway's time zone, where it cannot be found", 'ZONE'],
	release: ["What if: another release's rules", 'VERSION'],
	now: ['What if: a date, an epoch time, or +7d', 'TIME'],
	set: ['What if: a config value; repeatable, never saved', 'PATH=VALUE'],
	readOnly: ['Refuse every action; also CLAWLOUPE_READ_ONLY=1'],
	openclawBin: ['The openclaw that actions run', 'FILE'],
	timeout: ['The longest wait for the gateway (60)', 'SECONDS'],
	demo: ['A small built-in gateway, in a temporary folder'],
	json: ['Print one JSON document'],
	help: ['Help; after a command, on that command'],
	version: ['The version'],
};

export const commandFlags: Record<CommandFlag, FlagHelp> = {
	mouse: ['In the UI, scroll with the wheel and click to select'],
	sort: ['The order of the rows', 'ORDER', sortOrders],
	sizes: ["Each session's size, and what fills the database"],
	active: ['Only those updated within this time', 'MINUTES'],
	key: ["Only this session's", 'SESSION'],
	follow: ['Keep printing new ones, as JSON lines'],
	limit: ['Only the latest so many', 'N'],
	since: ['From this time on; for changes, above this version', 'TIME'],
	at: ['The message nearest to this time, such as 14:02', 'TIME'],
	content: ['Show message text'],
	channel: ['The channel, such as telegram', 'C'],
	account: ["The channel's account; otherwise its default one", 'A'],
	peer: ['The chat: direct:ID, group:ID or channel:ID', 'KIND:ID'],
	parentPeer: ["A thread's parent chat", 'KIND:ID'],
	guild: ['The Discord guild', 'G'],
	team: ['The Slack or Teams team', 'T'],
	role: ['A Discord role of the sender; repeatable', 'R'],
	thread: ['The thread or topic', 'ID'],
	sender: ['Who wrote in a room', 'ID'],
	mentioned: ['The message mentions the bot'],
	cron: ['A cron job, in place of a message', 'JOB'],
	hook: ['A hook, in place of a message', 'ID'],
	dmScope: ['The dmScope to try', 'S', dmScopes],
	groupScope: ['The groupScope to try', 'S'],
	withConfig: ['A whole config to try', 'FILE'],
	fixDmScope: ['Also retire the DM rows that dmScope main no longer uses'],
	fixMissing: ['Also remove rows with no transcript'],
	activeKey: ['Protect this session and its ancestors', 'KEY'],
	enforce: ['Carry out the plan, after a preview'],
	incognito: ['Also watch for incognito sessions, where they are not listed'],
	allProfiles: ['Every profile on this host'],
	yes: ['Act without asking'],
};
