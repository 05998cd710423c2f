import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {catalog} from '../../source/commands/catalog.js';
import {secretsIn} from '../../source/config/secrets.js';
import {secretHider} from '../../source/model/secrets.js';
import {tabs} from '../../source/ui/views/index.js';
import {open, run} from '../support/program.js';
import {event, watch} from '../support/signals.js';
import {standIn} from '../support/stand-in.js';
import {now, openReader, reread} from '../support/state.js';
import {ada, keyOf, Traffic} from '../support/traffic.js';

// Every secret holds this word. The first two are in the config, and the others are known only by their form.
const telltale = /hush/i;
const [inConfig, inVariable] = ['plain-hush-words', 'hush-of-the-env'];
const secrets = [inConfig, inVariable, '7000000001:AAHhushaaaaaaaaaaaaaaaaaaaaaaaaaaaa', 'sk-ant-api03-hush0123456789'];
const error = `refused ${secrets.join(' ')}`;
const key = keyOf(ada.id);

/** An install with that error in every place that can store one. */
function leaky() {
	const config = {models: {providers: {mock: {apiKey: inConfig}}}, env: {vars: {MOCK_API_KEY: inVariable}}};
	const traffic = new Traffic({allowFrom: [ada.id]}, {session: {dmScope: 'per-channel-peer'}, ...config});
	for (const status of ['failed', 'pending'])
		traffic.arrive(ada.id + 1, {status, attempts: 9, last_error: error, failed_at: now});
	for (let turn = 0; turn < 3; turn++) traffic.end(traffic.turn(ada.id, ada), {error});
	const notice = {type: 'custom_message', customType: 'run-failed-before-reply', content: error, details: {error}};
	const state = JSON.stringify({lastRunStatus: 'error', lastError: error, consecutiveErrors: 5, lastRunAtMs: now});
	return traffic
		.record(key, {type: 'message', message: {role: 'toolResult', toolName: 'fetch', isError: true, content: error}})
		.record(key, notice)
		.put({'agent:main:stuck': {mainRestartRecovery: {tombstone: {reason: error}}, updatedAt: 1}})
		.row('cron_jobs', {job_id: 'j', name: 'Job', enabled: 1, job_json: '{}', state_json: state})
		.row('task_runs', {task_id: 't', runtime: 'cron', source_id: 'j', status: 'failed', created_at: now, error})
		.signal(watch('agent:main:main', key), event(key, 'run_failed', {summary: error, payload: {error}}))
		.lock();
}

const wordsFor = {
	why: ['Ada'],
	search: ['hello'],
	changes: [key, '--since', '0'],
	route: ['--channel', 'telegram', '--peer', `direct:${ada.id}`],
};

test.each(Object.entries(catalog))('%s prints no secret of a stored error', (name, {takes, flags = []}) => {
	const state = leaky();
	const {env} = standIn(state, {reply: {ok: false, error: {message: error}}, exitCode: 1});
	const words = wordsFor[name] ?? (takes === 'some-words' ? [key] : []);
	const switches = ['content', 'yes'].filter(flag => flags.includes(flag)).map(flag => `--${flag}`);
	for (const format of [[], ['--json']]) {
		const {stdout, stderr} = run(['--state-dir', state.dir, name, ...words, ...switches, ...format], {env});
		expect(stdout + stderr).not.toMatch(/Usage:|unexpected error/);
		expect(stdout + stderr).not.toMatch(telltale);
		// These quote the error, so for them the test cannot pass by silence.
		if (format.length > 0 && ['check', 'why', 'runs', 'show', 'timeline', 'messages', 'pin'].includes(name))
			expect(stdout).toContain('refused …');
	}
});

