import {once} from 'node:events';
import {createServer} from 'node:http';
import {text} from 'node:stream/consumers';
import {ports} from './config.js';
import {Model} from './model.js';
import {Signal} from './signal.js';
import {Slack} from './slack.js';
import {Telegram} from './telegram.js';

export async function startMocks() {
	const model = new Model();
	const telegram = new Telegram();
	const slack = new Slack();
	const signal = new Signal();
	const server = createServer(async (request, response) => {
		// A gateway that stops drops its requests halfway.
		const body = await text(request).catch(() => '');
		const params = body.startsWith('{') ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
		const method = /^\/bot[^/]+\/(\w+)/.exec(request.url)?.[1];
		const slackMethod = /^\/slack\/([\w.]+)/.exec(request.url)?.[1];
		const signalEndpoint = /^\/api\/v1\/(\w+)/.exec(request.url)?.[1];
		if (method) await telegram.answer(method, params, response);
		else if (slackMethod) slack.answer(slackMethod, params, request, response);
		else if (signalEndpoint) signal.answer(signalEndpoint, params, response);
		else if (request.url === '/v1/chat/completions') await model.answer(params, response);
		else response.writeHead(404).end();
	});
	await once(server.listen(ports.mocks, '127.0.0.1'), 'listening');
	return {model, telegram, slack, signal, close: () => server.close().closeAllConnections()};
}
