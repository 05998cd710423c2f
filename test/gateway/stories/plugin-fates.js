import {beforeAll, expect, onTestFinished, test} from 'vitest';
import {expectJourney, knock} from '../rig/fates.js';
import {gateway, patience} from '../rig/gateway.js';
import {garden, helpdesk, home, library, slackChat, slackDm} from '../rig/plugin-chats.js';
import {botUserId} from '../rig/slack.js';

const stranger = slackChat('direct:U0CLEO00001', {channel: 'D0CLEO00001', channel_type: 'im', user: 'U0CLEO00001'});
const closed = slackChat('channel:C0CLOSED001', {channel: 'C0CLOSED001', channel_type: 'channel', user: slackDm.id});

const from = (chat, user, mentioned) => ({
	channel: 'slack',
	route: [...chat.route, '--sender', user, ...(mentioned ? ['--mentioned'] : [])],
	deliver: async (mocks, text) =>
		(await chat.deliver(mocks, mentioned ? `<@${botUserId}> ${text}` : text, {user})).eventId,
});

const unconfirmed = expect.arrayContaining([expect.objectContaining({stage: 'delivered', outcome: 'unconfirmed'})]);
const answered = sessionKey => ({fate: 'answered', sessionKey, stages: unconfirmed});
const ada = slackDm.id;

export function slackFates() {
	beforeAll(() =>
		gateway.restartWith({}, ({channels: {slack}}) => {
			Object.assign(slack, {groupPolicy: 'allowlist', requireMention: undefined});
			Object.assign(slack.accounts[home.account], {
				dmPolicy: 'pairing',
				channels: {[garden.id]: {users: [ada]}, [helpdesk.id]: {replyToMode: 'all', requireMention: false}},
			});
		}),
	);

	test.each([
		['a listed DM', from(slackDm, ada), 'admitted', answered('agent:main:slack:direct:u0ada000001')],
		['a stranger’s DM', from(stranger, stranger.id), 'pairing', {fate: 'pairing', senderId: stranger.id}],
		['a mention', from(garden, ada, true), 'admitted', answered('agent:main:slack:channel:c0garden001')],
		['a message that opens a thread', from(helpdesk, ada), 'admitted', answered(expect.stringContaining(':thread:'))],
		['an unlisted channel', from(library, ada, true), 'dropped', {fate: 'group-blocked', basis: 'inferred'}],
		['a channel that never had a session', from(closed, ada, true), 'dropped', {fate: 'group-blocked'}],
		// Slack keeps neither the sender nor the words of what it does not pass on.
		['no mention', from(garden, ada), 'needs-mention', {fate: 'unknown'}],
		['an unlisted sender', from(garden, stranger.id, true), 'dropped', {fate: 'unknown'}],
	])('%s', async (_, chat, verdict, journey) => {
		await expectJourney(await knock(chat, verdict), journey);
	});

	test('a slow turn is in progress, and interrupted once the gateway is killed', async () => {
		onTestFinished(gateway.mocks.model.hold());
		const sent = await gateway.write(from(slackDm, ada).deliver);
		await expect.poll(() => gateway.mocks.model.promptFor(sent.text), {timeout: patience}).toBeDefined();
		await expectJourney(sent, {fate: 'in-progress', senderId: ada});
		await gateway.kill();
		await expectJourney(sent, {fate: 'interrupted'});
	});
}
