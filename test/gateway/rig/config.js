import {hasSqliteStore} from './release.js';

// The network namespace is ours alone, so fixed ports are free.
export const ports = {gateway: 18_789, mocks: 18_900};
export const token = 'example-token';

export const mocksUrl = `http://127.0.0.1:${ports.mocks}`;

/** One agent behind a Telegram bot that anyone may write to. Warn mode leaves all cleanup to the tests. */
export const startingConfig = logFile => ({
	update: {checkOnStart: false, auto: {enabled: false}},
	...(hasSqliteStore && {telemetry: {enabled: false}}),
	discovery: {mdns: {mode: 'off'}},
	logging: {file: logFile},
	gateway: {
		mode: 'local',
		bind: 'loopback',
		port: ports.gateway,
		auth: {mode: 'token', token},
		controlUi: {enabled: false},
		// The config can then disagree with the running gateway.
		reload: {mode: 'off'},
	},
	models: {
		mode: 'replace',
		[hasSqliteStore ? 'catalogRefresh' : 'pricing']: {enabled: false},
		providers: {
			mock: {
				baseUrl: `${mocksUrl}/v1`,
				apiKey: token,
				api: 'openai-completions',
				request: {allowPrivateNetwork: true},
				models: [{id: 'mock-1', name: 'Mock', contextWindow: 200_000, maxTokens: 4096}],
			},
		},
	},
	agents: {
		defaults: {
			model: {primary: 'mock/mock-1'},
			skipBootstrap: true,
			heartbeat: {every: '0m'},
			compaction: {mode: 'default'},
		},
	},
	tools: {toolSearch: false, allow: ['group:sessions']},
	plugins: {allow: ['telegram'], slots: {memory: 'none'}},
	channels: {
		telegram: {
			enabled: true,
			apiRoot: mocksUrl,
			botToken: `7000000001:${token}`,
			dmPolicy: 'open',
			allowFrom: ['*'],
			groupPolicy: 'open',
			groups: {'*': {requireMention: false}},
			streaming: {mode: 'off'},
		},
	},
	session: {dmScope: 'main', maintenance: {mode: 'warn'}},
});
