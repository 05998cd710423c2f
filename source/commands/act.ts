import {refusal, type Request} from '../actions/context.js';
import type {Outcome} from '../actions/perform.js';
import type {Preview} from '../actions/preview.js';
import {printNote, printSections} from '../terminal/output.js';
import type {Json} from '../util/values.js';
import {outcomeBlocks, previewBlocks, questionOf} from '../wording/action.js';
import type {Invocation, Output} from './command.js';

async function confirm(preview: Preview): Promise<boolean> {
	const {createInterface} = await import('node:readline/promises');
	const terminal = createInterface({input: process.stdin, output: process.stderr});
	// Ctrl+C and Ctrl+D both mean no.
	const reply = await terminal.question(`${questionOf(preview)}? [y/N] `).catch(() => '');
	terminal.close();
	return /^y(es)?$/i.test(reply.trim());
}

/** Previews, asks, acts and reports. `fields` gives the JSON that is particular to the action. */
export async function act(
	invocation: Invocation,
	request: Request,
	fields: (preview: Preview, outcome: Outcome) => Json,
): Promise<Output> {
	const {
		flags,
		perform,
		overview: {clock},
	} = invocation;
	const preview = await invocation.preview(request);
	const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
	if (!flags.yes && !hasTerminal)
		throw refusal('needs-confirmation', 'there is no terminal to ask on. Pass --yes to act without asking.');
	if (!flags.yes || !flags.json)
		printSections([{prose: previewBlocks(preview)}], flags.yes ? process.stdout : process.stderr);
	if (!flags.yes && !(await confirm(preview))) throw refusal('cancelled', 'you did not confirm. Nothing was changed.');

	const outcome = await perform(preview, progress => hasTerminal && printNote(`${progress}…`));
	const {failure, changedTo} = outcome;
	return {
		failure,
		json: () => ({
			ok: !failure,
			action: request.kind,
			commands: preview.calls.flatMap(call => (call.words ? [call.words] : [])),
			...fields(changedTo ?? preview, outcome),
			results: outcome.rows,
		}),
		// The failure itself goes to stderr.
		text: () => [{prose: changedTo ? previewBlocks(changedTo) : outcomeBlocks(outcome, clock).slice(failure ? 1 : 0)}],
	};
}