test('nor does any screen', async () => {
	const ui = await open(['--state-dir', leaky().dir], {columns: 220, rows: 60});
	await ui.until(/\d findings/);
	await ui.until('refused …');
	ui.press('enter', 'v');
	await ui.until(/Timeline[^]*refused …/);
	for (const {tab, title} of tabs) {
		const before = ui.screen;
		ui.press(String(tab));
		await ui.until(() => ui.screen !== before && !ui.screen.includes('Working…'));
		if (['Findings', 'Messages', 'Runs', 'Events'].includes(title)) await ui.until(/refused …/i);
	}
	expect(ui.output).not.toMatch(telltale);
});

test('a secret that the config gains is hidden in the rows that were read before', () => {
	const state = new Traffic({}).put({[key]: {lastRunError: `refused ${inConfig}`}});
	const reader = openReader(state.dir);
	state.configure({gateway: {auth: {token: inConfig}}});
	expect(reread(reader).sessions[0].trouble.error).toBe('refused …');
});

describe('the rule', () => {
	const hide = secretHider([]);

	test.each([
		'POST https://api.telegram.org/bot7000000001:AAHhushaaaaaaaaaaaaaaaaaaaaaaaaaaaa/sendMessage',
		'Incorrect API key provided: sk-proj-hush********************wxyz.',
		'GET https://example.com/v1/models?alt=sse&key=hush',
		'{"x-api-key":"hush0123456789"}',
		String.raw`body: {\"api_key\": \"hush0123456789\"}`,
		'Authorization: Bearer eyJhushhushhush.eyJzdWIi.abc',
		'Authorization: Basic aHVzaDpodXNohush1==',
		'connect postgres://me:hush@db.example.com/x',
		'invalid_auth xoxb-1-hush-0123456789',
		'Bot MTAxMjM0NTY3ODkwMTIzNDU2.Ghush1.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',
		'https://discord.com/api/webhooks/1234567890/hush-hush',
		'AIzaSyhush0123456789012345678901234567',
	])('finds the secret in %s', text => expect(hide(text)).not.toMatch(telltale));

	test.each([
		'401 Invalid bearer token',
		'OAuth token: expired',
		'max_tokens: 4096 exceeds the limit; 210000 tokens used',
		'Session "agent:main:telegram:direct:410000101" is archived.',
		'agent:main:cron:3f8f5d08-54a1-4ae1-a55a-7b68b13a3f64:run:1ac47006-b696-4e4a-897c-d0cd9a8af806',
		'agent:main:slack:channel:c0room1:thread:1798700000.000100',
		'agent:main:msteams:direct:1234567:3f8f5d08-54a1-4ae1-a55a-7b68b13a3f64',
		'task-scheduler failed with basic authentication',
	])('leaves %s alone', text => expect(hide(text)).toBe(text));

	test('no long piece of a known secret survives, wherever the gateway cut it', () => {
		const secret = fc.stringMatching(/^[A-Z\d+/=]{24,60}$/);
		fc.assert(
			fc.property(secret, fc.nat(60), fc.nat(60), (value, head, tail) => {
				const cut = `failed ${value.slice(0, head)}...${value.slice(-tail)} at ?v=${encodeURIComponent(value)}`;
				expect(secretHider([value])(cut)).not.toMatch(/[A-Z\d+/%]{12}/);
			}),
		);
	});

	test('the config’s secrets are told by their names, and words that errors need are not among them', () => {
		const loaded = {
			session: {mainKey: 'primary'},
			models: {
				providers: {
					ollama: {
						apiKey: 'ollama',
						headers: {Authorization: 'Bearer abcdefg'},
						compat: {maxTokensField: 'max_tokens'},
					},
				},
			},
			channels: {slack: {botToken: {source: 'env', id: 'BOT'}, signingSecret: 'signing'}},
		};
		expect(
			secretsIn({loaded, variables: {BOT: 'from-env', OPENAI_API_KEY_2: 'second', HOME: '/home/me'}}).sort(),
		).toEqual(['Bearer abcdefg', 'abcdefg', 'from-env', 'second', 'signing']);
	});
});
