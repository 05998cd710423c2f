/** An OpenAI-style model that answers the newest `note-N` in its prompt with `seen note-N`. */
export class Model {
	#prompts = new Map();
	#held;

	/** The whole conversation that the gateway sent along with a note. */
	promptFor(note) {
		return this.#prompts.get(note);
	}

	/** Keeps back every answer until the function that it gives is called. */
	hold() {
		let release;
		this.#held = new Promise(resolve => (release = resolve));
		return release;
	}

	async answer({messages}, response) {
		const prompt = JSON.stringify(messages);
		const note = prompt
			.match(/note-\d{3}/g)
			?.sort()
			.at(-1);
		if (!this.#prompts.has(note)) this.#prompts.set(note, prompt);
		await this.#held;

		const chunk = (choice, rest) =>
			JSON.stringify({
				id: 'mock',
				object: 'chat.completion.chunk',
				model: 'mock-1',
				choices: [{index: 0, ...choice}],
				...rest,
			});
		const events = [
			chunk({delta: {role: 'assistant', content: `seen ${note}`}}),
			chunk({delta: {}, finish_reason: 'stop'}, {usage: {prompt_tokens: 100, completion_tokens: 5, total_tokens: 105}}),
			'[DONE]',
		];
		response.writeHead(200, {'content-type': 'text/event-stream'});
		response.end(events.map(event => `data: ${event}\n\n`).join(''));
	}
}
