import {Failure} from '../util/failure.js';

const mostChoices = 20;

/** For a name that fits several. `question` says how many, and what to give in its place. */
export function ambiguous(question: string, choices: readonly string[]): Failure {
	const rest = choices.length - mostChoices;
	const shown = [...choices.slice(0, mostChoices), ...(rest > 0 ? [`and ${rest} more`] : [])];
	return new Failure('ambiguous', [question, ...shown.map(choice => `  ${choice}`)].join('\n'));
}
