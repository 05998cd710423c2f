import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {createInterface} from 'node:readline';
import {expect, onTestFinished, test} from 'vitest';
import {hour, minute} from '../../source/util/units.js';
import {writeFiles} from '../support/folders.js';
import {ask, cleanEnv, run} from '../support/program.js';
import {now} from '../support/state.js';
import {cli} from '../support/terminal.js';
import {ada, bram, keyOf, Traffic} from '../support/traffic.js';

const [code, words, error] = ['K7QX2MPD', 'my locker code is 9931', '400 bad key sk-live-77'];
const noon = Date.UTC(2026, 5, 10, 12);
const asOf = ['--now', String(noon + 3 * hour), '--tz', 'UTC'];

/** From noon on, an hour apart: Ada is answered, Bram is asked to pair, and Ada's run fails. */
function afternoon() {
	const traffic = Object.assign(new Traffic({allowFrom: [ada.id]}), {at: noon - minute});
	traffic.answered(ada.id, ada, words);
	traffic.askedToPair(bram, {code, after: hour});
	traffic.end(traffic.turn(ada.id, ada, words, {after: hour}), {error});
	return traffic;
}

const answer = ({dir}, ...args) => ask(dir, [...args, ...asOf]);
const printed = ({dir}, ...args) => run(['--state-dir', dir, ...args, ...asOf]).stdout;

test('messages gives every field, oldest first', () => {
	const {recordedSince, messages} = answer(afternoon(), 'messages').json;
	expect([recordedSince, messages.map(({fate}) => fate)]).toEqual([noon, ['answered', 'pairing', 'run-failed']]);
	expect(messages[0]).toMatchObject({
		at: noon,
		channel: 'telegram',
		accountId: 'default',
		eventId: '0000000000000002',
		peer: {kind: 'direct', id: '41'},
		threadId: null,
		senderId: '41',
		name: 'Ada',
		sessionKey: keyOf(ada.id),
		basis: 'stored',
	});
	expect(messages[0].stages.map(({stage}) => stage).join()).toBe(
		'arrived,admitted,routed,queued,ran,replied,delivered',
	);
	expect(messages[1]).toMatchObject({sessionKey: null, command: expect.stringContaining('openclaw pairing list')});
});

test.each([
	[['is:unanswered'], ['pairing', 'run-failed']],
	[['from:ada', '!fate:answered'], ['run-failed']],
	[['fate:pairing,answered'], ['answered', 'pairing']],
	[['bram'], ['pairing']],
	[['locker'], []],
	[
		['--since', '13:00'],
		['pairing', 'run-failed'],
	],
	[['--since', '90m'], ['run-failed']],
	[['--since', '2026-06-10 13:30'], ['run-failed']],
])('messages %j', (args, fates) => {
	expect(answer(afternoon(), 'messages', ...args).json.messages.map(({fate}) => fate)).toEqual(fates);
});

test.each([
	[['Ada'], 'run-failed'],
	[['41', '--at', '12:02'], 'answered'],
	[[keyOf(ada.id), '--at', '1:58 PM'], 'run-failed'],
	[['telegram:42'], 'pairing'],
	[['@bra'], 'pairing'],
])('why %j', (args, fate) => {
	expect(answer(afternoon(), 'why', ...args)).toMatchObject({status: 0, json: {message: {fate}}});
});

/** At noon Ada is answered in a DM, and an hour later in a room. */
function twoChats() {
	const traffic = Object.assign(new Traffic({allowFrom: [ada.id]}), {at: noon - minute});
	traffic.answered(ada.id, ada, words);
	traffic.answered(-100, ada, words, {after: hour});
	return traffic;
}

test('why takes one person in several chats as one, and lists the choices for a name that two have', () => {
	const traffic = twoChats();
	expect(answer(traffic, 'why', 'Ada').json.message).toMatchObject({senderId: '41', roomName: 'Garden'});
	traffic.askedToPair({id: 43, first_name: 'Ada King'}, {after: hour});
	for (const args of [['Ada'], ['ad'], ['Ada', '--at', '14:30']]) {
		const {status, json} = answer(traffic, 'why', ...args);
		expect([status, json.error.code]).toEqual([2, 'ambiguous']);
		expect(json.error.message).toMatch(/telegram:43 {2}Ada King\n {2}telegram:41 {2}Ada$/);
	}
});

test.each([
	[['telegram:41'], '41'],
	[['Ada King'], '43'],
	[['Ada', '--at', '12:00'], '41'],
	[['Ada', '--at', '14:01'], '43'],
	[['Garden'], '41'],
])('why %j tells namesakes apart', (args, senderId) => {
	const traffic = twoChats();
	traffic.askedToPair({id: 43, first_name: 'Ada King'}, {after: hour});
	expect(answer(traffic, 'why', ...args).json.message.senderId).toBe(senderId);
});

