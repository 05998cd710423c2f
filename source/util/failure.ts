/** An expected way to fail. Its message names the cause and the next step, and is shown without a stack trace. */
export class Failure extends Error {
	override readonly name = 'Failure';

	constructor(
		readonly code: string,
		message: string,
		readonly exitCode: 1 | 2 = 2,
		options?: ErrorOptions,
	) {
		super(message, options);
	}

	/** Each file of the build has its own copy of this class. */
	static override [Symbol.hasInstance](value: unknown): boolean {
		return value instanceof Error && value.name === 'Failure';
	}
}

export const usageError = (message: string): Failure => new Failure('usage', message);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined =>
	error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

/** An error as plain data, for crossing between threads. One that is no `Failure` has no code. */
export type FailureData = {readonly message: string; readonly code?: string; readonly exitCode?: 1 | 2};

export const failureData = (error: unknown): FailureData =>
	error instanceof Failure
		? {code: error.code, message: error.message, exitCode: error.exitCode}
		: {message: messageOf(error)};

export const errorFrom = ({code, message, exitCode}: FailureData): Error =>
	code ? new Failure(code, message, exitCode) : new Error(message);

/** Gives the failure in place of a value that cannot be had. Any other error is a bug, and is thrown. */
export function attempt<T>(read: () => T): T | Failure {
	try {
		return read();
	} catch (error) {
		if (error instanceof Failure) return error;
		throw error;
	}
}

/** For an answer that needs the value, and so fails with it. */
export function required<T>(value: T | Failure): T {
	if (value instanceof Failure) throw value;
	return value;
}

export const optional = <T>(value: T | Failure): T | undefined => (value instanceof Failure ? undefined : value);
