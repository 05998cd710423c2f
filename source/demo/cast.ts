import type {Message} from '../model/routing/message.js';
import type {Settings} from '../model/settings.js';

export type Person = {readonly id: string; readonly name: string};
export type Chat = {readonly message: Message; readonly subject?: string; readonly people: readonly Person[]};

/** A config with a few of the mistakes that operators really make, so that there is something to find. */
export const demoSettings: Settings = {
	agents: {entries: {main: {default: true}, support: {}}},
	bindings: [
		{agentId: 'support', match: {channel: 'telegram', accountId: 'support'}},
		{agentId: 'support', match: {channel: 'slack', peer: {kind: 'channel', id: 'c04help'}}},
	],
	channels: {
		telegram: {
			groups: {'-1005100000201': {}, '-1005100000202': {requireMention: false}},
			groupAllowFrom: ['510000101', '510000102', '510000103', '510000104'],
			accounts: {
				default: {allowFrom: ['510000101', '510000102', '510000103']},
				support: {dmPolicy: 'open', allowFrom: ['*']},
			},
		},
		whatsapp: {allowFrom: ['+15550100101']},
		discord: {allowFrom: ['880000000000000201'], guilds: {770001: {requireMention: false}}},
		slack: {channels: {C04HELP: {requireMention: false}}},
	},
	session: {
		dmScope: 'main',
		identityLinks: {ada: ['telegram:510000101', 'whatsapp:+15550100101']},
		reset: {mode: 'daily', atHour: 4},
		resetByType: {group: {mode: 'idle', idleMinutes: 240}},
		resetByChannel: {slack: {mode: 'none'}},
		maintenance: {mode: 'warn', pruneAfter: '14d', maxEntries: 200, maxDiskBytes: '64mb'},
	},
};

const ada = {id: '510000101', name: 'Ada'};
const bram = {id: '510000102', name: 'Bram'};
const chie = {id: '510000103', name: '千恵'};
const dov = {id: '510000104', name: 'Dov'};

const direct = (channel: string, person: Person, accountId = 'default'): Chat => ({
	message: {channel, accountId, peer: {kind: 'direct', id: person.id}},
	people: [person],
});

export const directChats: readonly Chat[] = [
	direct('telegram', ada),
	direct('telegram', bram),
	direct('whatsapp', {...ada, id: '+15550100101'}),
	direct('telegram', chie),
	direct('discord', {id: '880000000000000201', name: 'Esmé'}),
	direct('telegram', dov, 'support'),
	direct('telegram', bram, 'support'),
];

export const rooms: readonly Chat[] = [
	{
		subject: 'Family',
		people: [ada, bram, chie],
		message: {channel: 'telegram', peer: {kind: 'group', id: '-1005100000201'}},
	},
	{
		subject: 'Allotment',
		people: [bram, dov],
		message: {channel: 'telegram', peer: {kind: 'group', id: '-1005100000202'}, threadId: '42'},
	},
	{
		subject: '#builds',
		people: [{id: '880000000000000202', name: 'Gale'}],
		message: {channel: 'discord', guildId: '770001', peer: {kind: 'channel', id: '990000000000000301'}},
	},
	{
		subject: '#help',
		people: [{id: 'U04FEN', name: 'Fenwick'}],
		message: {channel: 'slack', teamId: 'T01', peer: {kind: 'channel', id: 'C04HELP'}},
	},
];

/** Someone who is not paired, and a group that the config does not list. */
export const outsiders: readonly Chat[] = [
	direct('telegram', {id: '510000105', name: 'Imre'}),
	{subject: 'Book club', people: [ada], message: {channel: 'telegram', peer: {kind: 'group', id: '-1005100000203'}}},
];

export const phrases = [
	'remind me to water the ferns',
	'what time is the last ferry?',
	'my locker code is on the fridge',
	'can you move dinner to eight?',
	'who has the shed key?',
	'is the backup done?',
	'明日の天気は？',
	'the invoice total looks wrong',
	'what did I ask you earlier?',
	'book a table for four',
];

export const replies = [
	'Done.',
	'Noted. I will remind you.',
	'It leaves at 21:40.',
	'I have asked the others.',
	'Here is what I found.',
];
export const tools = ['web_search', 'calendar', 'memory_search', 'read'];
export const tasks = ['draft the changelog', 'check the mirrors', 'compare fares', 'sort the receipts'];
export const projects = ['Kyoto trip', 'Tax return', 'Garden plan', 'Release notes', 'Reading list'];