test('a name is found with or without its accents, in every list', () => {
	const esme = {id: 44, first_name: 'Esmé'};
	const traffic = new Traffic({allowFrom: [esme.id]});
	traffic.answered(esme.id, esme);
	traffic.put({[keyOf(esme.id)]: {delivery: {kind: 'external', origin: {provider: 'telegram', label: 'Esmé'}}}});
	for (const name of ['esme', 'Esmé', 'ESME\u0301']) {
		const found = (...words) => ask(traffic.dir, words).json;
		expect([found('why', name).message.senderId, found('show', name).key]).toEqual(['44', keyOf(44)]);
		for (const filter of [name, `from:${name}`])
			expect([found('messages', filter).messages.length, found('sessions', filter).sessions.length]).toEqual([1, 1]);
	}
});

test('why goes on by the id, to a message that does not have the name', () => {
	const traffic = twoChats();
	traffic.arrive(ada.id, {after: hour});
	expect(answer(traffic, 'why', 'Ada').json.message).toMatchObject({at: noon + 2 * hour, name: null});
});

test('why tells of a session whose turns skipped the queue', () => {
	const traffic = afternoon().message('agent:main:irc:direct:fen', 'irc', 'direct:fen', {at: noon});
	const text = printed(traffic, 'why', 'fen');
	expect(text).toMatch(/is on record[^]*Session +agent:main:irc:direct:fen\nLast turn +2026-06-10 12:00/);
	expect(text).not.toContain('arrived');
});

test('with --agent, the messages and bindings of another agent are left out, and not misjudged', () => {
	const bound = ({id}, agentId) => ({agentId, match: {channel: 'telegram', peer: {kind: 'direct', id: String(id)}}});
	const agents = {entries: {main: {default: true}, support: {}}};
	const bindings = [bound(ada, 'main'), bound(bram, 'support')];
	const traffic = new Traffic({allowFrom: [ada.id]}, {agents, bindings});
	traffic.answered(ada.id, ada);
	traffic.askedToPair(bram);
	const fatesOf = agent => ask(traffic.dir, ['messages', '--agent', agent]).json.messages.map(({fate}) => fate);
	expect([fatesOf('main'), fatesOf('support')]).toEqual([['answered'], ['pairing']]);
	const unmatched = (...args) =>
		ask(traffic.dir, ['check', ...args]).json.findings.filter(({cause}) => cause === 'never-matched').length;
	expect([unmatched(), unmatched('--agent', 'main')]).toEqual([1, 0]);
});

test.each([
	['runs', 'status:failed'],
	['messages', 'kind:group'],
	['sessions', 'fate:pairing'],
])('%s says that %s is a field of another list', (...args) => {
	expect(answer(afternoon(), ...args).json.error.message).toMatch(/is not a filter field here. The fields are/);
});

test.each([
	['stays silent', {text: 'NO_REPLY'}, {}],
	['its run was stopped', {run: 'cancelled', entry: {status: 'killed'}}, {}],
	['sendPolicy withholds it', {text: 'Done.'}, {sendPolicy: {default: 'deny'}}],
])('a timeline says of the latest turn alone: %s', (mark, ending, session) => {
	const traffic = new Traffic({allowFrom: [ada.id]}, {session: {dmScope: 'per-channel-peer', ...session}});
	traffic.answered(ada.id, ada);
	traffic.end(traffic.turn(ada.id, ada), ending);
	const lines = run(['--state-dir', traffic.dir, 'timeline', keyOf(ada.id)])
		.stdout.trimEnd()
		.split('\n');
	expect(lines.filter(line => line.includes(mark))).toEqual([lines.at(-1)]);
});

test('why says when nothing arrived, or nothing near the time', () => {
	const traffic = afternoon();
	expect(answer(traffic, 'why', 'Cleo')).toMatchObject({status: 1, json: {message: null}});
	expect(printed(traffic, 'why', 'Cleo')).toMatch(/No message from "Cleo" arrived[^]*back to 2026-06-10 12:00/);
	expect(printed(traffic, 'why', 'Bram', '--at', '14:30')).toMatch(/arrived near 2026-06-10 14:30[^]*1h earlier/);
});

test.each([
	[['messages', 'fate:lost'], /"fate:" takes one of/],
	[['messages', '--since', 'lunch'], /lunch/],
	[['why'], /Usage/],
])('%j is refused with its cause', (args, cause) => {
	expect(answer(afternoon(), ...args)).toMatchObject({status: 2, stdout: expect.stringMatching(/error/)});
	expect(answer(afternoon(), ...args).json.error.message).toMatch(cause);
});

