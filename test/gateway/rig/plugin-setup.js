import {mocksUrl} from './config.js';
import {helpdesk, home, lab, signalDm, slackDm} from './plugin-chats.js';
import {installPlugins} from './plugin-packages.js';
import {slackAccount} from './slack.js';

/** Two agents, with Slack going to one and Signal to the other. Each takes DMs from one person, so none is shared. */
function configure(config) {
	config.gateway.reload.mode = 'hybrid';
	config.agents = {
		ownership: 'explicit',
		defaults: {...config.agents.defaults, systemAgent: {agentId: 'main'}},
		entries: {main: {}, second: {}},
	};
	config.bindings = [
		{agentId: 'main', match: {channel: 'slack', accountId: '*'}},
		{agentId: 'second', match: {channel: 'signal', accountId: '*'}},
	];
	config.plugins.allow = ['slack', 'signal'];
	config.channels = {
		slack: {
			enabled: true,
			groupPolicy: 'open',
			requireMention: false,
			streaming: {mode: 'off'},
			accounts: {
				[home.account]: {
					...slackAccount(home),
					dmPolicy: 'allowlist',
					allowFrom: [slackDm.id],
					dm: {groupEnabled: true},
					channels: {[helpdesk.id]: {replyToMode: 'all', requireMention: false}},
				},
				[lab.account]: {...slackAccount(lab), dmPolicy: 'disabled'},
			},
		},
		signal: {
			enabled: true,
			account: '+15555550100',
			transport: {kind: 'external-native', url: mocksUrl},
			dmPolicy: 'allowlist',
			allowFrom: [signalDm.id],
			groupPolicy: 'open',
			groups: {'*': {requireMention: false}},
		},
	};
}

/** The real Slack and Signal plugins in place of Telegram, with a config that reloads. */
export const withPlugins = {
	prepare(gateway) {
		gateway.editConfig(config => {
			delete config.channels;
			delete config.plugins.allow;
		});
		installPlugins(gateway);
		gateway.editConfig(configure);
		gateway.env.SLACK_API_URL = `${mocksUrl}/slack/`;
	},

	watchChannels(gateway) {
		const {signal} = gateway.mocks;
		const {connections} = signal;
		return async () => {
			const {slack = []} = (await gateway.call('channels.status', {})).channelAccounts;
			return signal.connections > connections && slack.length > 0 && slack.every(account => account.connected);
		};
	},
};
