const signals = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

export type EndingSignal = (typeof signals)[number];

/** Takes over the signals that end a program, until the function that it gives is called. */
export function onEndingSignals(listener: (signal: EndingSignal) => void): () => void {
	const others = signals.map(signal => [signal, process.listeners(signal)] as const);
	for (const [signal, listeners] of others) {
		process.on(signal, listener);
		for (const other of listeners) process.off(signal, other);
	}
	return () => {
		for (const [signal, listeners] of others) {
			for (const other of listeners) process.on(signal, other);
			process.off(signal, listener);
		}
	};
}

/** The operator's wish to stop an action. The first request lets the current call finish, and the second cuts it off. */
export class Interruption {
	readonly #first = new AbortController();
	readonly #second = new AbortController();
	readonly asked = this.#first.signal;
	readonly insisted = this.#second.signal;

	request(): void {
		(this.asked.aborted ? this.#second : this.#first).abort();
	}
}