test('text shows only with --content, a pairing code never, and an error stays out of the report', () => {
	const traffic = afternoon();
	traffic.at = noon + 150 * minute;
	for (let turn = 0; turn < 2; turn++) traffic.end(traffic.turn(ada.id, ada, words), {error});
	traffic.askedToPair(bram, {code});
	const key = keyOf(ada.id);
	const commands = [['messages'], ['why', 'Ada'], ['why', 'Bram'], ['check'], ['show', key], ['timeline', key]];
	const all = (...flags) => commands.map(command => printed(traffic, ...command, ...flags)).join('');
	expect(all() + all('--json')).not.toMatch(/locker|K7QX/);
	expect(printed(traffic, 'messages', '--content')).toContain(words);
	expect(printed(traffic, 'why', 'Ada', '--content') + printed(traffic, 'why', 'Bram', '--content')).not.toContain(
		code,
	);
	for (const command of [['why', 'Ada'], ['check'], ['show', key], ['timeline', key]])
		expect(printed(traffic, ...command).replaceAll(/\s+/g, ' ')).toContain(error);
	const report = printed(traffic, 'report') + printed(traffic, 'report', '--json');
	expect(report).toContain('turns-failing');
	expect(report).not.toMatch(/sk-live|bad key|locker|K7QX|Bram/);
});

test('route gives the admission, and says that a reply would be withheld', () => {
	const config = {session: {sendPolicy: {rules: [{action: 'deny', match: {chatType: 'group'}}]}}};
	const traffic = new Traffic({groupAllowFrom: [ada.id], groups: {'-5': {}}}, config);
	const route = (...flags) => ['route', '--channel', 'telegram', '--peer', 'group:-5', ...flags];
	const verdict = (...flags) => answer(traffic, ...route(...flags)).json.admission.verdict;
	expect([verdict(), verdict('--sender', '42'), verdict('--sender', '41')]).toEqual([
		'unchecked',
		'dropped',
		'needs-mention',
	]);
	expect(answer(traffic, ...route('--sender', '41', '--mentioned')).json).toMatchObject({
		admission: {verdict: 'admitted', source: expect.stringContaining('channels.telegram.groups')},
		withheld: {by: 'sendPolicy'},
	});
	expect(printed(traffic, ...route('--sender', '42'))).not.toContain('starts empty');
});

test('messages --follow prints a new message, and again when its fate changes', async () => {
	const traffic = Object.assign(new Traffic({allowFrom: [ada.id]}).lock(), {at: now - 10 * minute});
	traffic.answered(ada.id, ada);
	const child = spawn(process.execPath, [cli, '--state-dir', traffic.dir, 'messages', '--follow'], {env: cleanEnv});
	onTestFinished(() => void child.kill());
	const fates = [];
	createInterface({input: child.stdout}).on('line', line => fates.push(JSON.parse(line).fate));
	await once(child.stderr, 'data');

	const turn = traffic.turn(ada.id, ada, 'again', {after: Date.now() - traffic.at});
	await expect.poll(() => fates, {timeout: 20_000}).toEqual(['in-progress']);
	traffic.end(turn, {error});
	await expect.poll(() => fates, {timeout: 20_000}).toEqual(['in-progress', 'run-failed']);
});

test('2026.7 keeps its pairing in files', () => {
	const traffic = new Traffic({accounts: {default: {}, work: {}}}, {}, {release: '2026.7.35'});
	const time = new Date(traffic.arrive(43, {after: now - minute - traffic.at}).at + 100).toISOString();
	writeFiles(traffic.dir, {
		'credentials/telegram-allowFrom.json': {allowFrom: ['41']},
		'credentials/telegram-work-allowFrom.json': {allowFrom: ['42']},
		'credentials/telegram-pairing.json': {
			requests: [{id: '43', code, createdAt: time, lastSeenAt: time, meta: {firstName: 'Cleo'}}],
		},
	});
	const verdict = ([account, id]) =>
		ask(traffic.dir, ['route', '--channel=telegram', `--account=${account}`, `--peer=direct:${id}`]).json.admission
			.verdict;
	const senders = ['default', 'work'].flatMap(account => [41, 42].map(id => [account, id]));
	expect(senders.map(verdict)).toEqual(['admitted', 'pairing', 'pairing', 'admitted']);
	const [why, check] = [ask(traffic.dir, ['why', 'cleo']), ask(traffic.dir, ['check'])];
	expect(why.json.message).toMatchObject({fate: 'pairing', basis: 'stored'});
	expect(check.stdout).toContain('pairing-waiting');
	expect(why.stdout + check.stdout).not.toContain(code);
});
