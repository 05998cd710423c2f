import {execFileSync} from 'node:child_process';
import {beforeAll, describe, expect, test} from 'vitest';
import {ada, ben, cleo} from '../rig/chats.js';
import {answer, command} from '../rig/clawloupe.js';
import {expectJourney, knock} from '../rig/fates.js';
import {gateway} from '../rig/gateway.js';

const [garden, workshop, closed, unlisted] = ['-1001000000001', '-1001000000002', '-1001000000003', '-1001000000004'];
const mention = '@example_bot';

const dm = ({route, message}) => ({
	channel: 'telegram',
	route,
	deliver: ({telegram}, text) => telegram.deliver({...message, text}),
});

function inGroup(id, {id: senderId, message: {from}}, {mentioned, topic} = {}) {
	const chat = {id: Number(id), type: 'supergroup', title: `Group ${id.at(-1)}`, is_forum: id === workshop};
	const fields = {from, chat, ...(topic && {message_thread_id: topic, is_topic_message: true})};
	const entities = mentioned ? [{type: 'mention', offset: 0, length: mention.length}] : undefined;
	const flags = [...(mentioned ? ['--mentioned'] : []), ...(topic ? ['--thread', String(topic)] : [])];
	return {
		channel: 'telegram',
		route: ['--peer', `group:${id}`, '--sender', senderId, ...flags],
		deliver: ({telegram}, text) =>
			telegram.deliver({...fields, entities, text: mentioned ? `${mention} ${text}` : text}),
	};
}

const mentioned = true;

/** Restarts under some policies, and tries each `[what, chat, verdict, fate]`. */
function under(policies, knocks, defaults) {
	beforeAll(() =>
		gateway.restartWith({dmScope: 'per-channel-peer'}, ({channels}) => {
			const unset = {dmPolicy: undefined, allowFrom: undefined, groupPolicy: undefined, groupAllowFrom: undefined};
			Object.assign(channels.telegram, unset, {groups: undefined}, policies);
			channels.defaults = defaults;
		}),
	);
	test.each(knocks)('%s', async (_, chat, verdict, fate) => {
		await expectJourney(await knock(chat, verdict), {fate});
	});
}

export function admission() {
	describe('with pairing and lists', () => {
		const groups = {
			[garden]: {},
			[workshop]: {requireMention: false, allowFrom: [ben.id], topics: {7: {enabled: false}}},
			[closed]: {enabled: false},
		};
		under({allowFrom: [`tg:${ada.id}`], groupAllowFrom: [ada.id, ben.id], groups}, [
			['a listed DM', dm(ada), 'admitted', 'answered'],
			['a stranger’s DM', dm(cleo), 'pairing', 'pairing'],
			['a group message with no mention', inGroup(garden, ben), 'needs-mention', 'no-mention'],
			['the same with a mention', inGroup(garden, ben, {mentioned}), 'admitted', 'answered'],
			['an unlisted sender', inGroup(garden, cleo, {mentioned}), 'dropped', 'group-sender-blocked'],
			['an unlisted group', inGroup(unlisted, ada, {mentioned}), 'dropped', 'group-blocked'],
			['a group that is off', inGroup(closed, ada, {mentioned}), 'dropped', 'group-blocked'],
			['a topic that is off', inGroup(workshop, ben, {topic: 7}), 'dropped', 'group-blocked'],
			['a sender in the group’s own list', inGroup(workshop, ben, {topic: 42}), 'admitted', 'answered'],
			['one who is only in the wider list', inGroup(workshop, ada, {topic: 42}), 'dropped', 'group-sender-blocked'],
		]);

		test('the command that why offers lists the code, and its approval lets in DMs but no group', async () => {
			const openclaw = line => execFileSync('sh', ['-c', line], {env: gateway.env, encoding: 'utf8'});
			const {message} = answer(['why', 'Cleo']);
			const [{code}] = JSON.parse(openclaw(`${message.command} --json`)).requests;
			expect(command(['check']).json.findings.map(({id}) => id)).toContain('pairing-waiting');
			expect(command(['messages', '--content']).stdout + command(['check']).stdout).not.toContain(code);

			openclaw(`openclaw pairing approve telegram ${code}`);
			await expectJourney(await knock(dm(cleo), 'admitted'), {fate: 'answered'});
			await knock(inGroup(garden, cleo, {mentioned}), 'dropped');
			await expectJourney(message, {fate: 'pairing'});
			expect(command(['check']).json.findings.map(({id}) => id)).not.toContain('pairing-waiting');
		});
	});

	describe('with an allowlist, and no groups', () => {
		const knocks = [
			['an approved sender who is not listed', dm(cleo), 'dropped', 'dm-blocked'],
			['a group, though channels.defaults is open', inGroup(garden, ada, {mentioned}), 'dropped', 'group-blocked'],
		];
		under({dmPolicy: 'allowlist', allowFrom: [ada.id]}, knocks, {groupPolicy: 'open'});
	});

	describe('with DMs off, and groups open', () => {
		under({dmPolicy: 'disabled', allowFrom: [ada.id], groupPolicy: 'open', groups: {[garden]: {}}}, [
			['a listed DM', dm(ada), 'dropped', 'dm-blocked'],
			['anyone in a listed group', inGroup(garden, cleo, {mentioned}), 'admitted', 'answered'],
			['a group that is not listed', inGroup(unlisted, ada, {mentioned}), 'dropped', 'group-blocked'],
		]);
	});
}
