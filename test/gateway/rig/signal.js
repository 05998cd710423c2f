/** As much of signal-cli's HTTP daemon as a gateway needs to take messages and reply. */
export class Signal {
	/** How often the gateway has opened the event stream, which it does anew when the channel restarts. */
	connections = 0;
	replies = [];
	#stream;

	/** Sends any envelope, and gives it as sent. */
	deliver(fields) {
		const timestamp = Date.now();
		const envelope = {timestamp, sourceDevice: 1, ...fields};
		if (fields.dataMessage) envelope.dataMessage = {timestamp, ...fields.dataMessage};
		this.#stream.write(`event: receive\ndata: ${JSON.stringify({envelope})}\n\n`);
		return envelope;
	}

	answer(endpoint, {id, method, params}, response) {
		if (endpoint === 'events') return this.#listen(response);
		if (method === 'send') this.replies.push(JSON.stringify(params));
		const result = method === 'version' ? {version: '0.13.0'} : {timestamp: Date.now()};
		response.writeHead(200, {'content-type': 'application/json'});
		response.end(JSON.stringify({jsonrpc: '2.0', id, result}));
	}

	#listen(response) {
		response.writeHead(200, {'content-type': 'text/event-stream'}).flushHeaders();
		this.#stream = response;
		this.connections++;
	}
}
