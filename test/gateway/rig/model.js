/** The call that starts a child, if the conversation asks for one that has not been started. */
function spawnAskedIn(messages) {
	const prompt = JSON.stringify(messages.filter(({role}) => role === 'user'));
	const label = [...prompt.matchAll(/spawn (child-\w+)/g)].at(-1)?.[1];
	const id = `call_${label}`.replace('-', '_');
	if (!label || messages.some(({tool_calls: calls}) => JSON.stringify(calls ?? '').includes(label))) return undefined;
	const call = {name: 'sessions_spawn', arguments: JSON.stringify({task: 'Count the ferns.', label})};
	return {index: 0, id, type: 'function', function: call};
}

/** An OpenAI-style model that answers the newest `note-N` in its prompt with `seen note-N`, and obeys `spawn LABEL`. */
export class Model {
	#prompts = new Map();
	#held;

	/** The whole conversation that the gateway sent along with a note. */
	promptFor(note) {
		return this.#prompts.get(note);
	}

	/** Keeps back every answer, or only those to some prompts, until the function that it gives is called. */
	hold(isHeld = () => true) {
		let release;
		const released = new Promise(resolve => (release = resolve));
		this.#held = messages => isHeld(messages) && released;
		return release;
	}

	async answer({messages}, response) {
		const prompt = JSON.stringify(messages);
		const note = prompt
			.match(/note-\d{3}/g)
			?.sort()
			.at(-1);
		if (!this.#prompts.has(note)) this.#prompts.set(note, prompt);
		await this.#held?.(messages);

		const chunk = (choice, rest) =>
			JSON.stringify({
				id: 'mock',
				object: 'chat.completion.chunk',
				model: 'mock-1',
				choices: [{index: 0, ...choice}],
				...rest,
			});
		const spawn = spawnAskedIn(messages);
		const events = [
			chunk({delta: {role: 'assistant', ...(spawn ? {tool_calls: [spawn]} : {content: `seen ${note}`})}}),
			chunk(
				{delta: {}, finish_reason: spawn ? 'tool_calls' : 'stop'},
				{usage: {prompt_tokens: 100, completion_tokens: 5, total_tokens: 105}},
			),
			'[DONE]',
		];
		response.writeHead(200, {'content-type': 'text/event-stream'});
		response.end(events.map(event => `data: ${event}\n\n`).join(''));
	}
}
