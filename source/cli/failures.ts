import {printJson, printNote} from '../terminal/output.js';
import {Failure, messageOf} from '../util/failure.js';

export const errorFields = ({code, message}: {code: string; message: string}) => ({error: {code, message}});

/** Prints the cause, with no stack trace, and gives the exit code. */
export function reportFailure(error: unknown, asJson: boolean): number {
	const failure =
		error instanceof Failure ? error : new Failure('unexpected', `Stopped by an unexpected error: ${messageOf(error)}`);
	if (asJson) printJson(errorFields(failure));
	printNote(failure.message);
	return failure.exitCode;
}
